package server

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql/recording"
)

const (
	exportsPath  = "/connections/embedded/exports"
	exportHeader = `[{"header":{"queryId":"q","schema":"` + "`T` STRING, `N` BIGINT" + `"}}`
	exportRow    = ",\n" + `{"row":{"columns":["=1+1",-9223372036854775807]}}`
	exportClicks = `{"sql":"SELECT * FROM clicks;"}`
)

// exportSite serves over a socket, since only there can a reply be read in part or cut off.
type exportSite struct {
	t   *testing.T
	url string
}

func newExportSite(t *testing.T, ksqlDB http.HandlerFunc, options ...func(*Config)) exportSite {
	web := httptest.NewServer(newServer(t, append(options, answering(t, ksqlDB))...))
	t.Cleanup(web.Close)
	return exportSite{t, web.URL + exportsPath}
}

func (s exportSite) send(method, path, body string) *http.Response {
	s.t.Helper()
	r, _ := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	return response
}

func (s exportSite) call(method, path, body string, reply any) {
	s.t.Helper()
	response := s.send(method, path, body)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	if err := json.Unmarshal(text, reply); err != nil || response.StatusCode >= 300 {
		s.t.Fatalf("%s %s: %s %s", method, path, response.Status, text)
	}
}

// start returns the path of the file.
func (s exportSite) start(request string) string {
	s.t.Helper()
	var started struct{ ID string }
	s.call(http.MethodPost, "", request, &started)
	return "/" + started.ID
}

func (s exportSite) read(file string) (string, error) {
	s.t.Helper()
	response := s.send(http.MethodGet, file, "")
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

func (s exportSite) outcome(file string) (progress exportProgress) {
	s.t.Helper()
	for !progress.Done {
		s.call(http.MethodGet, file+"/progress", "", &progress)
	}
	return progress
}

func exportReply(end recording.End, chunks ...string) http.HandlerFunc {
	return recording.Reply{Status: http.StatusOK, Chunks: chunks, End: end}.ServeHTTP
}

func TestExportFormats(t *testing.T) {
	site := newExportSite(t, exportReply(recording.Clean, exportHeader, exportRow, "]"), readOnly)
	for format, want := range map[string]string{
		"csv":   "T,N\n'=1+1,-9223372036854775807\n",
		"jsonl": `{"T":"=1+1","N":-9223372036854775807}` + "\n",
		"md":    "| T | N |\n| --- | ---: |\n| =1+1 | -9223372036854775807 |\n",
	} {
		file := site.start(`{"sql":"SELECT * FROM clicks;","format":"` + format + `"}`)
		if got, err := site.read(file); got != want || err != nil {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
		if got := site.outcome(file); got.Rows != 1 || got.Error != "" {
			t.Errorf("%s: the outcome is %+v", format, got)
		}
		if again, _ := site.read(file); !strings.Contains(again, "That export is over") {
			t.Errorf("%s: a second download gives %q", format, again)
		}
	}
}

func TestExportSendsOnlyItsStatementWithTheSettingsBeforeIt(t *testing.T) {
	sent := make(chan string, 10)
	site := newExportSite(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- string(body)
		fmt.Fprint(w, exportHeader, "]")
	})
	got, err := site.read(site.start(`{"statement":2, "above":["DEFINE source = 'clicks';"], "params":[{"name":"k","type":"text","value":"it's"}],
		"sql":"DROP STREAM old; SET 'auto.offset.reset' = 'earliest'; SELECT * FROM ${source} WHERE k = '${k}'; DROP STREAM clicks;"}`))
	if got != "T,N\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if query := <-sent; len(sent) > 0 || !strings.Contains(query, "FROM clicks WHERE k = 'it''s'") || !strings.Contains(query, "earliest") {
		t.Errorf("sent %s, and %d more", query, len(sent))
	}
}

func TestExportRefusals(t *testing.T) {
	unasked := answering(t, func(http.ResponseWriter, *http.Request) { t.Error("a statement was sent") })
	failing := answering(t, exportReply(recording.Clean, exportHeader, `,{"errorMessage":{"error_code":50000,"message":"no store"}}]`))
	refusal := func(name string, with func(*Config), body string, status int, want string) exchange {
		return exchange{name: name, with: with, request: "POST " + exportsPath, body: body, status: status, want: []string{want}}
	}
	checkExchanges(t, []exchange{
		refusal("a write", unasked, `{"sql":"INSERT INTO a SELECT * FROM b;"}`, 403, "only a pull query"),
		refusal("a push query", unasked, `{"sql":"SELECT * FROM a EMIT CHANGES;"}`, 403, "only a pull query"),
		refusal("a push query in a variable", unasked, `{"sql":"SELECT * FROM a ${e} CHANGES;","above":["DEFINE e = 'EMIT';"]}`, 403, "only a pull query"),
		refusal("a write in a variable", unasked, `{"sql":"SELECT * FROM ${a};","above":["DEFINE a = 'a; DROP STREAM a';"]}`, 422, "one name"),
		refusal("a setting in read-only mode", readOnly, `{"sql":"SET 'ksql.service.id' = 'a'; SELECT * FROM a;","statement":1}`, 422, "read-only"),
		refusal("no such statement", unasked, `{"sql":"SELECT * FROM a;","statement":1}`, 422, "no statement 2"),
		refusal("no such format", unasked, `{"sql":"SELECT * FROM a;","format":"xls"}`, 400, "use csv, jsonl or md"),
		refusal("a failure before the first row", failing, exportClicks, 422, "no store"),
	})
}

func TestExportThatBreaksOffDoesNotLookComplete(t *testing.T) {
	site := newExportSite(t, exportReply(recording.Reset, exportHeader, exportRow, exportRow, ",\n"))
	file := site.start(exportClicks)
	if got, err := site.read(file); !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasSuffix(got, brokenOff) {
		t.Errorf("got %q, %v", got, err)
	}
	if got := site.outcome(file); got.Rows != 2 || got.Error == "" {
		t.Errorf("the outcome is %+v", got)
	}
}

// The result has no end, so its rows could not arrive if they were gathered first.
func TestExportStreamsUntilItIsCancelled(t *testing.T) {
	hungUp := make(chan struct{})
	site := newExportSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/close-query" {
			return
		}
		defer close(hungUp)
		for fmt.Fprint(w, exportHeader); r.Context().Err() == nil; {
			fmt.Fprint(w, strings.Repeat(exportRow, 100))
		}
	})
	file := site.start(`{"sql":"SELECT * FROM clicks;","name":"a\r\n\"é"}`)
	response := site.send(http.MethodGet, file, "")
	if got, want := response.Header.Get("Content-Disposition"), "attachment; filename*=utf-8''a%0D%0A%22%C3%A9.csv"; got != want {
		t.Errorf("the disposition is %s, want %s", got, want)
	}
	if got := response.Header.Get("Cache-Control"); got != "no-store" {
		t.Errorf("the rows may be cached: %q", got)
	}
	lines := bufio.NewScanner(response.Body)
	for range 30_000 {
		if !lines.Scan() {
			t.Fatal("the file ended: ", lines.Err())
		}
	}
	response.Body.Close()
	<-hungUp
	if got := site.outcome(file); got.Error == "" {
		t.Errorf("the outcome is %+v", got)
	}
}

func TestExportsAreLimited(t *testing.T) {
	site := newExportSite(t, exportReply(recording.Clean, exportHeader, exportRow, "]"))
	var file string
	for range maxExports {
		file = site.start(exportClicks)
	}
	refused := site.send(http.MethodPost, "", exportClicks)
	if refused.Body.Close(); refused.StatusCode != http.StatusTooManyRequests {
		t.Errorf("one more gives %s", refused.Status)
	}
	if _, err := site.read(file); err != nil || site.outcome(file).Rows != 1 {
		t.Fatal("the export failed: ", err)
	}
	site.start(exportClicks)
}

func TestExportOfARecordedScan(t *testing.T) {
	steps := recording.Load(t, filepath.Join(recording.Folder(t), "pull", "large.json")).Steps
	site := newExportSite(t, steps[2].Reply.ServeHTTP)
	got, err := site.read(site.start(`{"sql":"SELECT * FROM big;"}`))
	if err != nil || strings.Count(got, "\n") != 401 || !strings.HasPrefix(got, "ID,V\nk000,0\n") {
		t.Errorf("got %q, %v", got, err)
	}
}

//go:build linux

package deployed

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"ksqlworkbench/ksql/recording"
)

const createClicks = `{"ksql": "CREATE STREAM clicks (k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);"}`

// The guard, the router and a base path must change nothing that a client of ksqlDB can see.
func TestRecordings(t *testing.T) {
	for _, r := range recording.LoadAll(t, cmp.Or(os.Getenv(recording.FolderVariable), repository+"/ksql/testdata/recordings")) {
		if r.Portable {
			t.Run(r.Name, func(t *testing.T) {
				t.Parallel()
				signIn := "Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:"+token))
				recording.Server{URL: launch(t, "--base-path", "/tools/ksql").url, Authorization: signIn}.Replay(t, r)
			})
		}
	}
}

func TestCurl(t *testing.T) {
	t.Parallel()
	url := launch(t).url
	wantText(t, curl(t, "--location", url), `"serverStatus":"RUNNING"`)
	wantText(t, curl(t, "--user", ":wrong", url+"/info"), `"error_code":40100`)
	wantText(t, curl(t, url+"/ksql", "-d", createClicks), `"status":"SUCCESS"`)
	wantText(t, curl(t, url+"/ksql", "-d", `{"ksql": "SHOW STREEMS;"}`), `"error_code":40001`)

	following := exec.CommandContext(t.Context(), "curl", append(curlOptions(), url+"/query-stream", "-d", `{"sql": "SELECT * FROM clicks EMIT CHANGES;"}`)...)
	out, err := following.StdoutPipe()
	check(t, err)
	check(t, following.Start())
	lines := bufio.NewReader(out)
	nextLine := func() string {
		line, err := lines.ReadString('\n')
		check(t, err)
		return line
	}
	var header struct{ QueryID string }
	check(t, json.Unmarshal([]byte(nextLine()), &header))

	const rows = "{\"target\": \"clicks\"}\n{\"k\": \"a\", \"n\": 9007199254740993}\n"
	wantText(t, curl(t, "--http1.1", url+"/inserts-stream", "-d", rows), `"error_code":40004`)
	for _, protocol := range []string{"--http2-prior-knowledge", "--http2"} {
		wantText(t, curl(t, protocol, url+"/inserts-stream", "-d", rows), `{"seq":0,"status":"ok"}`)
		wantText(t, nextLine(), `["a",9007199254740993]`)
	}
	curl(t, "--fail", url+"/close-query", "-d", `{"queryId": "`+header.QueryID+`"}`)
	if rest, _ := io.ReadAll(lines); len(rest) > 0 {
		t.Errorf("the closed query went on with %s", rest)
	}
	check(t, following.Wait())

	for accept, end := range map[string]string{"application/json": `,["a"]]`, "application/vnd.ksql.v1+json": `{"finalMessage":"Limit Reached"}]`} {
		wantText(t, curl(t, "-H", "Accept: "+accept, url+"/query-stream", "-d", `{"sql": "SELECT k FROM clicks LIMIT 1;"}`), end)
	}
	wantText(t, curl(t, url+"/query", "-d", `{"ksql": "PRINT clicks FROM BEGINNING LIMIT 1;"}`), `key: a, value: {"N":9007199254740993}`)
}

// The requests of the stock clients that only read work there as anywhere, and the others get an error that they can show.
func TestStockClientsOnAReadOnlyWorkbench(t *testing.T) {
	for _, name := range []string{"cli", "java-client"} {
		r := recording.Load(t, recording.Folder(t)+"/clients/"+name+".json")
		dir := t.TempDir()
		writable := launch(t, dir)
		recording.Server{URL: writable.url, Authorization: "Bearer " + token}.Replay(t, recording.Recording{Setup: r.Setup})
		writable.stop(t)

		server, reads := recording.Server{URL: launch(t, dir, "--read-only").url, Authorization: "Bearer " + token}, recording.Recording{}
		for _, step := range r.Steps {
			switch {
			case step.Request == nil, step.Request.Path == "/close-query":
			case step.Request.Path == "/inserts-stream", writes.MatchString(step.Request.SQL()):
				wantText(t, server.Send(t, *step.Request).Body(), `"error_code":40300`)
			case !strings.Contains(step.Request.SQL(), " c"): // That stream was not created.
				reads.Steps = append(reads.Steps, step)
			}
		}
		if server.Replay(t, reads); len(reads.Steps) < 5 {
			t.Errorf("%s: only %d requests were replayed", name, len(reads.Steps))
		}
	}
}

var writes = regexp.MustCompile(`CREATE|INSERT|DROP`)

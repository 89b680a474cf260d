package server

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/server/imports"
)

const carsFile = "id,sold\n1,01/02/2024\n"

// importRequest posts carsFile and then each name=value, as curl -F does.
func importRequest(fields ...string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "cars.csv")
	_, _ = io.WriteString(file, carsFile)
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		_ = form.WriteField(name, value)
	}
	form.Close()
	r := newRequest("POST /connections/embedded/sources/cars/import", body.String())
	r.Header.Set("Content-Type", form.FormDataContentType())
	return r
}

func TestImportRoute(t *testing.T) {
	e, err := engine.Open(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.Close() })
	withEngine := answering(t, restapi.New(e).ServeHTTP)
	local, cluster := newServer(t, withEngine), newServer(t, withEngine, func(c *Config) { c.Connections[0].AskBeforeWrite = true })
	busy := newServer(t, withEngine)
	for range imports.MaxRunning {
		_, _, done, _ := busy.imports.Start(t.Context())
		defer done()
	}
	spool := t.TempDir()
	t.Setenv("TMPDIR", spool)

	huge, watched := importRequest(), importRequest("dates=day-first")
	huge.ContentLength = 2 * importer.MaxSpool
	watched.Header.Set("Accept", jsonLines)
	for _, c := range []struct {
		server  *Server
		request *http.Request
		status  int
		want    string
	}{
		{local, importRequest(), 422, "There is no stream or table named CARS. Nothing was written."},
		{local, importRequest("create=true"), 422, `"fixes":[{"option":"dates","value":"day-first"`},
		{local, importRequest("create=true", "dates=day-first", "dry-run=true"), 200, `"create":"CREATE STREAM CARS`},
		{cluster, importRequest("create=true", "dates=day-first"), 428, "Add the field yes=true"},
		{cluster, importRequest("create=true", "dates=day-first", "yes=true"), 200, `"created":true,"written":1`},
		{local, watched, 200, `"phase":"writing"`},
		{local, importRequest("dates=soon"), 400, `The option dates cannot be \"soon\": it must be one of`},
		{local, importRequest("colour=red"), 400, "no such option"},
		{local, importRequest("key=id"), 400, "need create or table"},
		{local, newRequest("POST /connections/embedded/sources/cars/import", carsFile), 400, "curl -F file=@cars.csv"},
		{local, huge, 413, "4 GiB"},
		{busy, importRequest(), 429, "4 imports are running"},
	} {
		if w := serve(c.server, c.request); w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("got %d %s, want %d with %s", w.Code, w.Body, c.status, c.want)
		}
	}
	if left, _ := os.ReadDir(spool); len(left) > 0 {
		t.Errorf("the uploads have left %v", left)
	}
}

package restapi_test

import (
	"net/http"
	"strings"
	"testing"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/recording"
)

// TestWhatNoRecordingShows covers the engine's additions and limits. The steps share one engine.
func TestWhatNoRecordingShows(t *testing.T) {
	server := serve(t, openEngine(t))
	statement := func(path, sql string) recording.Request {
		return recording.Post(path, jsonText(t, wire.StatementRequest{SQL: sql}))
	}
	const create = `CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);`
	withNotices := statement("/query", "SELECT n FROM s;")
	withNotices.Headers = map[string]string{wire.NoticesHeader: "true"}

	for _, step := range []struct {
		name           string
		request        recording.Request
		status         int
		want, unwanted string
	}{
		{"a script that fails its dry run", statement("/ksql", create+" DROP STREAM x;"), http.StatusBadRequest, `"statementText":"DROP STREAM x;"`, ""},
		{"changes nothing", statement("/ksql", "SHOW TOPICS;"), http.StatusOK, "processing_log", `"s"`},
		{"a good script", statement("/ksql", create+`
			CREATE STREAM raw (text STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='KAFKA');
			INSERT INTO raw VALUES ('{n:1}'); INSERT INTO s VALUES (2);`), http.StatusOK, "SUCCESS", ""},
		{"an error has a hint and a span in bytes", statement("/query", "/* é */ SELECT ROWTIM FROM s;"), http.StatusBadRequest,
			`"hint":"did you mean ROWTIME?","span":{"start":16,"end":22}`, ""},
		{"a notice is sent on request", withNotices, http.StatusOK, `{"notice":{"kind":"skipped"`, ""},
		{"and only then", statement("/query", "SELECT n FROM s;"), http.StatusOK, `{"row":{"columns":[2]}}`, "notice"},
		{"a long statement", statement("/ksql", "SHOW "+strings.Repeat("x", 1<<20)+";"), http.StatusBadRequest, "longer than the limit", ""},
		{"a long request", recording.Post("/ksql", strings.Repeat(" ", 8<<20+1)), http.StatusBadRequest, "over the limit of 8 MiB", ""},
		{"an empty request", recording.Post("/ksql", ""), http.StatusBadRequest, "must be a JSON object", ""},
	} {
		reply := server.Send(t, step.request)
		body := reply.Body()
		if reply.Status != step.status || !strings.Contains(body, step.want) || step.unwanted != "" && strings.Contains(body, step.unwanted) {
			t.Errorf("%s: got %d %.500s", step.name, reply.Status, body)
		}
	}
}

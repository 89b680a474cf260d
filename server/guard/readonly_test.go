package guard

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"ksqlworkbench/ksql/syntax"
)

func TestReadOnlyAllowsReading(t *testing.T) {
	for _, statement := range []string{
		"SELECT 'DROP STREAM s;' FROM s", "select * from s emit changes;", "PRINT 't';", "SHOW TABLES;", "DESCRIBE s EXTENDED;",
		"EXPLAIN CREATE STREAM c AS SELECT * FROM s;", "ASSERT TOPIC t;", "DEFINE x = 'y';", "UNDEFINE x;", "UNSET 'any';",
		"SET 'auto.offset.reset' = 'earliest';", "SET 'ksql.streams.cache.max.bytes.buffering' = '0';", "SELECT ${v} FROM ${s};",
	} {
		if err := CheckReadOnly(statement); err != nil {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestReadOnlyRefusesTheRest(t *testing.T) {
	for statement, want := range map[string]string{
		"/* SELECT */ insert into s values (1);":               "does not run INSERT INTO S",
		"INSERT INTO s SELECT * FROM t;":                       "does not run INSERT INTO S",
		"CREATE TABLE t AS SELECT * FROM s;":                   "does not run CREATE TABLE T",
		"CREATE TYPE t AS INT;":                                "does not run CREATE TYPE T",
		"CREATE SINK CONNECTOR `c` WITH ('password' = 'x');":   "does not run CREATE SINK CONNECTOR `c`",
		"ALTER STREAM s ADD COLUMN c INT;":                     "does not run ALTER STREAM S",
		"ALTER SYSTEM 'a' = 'b';":                              "does not run ALTER SYSTEM",
		"DROP TABLE t;":                                        "does not run DROP TABLE T",
		"PAUSE ALL;":                                           "does not run PAUSE ALL",
		"TERMINATE q;":                                         "does not run TERMINATE Q",
		"SET 'ksql.streams.bootstrap.servers' = 'other:9092';": "cannot be set",
		"SET '${name}' = 'x';":                                 "cannot be set",
		"SELECT * FROM s UNION SELECT * FROM t;":               "only what it can parse",
		"SHOW TABLES; DROP TABLE t;":                           "only what it can parse",
		"RUN SCRIPT 'a.sql';":                                  "only what it can parse",
		"${anything};":                                         "only what it can parse",
	} {
		if fault, ok := errors.AsType[*syntax.Error](CheckReadOnly(statement)); !ok || !strings.Contains(fault.Msg, want) {
			t.Errorf("%s: got %v, want %q", statement, fault, want)
		}
	}
}

func TestReadOnlyAPI(t *testing.T) {
	tests := []struct {
		route, body string
		status      int
		passedOn    string // if it differs from body
	}{
		{"GET /info", "", 200, ""},
		{"POST /close-query", `{"queryId":"q"}`, 200, ""},
		{"POST /ksql", `{"ksql":"DEFINE s='a'; DESCRIBE ${s};","commandSequenceNumber":9007199254740993}`, 200, ""},
		{"POST /query-stream", `{"sql":"SELECT * FROM ${s};","properties":{"auto.offset.reset":"earliest"},"sessionVariables":{"s":"a"}}`, 200, ""},
		{"POST /ksql", `{"ksql":"DROP TABLE t;","KSQL":"SHOW TABLES;","other":1}`, 200, `{"ksql":"SHOW TABLES;"}`},
		{"POST /ksql", `{"ksql":"SHOW TABLES; DROP TABLE t;"}`, 403, ""},
		{"POST /ksql", `{"ksql":"${x};","sessionVariables":{"x":"DROP TABLE t"}}`, 403, ""},
		{"POST /query-stream", `{"sql":"DROP TABLE t;"}`, 403, ""},
		{"POST /query-stream", `{"sql":"SELECT * FROM s;","properties":{"ksql.service.id":"x"}}`, 403, ""},
		{"POST /query", `{"ksql":"SELECT * FROM s;","streamsProperties":{"a":1}}`, 403, ""},
		{"POST /query", `{"ksql":"SELECT * FROM s;","requestProperties":{"a":1}}`, 403, ""},
		{"POST /inserts-stream", `{"target":"s"}`, 403, ""},
		{"POST /ksql/terminate", `{}`, 403, ""},
		{"POST /ksql/", `{}`, 403, ""},
		{"PUT /ksql", `{}`, 403, ""},
		{"GET /ws/query", "", 403, ""},
		{"POST /ksql", `{"ksql":"SHOW TABLES;"}{"ksql":"DROP TABLE t;"}`, 400, ""},
		{"POST /ksql", "{}" + strings.Repeat(" ", maxAPIRequestSize), 400, ""},
	}
	for _, test := range tests {
		want, got := "nothing", "nothing"
		if test.status == 200 {
			want = cmp.Or(test.passedOn, test.body)
		}
		method, path, _ := strings.Cut(test.route, " ")
		w := httptest.NewRecorder()
		ReadOnlyAPI(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got = string(body)
		})).ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(test.body)))
		if w.Code != test.status || got != want {
			t.Errorf("%s %.80s: got %d and passed on %s, want %d and %s", test.route, test.body, w.Code, got, test.status, want)
		}
	}
}

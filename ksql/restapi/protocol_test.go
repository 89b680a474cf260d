package restapi_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/restapi"
)

const twoRows = `CREATE STREAM s (k STRING KEY, n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE TABLE sums AS SELECT k, SUM(n) AS total FROM s GROUP BY k;
	INSERT INTO s (ROWTIME, k, n) VALUES (0, 'a', 1); INSERT INTO s (ROWTIME, k, n) VALUES (0, 'b', 2);`

// TestTheProtocolBeyondTheRecordings has what is known of ksqlDB, but no portable recording shows.
// Each want is for the reply's chunks with | between them. Over h2c those are its data frames.
func TestTheProtocolBeyondTheRecordings(t *testing.T) {
	server := serve(t, openEngine(t))
	ksql := func(sql string) recording.Request {
		return recording.Post("/ksql", jsonText(t, wire.StatementRequest{SQL: sql}))
	}
	h2c := func(path, accept, body string) recording.Request {
		return recording.Request{Protocol: recording.H2C, Method: http.MethodPost, Path: path, Body: body, Headers: map[string]string{"Accept": accept}}
	}
	query := func(accept, sql string) recording.Request {
		return h2c("/query-stream", accept, jsonText(t, wire.QueryRequest{SQL: sql}))
	}
	get := func(path string) recording.Request { return recording.Request{Method: http.MethodGet, Path: path} }
	const insertTwo = "{\"target\":\"s\"}\r\n{\"k\":\"c\"}\r\n{\"k\":\"d\"}"
	ours := h2c("/inserts-stream", "", insertTwo+"\n")
	ours.Headers[wire.NoticesHeader] = "true"

	for _, step := range []struct {
		name    string
		request recording.Request
		status  int
		want    string
	}{
		{"setup", ksql(twoRows), 200, `SUCCESS`},
		{"a delimited row is a frame", query(wire.MediaDelimited, "SELECT * FROM s;"), 200, `^{[^|]*}\n\|\["a",1]\n\|\["b",2]\n$`},
		{"also from a table", query("*/*", "SELECT * FROM sums WHERE k IN ('a', 'b');"), 200, `^{[^|]*}\n(\|\["[ab]",\d]\n){2}$`},
		{"and in an array", query(wire.MediaJSON, "SELECT * FROM s;"), 200, `^\[{[^|]*}\|,\["a",1]\|,\["b",2]\|]$`},
		{"and a printed record", query("", "PRINT s FROM BEGINNING LIMIT 2;"), 200, `^rowtime[^|]*\n\|rowtime[^|]*\n$`},
		{"the envelope's header is alone, and its rows are batched", query(wire.MediaV1, "SELECT * FROM s;"), 200, `^\[{"header"[^|]*,\n\|{"row"[^|]*{"row"`},
		{"Accept can list several types", query("text/html, application/json;q=0.5", "SELECT * FROM s LIMIT 0;"), 200, `^\[{"queryId"[^|]*\|]$`},
		{"PRINT takes no wildcard here", query("*/*", "PRINT s;"), 406, `^$`},
		{"Protobuf rows of a table", query(wire.MediaProtobuf, "SELECT * FROM sums WHERE k = 'a';"), 200, `(?s)"protoSchema".*{"row":{"protobufBytes":"CgFhEAE="}}]$`},
		{"a query needs its semicolon", query("", "SELECT * FROM s"), 400, `"error_code":40001`},

		{"an ack is a frame, and lines may end in CRLF or nothing", h2c("/inserts-stream", "", insertTwo), 200, `^{"seq":0,"status":"ok"}\n\|{"seq":1,"status":"ok"}\n$`},
		{"but for our own client", ours, 200, `^{"seq":0,"status":"ok"}\n{"seq":1,"status":"ok"}\n$`},
		{"an insert takes properties", h2c("/inserts-stream", "", `{"target":"s","properties":{"acks":"all"}}`), 200, `^$`},
		{"an insert with no body", h2c("/inserts-stream", "", ""), 400, `"error_code":40000`},
		{"an insert refuses the envelope", h2c("/inserts-stream", wire.MediaV1, insertTwo), 404, `^Not Found$`},

		{"values may be numbers and booleans", recording.Post("/query-stream", `{"sql":"SELECT k FROM s WHERE n = ${n};","sessionVariables":{"n":2},
			"properties":{"ksql.query.pull.stream.enabled":true},"requestProperties":{"request.ksql.query.pull.skip.forwarding":true}}`), 200, `\["b"]`},
		{"members may be null", recording.Post("/ksql", `{"ksql":"SHOW TYPES;","streamsProperties":null,"sessionVariables":null,"commandSequenceNumber":null}`), 200, `type_list`},
		{"an unknown property names the statement", recording.Post("/ksql", `{"ksql":"SHOW TYPES;","streamsProperties":{"no.such":1}}`), 400, `"statementText":"SHOW TYPES;","entities":\[]`},
		{"a denied property", recording.Post("/query-stream", `{"sql":"SELECT * FROM s;","properties":{"ksql.service.id":"x"}}`), 400, `"error_code":40000`},

		{"an id in backticks", ksql("PAUSE `CTAS_SUMS_3`; CREATE TYPE t AS INT; ALTER STREAM s ADD COLUMN x INT;"), 200, `"commandId":"pause/CTAS_SUMS_3/execute"`},
		{"the status of a pause", get("/status/pause/CTAS_SUMS_3/execute"), 200, `"status":"SUCCESS"`},
		{"of a type", get("/status/type/T/create"), 200, `"status":"SUCCESS"`},
		{"of a CREATE AS", get("/status/table/%60SUMS%60/create"), 200, `"queryId":"CTAS_SUMS_3"`},
		{"of a command that was never given", get("/status/stream/NOPE/drop"), 404, `"error_code":40400`},
		{"the cluster cannot be destroyed", recording.Post("/ksql/terminate", "{}"), 404, `^Not Found$`},
		{"a preflight", recording.Request{Method: http.MethodOptions, Path: "/ksql"}, 404, `^Not Found$`},
	} {
		reply := server.Send(t, step.request)
		if got := strings.Join(reply.Chunks, "|"); reply.Status != step.status || !regexp.MustCompile(step.want).MatchString(got) {
			t.Errorf("%s: got %d %.700s", step.name, reply.Status, got)
		}
	}
}

// The Java client sends no row until it has the reply's headers, and curl --http2 begins with HTTP/1.1.
func TestAnInsertIsFullDuplex(t *testing.T) {
	server := serve(t, openEngine(t))
	server.Send(t, recording.Post("/ksql", jsonText(t, wire.StatementRequest{SQL: twoRows})))
	for _, upgrade := range []string{"", "h2c"} {
		rows, sending := io.Pipe()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/inserts-stream", io.MultiReader(strings.NewReader("{\"target\":\"s\"}\n"), rows))
		check(t, err)
		transport := &http.Transport{Protocols: new(http.Protocols), ResponseHeaderTimeout: time.Minute}
		transport.Protocols.SetUnencryptedHTTP2(upgrade == "")
		transport.Protocols.SetHTTP1(upgrade != "")
		request.Header.Set("Upgrade", upgrade)
		response, err := transport.RoundTrip(request)
		check(t, err)
		acks := bufio.NewScanner(response.Body)
		for _, want := range []string{`{"seq":0,"status":"ok"}`, `{"seq":1,"status":"ok"}`} {
			_, err := io.WriteString(sending, "{\"k\":\"a\"}\n")
			if check(t, err); !acks.Scan() || acks.Text() != want {
				t.Errorf("with Upgrade %q: got %q, want %s", upgrade, acks.Text(), want)
			}
		}
		if sending.Close(); acks.Scan() || acks.Err() != nil {
			t.Errorf("with Upgrade %q: the reply went on with %q, %v", upgrade, acks.Text(), acks.Err())
		}
		response.Body.Close()
		transport.CloseIdleConnections()
	}
}

func TestAnIdlePrintSendsABlankLineEachSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := openEngine(t)
		for path, want := range map[string]string{"/query": "\n\n\n", "/query-stream": ""} {
			ctx, hangUp := context.WithTimeout(t.Context(), 3500*time.Millisecond)
			const sql = `"PRINT default_ksql_processing_log;"`
			reply := httptest.NewRecorder()
			restapi.New(e).ServeHTTP(reply, httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(`{"ksql":`+sql+`,"sql":`+sql+`}`)))
			hangUp()
			if got := strings.TrimSuffix(reply.Body.String(), context.DeadlineExceeded.Error()); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	})
}

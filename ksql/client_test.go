package ksql_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func dial(t *testing.T, url string, options ...ksql.Option) *ksql.Client {
	t.Helper()
	client, err := ksql.New(url, options...)
	check(t, err)
	t.Cleanup(client.Close)
	return client
}

func TestAPathPrefixAndCredentials(t *testing.T) {
	seen := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- r.URL.Path + " " + r.Header.Get("Authorization")
		recorded(t, "server/info", 0).Reply.ServeHTTP(w, r)
	}))
	defer server.Close()
	for want, client := range map[string]*ksql.Client{
		"/info ":                          dial(t, server.URL+"/"),
		"/tools/ksql/info Basic dTpwQHNz": dial(t, strings.Replace(server.URL, "//", "//u:p%40ss@", 1)+"/tools/ksql/"),
		"/info Basic dTpw":                dial(t, server.URL, ksql.WithBasicAuth("u", "p")),
		"/a/info Bearer t":                dial(t, server.URL+"/a", ksql.WithBearerToken("t")),
	} {
		info, err := client.Info(t.Context())
		check(t, err)
		equal(t, "version", info.Version, "8.3.1")
		equal(t, "request", <-seen, want)
		equal(t, "credentials in the URL", strings.Contains(client.URL(), "@"), false)
	}
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for _, url := range []string{"", "localhost:8088", "ftp://u:secret@host", "http://u:secret@host:port"} {
		_, err := ksql.New(url)
		wantError(t, err, nil, "http://HOST:8088")
		equal(t, "secret shown", strings.Contains(err.Error(), "secret"), false)
	}
}

func TestAnUnreachableServerIsNamed(t *testing.T) {
	refusing := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, syscall.ECONNREFUSED }}
	client := dial(t, "http://u:secret@ksqldb.test:8088", ksql.WithHTTPClient(&http.Client{Transport: refusing}))
	_, err := client.Execute(t.Context(), "DROP STREAM s;")
	wantError(t, err, ksql.ErrUnreachable, "")
	wantError(t, err, syscall.ECONNREFUSED, "")
	equal(t, "message", err.Error(), "cannot reach ksqlDB at http://ksqldb.test:8088: connection refused")
}

func TestRepliesThatAreNotKSQLDBs(t *testing.T) {
	for want, reply := range map[string]recording.Reply{
		"the server answered HTTP 502 Bad Gateway":          {Status: 502, Chunks: []string{"<html>…</html>"}},
		"HTTP 503 Service Unavailable: no healthy upstream": {Status: 503, Chunks: []string{"no healthy\nupstream\n"}},
		"redirects to http://in-process/login":              {Status: 307, Headers: map[string]string{"location": "/login"}},
		"does not answer as ksqlDB does":                    ok("<html>Welcome</html>"),
	} {
		client, server := fake(t, always(reply))
		_, err := client.Execute(t.Context(), "DROP STREAM s;")
		wantError(t, err, nil, want)
		_, err = client.Query(t.Context(), pullQuery)
		wantError(t, err, nil, want)
		equal(t, "requests", len(server.sentTo("/")), 2)
	}
}

func TestEachEndpointGetsItsHTTPVersion(t *testing.T) {
	for _, secure := range []bool{false, true} {
		mux := http.NewServeMux()
		mux.Handle("/inserts-stream", &acker{limit: 1})
		mux.HandleFunc("/query", func(w http.ResponseWriter, r *http.Request) { ok(r.Proto+"\n").ServeHTTP(w, r) })
		server := httptest.NewUnstartedServer(mux)
		server.Config.Protocols = new(http.Protocols)
		server.Config.Protocols.SetHTTP1(true)
		server.Config.Protocols.SetHTTP2(true)
		server.Config.Protocols.SetUnencryptedHTTP2(true)
		if server.EnableHTTP2 = secure; secure {
			server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
			server.StartTLS()
		} else {
			server.Start()
		}
		t.Cleanup(server.Close)
		client := dial(t, server.URL, ksql.WithHTTPClient(server.Client()))

		inserter, err := client.Insert(t.Context(), "S", insertColumns)
		check(t, err)
		check(t, inserter.Write(insertRow("a", 1)))
		check(t, inserter.Close())
		result, err := client.NewSession().Run(t.Context(), "PRINT s;")
		check(t, err)
		equal(t, "PRINT's protocol", drainLines(result.Lines), []string{"HTTP/1.1"})
	}
}

func TestPullQueriesShareAConnection(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(ok(header, rowA, strings.TrimSuffix(completed, "]"), "]"))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	client := dial(t, server.URL)
	const queries = 50
	for range queries {
		rows, err := client.Query(t.Context(), pullQuery)
		check(t, err)
		drain(rows)
	}
	// net/http may give up on a connection now and then when the machine is busy.
	if n := connections.Load(); n > queries/2 {
		t.Errorf("%d queries opened %d connections", queries, n)
	}
}

func TestDescribedTypes(t *testing.T) {
	entities, err := connect(t, recorded(t, "catalog/describe-types", 0).Reply).Execute(t.Context(), "DESCRIBE ty;")
	check(t, err)
	equal(t, "schema", entities[0].(*ksql.DescribedSource).Source.Schema().String(),
		"`K` INTEGER KEY, `B` BOOLEAN, `BIG` BIGINT, `D` DOUBLE, `DC` DECIMAL(30, 4), `STR` STRING, `BYT` BYTES, `TS` TIMESTAMP, "+
			"`DT` DATE, `TM` TIME, `ARR` ARRAY<TIMESTAMP>, `M` MAP<STRING, INTEGER>, "+
			"`ST` STRUCT<`TS` TIMESTAMP, `DT` DATE, `TM` TIME, `DC` DECIMAL(30, 4), `BYT` BYTES, `BIG` BIGINT, `low` STRING>")
}

func TestAnEntityOfANewKindIsKept(t *testing.T) {
	const body = `[{"@type":"views","statementText":"SHOW VIEWS;","views":[1]}]`
	entities, err := connect(t, ok(body)).Execute(t.Context(), "SHOW VIEWS;")
	check(t, err)
	equal(t, "type", entities[0].(*ksql.UnknownEntity).EntityType, "views")
	again, err := json.Marshal(entities)
	check(t, err)
	equal(t, "JSON", string(again), body)
}

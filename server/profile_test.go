package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAProfileKeepsItsSample(t *testing.T) {
	var prints atomic.Int32
	s := newServer(t, answering(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/query" {
			fakeKSQL(w, r)
			return
		}
		fmt.Fprintf(w, "Value format: JSON\nrowtime: N/A, key: <null>, value: {\"print%d\":1}, partition: 0\n", prints.Add(1))
	}))
	ask := func(topic, sample, want string) (id string) {
		t.Helper()
		var reply struct{ Sample, Statement string }
		body := serve(s, newRequest("POST /connections/embedded/topics/"+topic+"/profile", fmt.Sprintf(`{"sample":%q}`, sample))).Body
		if err := json.Unmarshal(body.Bytes(), &reply); err != nil || !strings.Contains(reply.Statement, want) {
			t.Fatalf("%s lacks %q", body, want)
		}
		return reply.Sample
	}
	first := ask("users", "", "STREAM USERS_2 (\n  PRINT1 BIGINT")
	ask("users", first, "PRINT1")
	ask("other", first, "PRINT2")
	ask("users", first, "PRINT3")
}

func TestExploringAServerThatRefuses(t *testing.T) {
	refusing := answering(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	const conn = "/connections/embedded"
	checkExchanges(t, []exchange{
		{name: "a profile", with: refusing, request: "POST " + conn + "/topics/t/profile", body: "{}", status: 502, want: []string{"PRINT failed", "401"}},
		{name: "no topic's name", request: "POST " + conn + "/topics/a'b/profile", body: "{}", status: 400},
		{name: "functions", with: refusing, request: "GET " + conn + "/function-reference", status: 200, want: []string{`"name":"ABS"`, `"unread":"`}},
		{name: "connectors", with: refusing, request: "GET " + conn + "/connector-report", status: 502, want: []string{"check the user name"}},
	})
}

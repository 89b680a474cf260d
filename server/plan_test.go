package server

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// pushOnly has one push query, which like ksqlDB it lists but does not explain by its id.
func pushOnly(w http.ResponseWriter, r *http.Request) {
	if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), "SHOW QUERIES EXTENDED") {
		http.Error(w, `{"error_code":40001,"message":"Query with id does not exist"}`, http.StatusBadRequest)
		return
	}
	fmt.Fprint(w, `[{"@type":"query_descriptions","queryDescriptions":[{"id":"transient_T_1","state":"RUNNING",
		"statementText":"SELECT COUNT(*) FROM t GROUP BY v EMIT CHANGES;",
		"executionPlan":" > [ SOURCE ] | Schema: V INTEGER | Logger: transient_T_1.KsqlTopic.Source\n"}]}]`)
}

func TestPlanRoutes(t *testing.T) {
	const plan = "/connections/embedded/plan"
	with := answering(t, pushOnly)
	failing := answering(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error_code":50000,"message":"Kafka is down"}`, http.StatusInternalServerError)
	})
	checkExchanges(t, []exchange{
		{name: "a push query", with: with, request: "GET " + plan + "?query=transient_T_1", status: 200, want: []string{`"relation":"T"`, "keys that the workbench added"}},
		{name: "its progress", with: with, request: "GET " + plan + "/progress?query=transient_T_1", status: 200, want: []string{"{}"}},
		{name: "a query that has ended", with: with, request: "GET " + plan + "?query=transient_T_0", status: 200, want: []string{"null"}},
		{name: "a server that fails", with: failing, request: "GET " + plan + "/progress?query=Q", status: 502, want: []string{"Kafka is down"}},
		{name: "no id", request: "GET " + plan, status: 400, want: []string{"?query=ID"}},
		{name: "a cell with no query", request: "POST " + plan, body: `{"sql":"SHOW STREAMS;"}`, status: 400, want: []string{"no query here"}},
	})
}

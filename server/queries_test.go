package server

import (
	"fmt"
	"net/http"
	"testing"
)

func TestQueryStates(t *testing.T) {
	listing := answering(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"@type":"queries","queries":[
			{"id":"A","state":"RUNNING","statusCount":{"RUNNING":2}},
			{"id":"B","state":"RUNNING","statusCount":{"PAUSED":1}},
			{"id":"C","state":"ERROR","statusCount":{"RUNNING":1,"ERROR":1}}]}]`)
	})
	exchange{
		request: "GET /connections/embedded/query-states", status: 200, want: []string{`{"A":"running","B":"paused","C":"failed"}`},
	}.check(t, newServer(t, listing))
}

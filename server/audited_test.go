package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/live"
)

const createCars = "CREATE STREAM cars (id INT, sold STRING) WITH (KAFKA_TOPIC='cars', VALUE_FORMAT='JSON', PARTITIONS=1);"

func auditedTo(t *testing.T, w io.Writer) *Server {
	t.Helper()
	e, err := engine.Open(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return newServer(t, func(c *Config) {
		c.Audit, c.UserHeader = audit.New(w), "X-Forwarded-User"
		conn := &c.Connections[0]
		conn.API, conn.Topics = restapi.New(e), e.Log()
		conn.Client = ksql.NewInProcess(conn.API, ksql.WithInterceptor(c.Audit.Interceptor(conn.Name)))
		t.Cleanup(conn.Client.Close)
	})
}

// changesIn joins each change to its outcome.
func changesIn(t *testing.T, log io.Reader) (changes []string) {
	t.Helper()
	places := map[string]int{}
	for lines := json.NewDecoder(log); lines.More(); {
		var line map[string]string
		if err := lines.Decode(&line); err != nil || line["time"] == "" {
			t.Fatalf("a line is %v: %v", line, err)
		}
		if at, begun := places[line["id"]]; begun {
			changes[at] += " → " + line["outcome"]
			continue
		}
		places[line["id"]] = len(changes)
		changes = append(changes, strings.Join(strings.Fields(fmt.Sprintln(line["user"], line["action"], line["statement"], line["target"], line["details"])), " "))
	}
	return changes
}

func runCell(t *testing.T, s *Server, header http.Header, sql string) {
	t.Helper()
	listening := httptest.NewServer(s)
	defer listening.Close()
	socket, reply, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(listening.URL, "http")+"/live", header)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	defer socket.Close()
	err = socket.WriteJSON(live.Request{Type: live.RequestRun, Run: "1", Connection: "embedded", SQL: sql})
	for message := (live.Message{}); err == nil && message.Type != live.TypeDone; {
		err = socket.ReadJSON(&message)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryWayToWriteIsAudited(t *testing.T) {
	var log bytes.Buffer
	s := auditedTo(t, &log)
	as := func(user string, r *http.Request) *http.Request {
		r.Header.Set("X-Forwarded-User", user)
		return r
	}
	runCell(t, s, as("cells", newRequest("GET /", "")).Header,
		createCars+"SHOW STREAMS; SELECT * FROM cars;"+createCars+"CREATE SINK CONNECTOR c WITH ('password'='hunter2');")
	stranger := as("stranger", newRequest("POST /ksql", `{"ksql":"DROP STREAM cars;"}`))
	stranger.Header.Del("Authorization")
	for _, r := range []*http.Request{
		stranger,
		as("api", newRequest("POST /ksql", `{"ksql":"SHOW STREAMS; SET 'auto.offset.reset'='earliest';"}`)),
		as("api", newRequest("POST /ksql", `{"ksql":"INSERT INTO ${s} VALUES (1, 'a');","sessionVariables":{"s":"cars"}}`)),
		as("api", newRequest("POST /connections/embedded/api/ksql", `{"KSQL":"DEFINE p='hunter2'; CREATE SINK CONNECTOR c WITH ('password'='${p}');"}`)),
		as("api", newRequest("POST /inserts-stream", `{"target":"none"}`+"\n")),
		as("page", importRequest("dry-run=true")),
		as("page", importRequest()),
		as("page", newRequest("POST /connections/embedded/topics/cars/records", `{"formats":{"key":"STRING","value":"JSON"},"value":"{\"token\":\"hunter2\"}"}`)),
		as("page", newRequest("DELETE /connections/embedded/topics/cars", "")),
		newRequest("POST /connections/embedded/reset", ""),
	} {
		serve(s, r)
	}
	if strings.Contains(log.String(), "hunter2") {
		t.Errorf("a secret is in\n%s", &log)
	}
	want := []string{
		"cells statement " + createCars + " → done",
		"cells statement CREATE SINK CONNECTOR c WITH ('password'='[hidden]'); → failed",
		"api statement INSERT INTO cars VALUES (1, 'a'); → done",
		"api statement CREATE SINK CONNECTOR c WITH ('password'='[hidden]'); → failed",
		"api insert rows none → failed",
		"page import cars cars.csv → done",
		`page write record cars {"formats":{"key":"STRING","value":"JSON"},"value":"{\"token\":\"[hidden]\"}"} → done`,
		"page delete topic cars → done",
		"reset → done",
	}
	if got := changesIn(t, &log); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestWhatCannotBeAuditedIsNotDone(t *testing.T) {
	s := auditedTo(t, fullDisk{})
	runCell(t, s, newRequest("GET /", "").Header, createCars)
	refused := []string{"audit log cannot be written"}
	exchange{request: "POST /ksql", body: fmt.Sprintf(`{"ksql":%q}`, createCars), status: 500, want: refused}.check(t, s)
	exchange{request: "POST /connections/embedded/topics", body: `{"name":"cars","partitions":1,"replicas":1}`, status: 500, want: refused}.check(t, s)
	exchange{request: "POST /ksql", body: `{"ksql":"SHOW TOPICS;"}`, status: 200, wantNot: []string{"cars"}}.check(t, s)
}

package server

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/recording"
)

// withConnectors has a generator and another connector, and notes what is dropped.
func withConnectors(t *testing.T, dropped *[]string) func(*Config) {
	return answering(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch sql := (recording.Request{Body: string(body)}).SQL(); {
		case sql == "SHOW CONNECTORS;":
			fmt.Fprintf(w, `[{"@type":"connector_list","connectors":[{"name":"<b>/gen","className":%q,"state":"RUNNING"},{"name":"JDBC","className":"Jdbc"}]}]`, datagen.Class)
		case strings.HasPrefix(sql, "DROP"):
			*dropped = append(*dropped, sql)
			fallthrough
		default:
			fmt.Fprint(w, "[]")
		}
	})
}

func TestGeneratorsOnTheHomePage(t *testing.T) {
	const route = "/connections/embedded/generators"
	var dropped []string
	s := newServer(t, withConnectors(t, &dropped))
	exchange{request: "GET " + route, status: 200, want: []string{`aria-label="Stop &lt;b&gt;/gen"`}, wantNot: []string{"JDBC", "<b>/gen", "data-ask"}}.check(t, s)
	exchange{request: "DELETE " + route + "/JDBC", status: 204}.check(t, s)
	exchange{request: "DELETE " + route + "/%3Cb%3E%2Fgen", status: 204}.check(t, s)

	exchange{request: "GET " + route, status: 200, want: []string{`data-ask="embedded"`}}.check(t, newServer(t, withConnectors(t, &dropped), remote))

	locked := newServer(t, withConnectors(t, &dropped), func(c *Config) { c.Connections[0].ReadOnly = true })
	exchange{request: "GET /", accept: html, status: 200, wantNot: []string{"Sample data"}}.check(t, locked)
	exchange{request: "GET " + route, status: 200, want: []string{"Running"}, wantNot: []string{"stopGenerator"}}.check(t, locked)
	exchange{request: "DELETE " + route + "/%3Cb%3E%2Fgen", status: 403}.check(t, locked)

	if want := []string{"DROP CONNECTOR `<b>/gen`;"}; !slices.Equal(dropped, want) {
		t.Errorf("sent %q, want %q", dropped, want)
	}
}

func TestGeneratorsThatCannotBeReadSayWhy(t *testing.T) {
	refusing := func(code int, message string) *Server {
		return newServer(t, answering(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(code / 100)
			fmt.Fprintf(w, `{"@type":"generic_error","error_code":%d,"message":%q}`, code, message)
		}))
	}
	const request = "GET /connections/embedded/generators"
	exchange{request: request, status: 200, want: []string{"no Kafka Connect", "data-final"}}.check(t, refusing(50000, "Could not connect to the server."))
	exchange{request: request, status: 200, want: []string{"Not for you"}, wantNot: []string{"data-final"}}.check(t, refusing(40300, "Not for you"))
}

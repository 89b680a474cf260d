package server

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

const (
	completeLine = "POST /connections/embedded/complete"
	catalogLine  = "GET /connections/embedded/catalog"
)

// caretBody puts the caret at the ^ in a cell.
func caretBody(text string, above ...string) string {
	at := strings.Index(text, "^")
	cell := editedCell{Text: text[:at] + text[at+1:], Above: above}
	body, _ := json.Marshal(caretRequest{editedCell: cell, At: cell.editorRanges()(syntax.Span{End: at}).To})
	return string(body)
}

func TestHelpWhileEditing(t *testing.T) {
	const (
		help   = "POST /connections/embedded/help/"
		create = "CREATE STREAM ${name} AS SELECT price AS cost FROM users"
		column = "CREATE STREAM a (cost INT) WITH (KAFKA_TOPIC='a', FORMAT='JSON', PARTITIONS=1);"
	)
	refusing := answering(t, http.NotFound)
	checkExchanges(t, []exchange{
		{name: "columns come from the connection", request: completeLine, body: caretBody("SELECT u.^ FROM users u"), status: 200, want: []string{`"PRICE"`, "DECIMAL(9, 2)"}},
		{
			name: "and from a cell above, with its variables filled in", request: completeLine, status: 200,
			body: caretBody("SELECT * FROM ^", "DEFINE name = 'soon';", create), want: []string{`"insert":"SOON","origin":"not run yet"`},
		},
		{name: "and from earlier in the cell", request: completeLine, body: caretBody(column + "DESCRIBE ^"), status: 200, want: []string{`"A"`}},
		{name: "but not from later in it", request: completeLine, body: caretBody("DESCRIBE ^;" + column), status: 200, wantNot: []string{`"A"`}},
		{name: "a DROP does not hide what it is about to name", request: completeLine, body: caretBody("DROP TABLE users^"), status: 200, want: []string{`"USERS"`}},
		{name: "cells above serve without a connection", with: refusing, request: completeLine, body: caretBody("SELECT ^ FROM a", column), status: 200, want: []string{`"COST"`, `"ABS("`}},
		{name: "offsets count UTF-16", request: help + "name", body: caretBody("SELECT '😀é', pr^ice FROM users"), status: 200, want: []string{`"from":14,"to":19`, "DECIMAL"}},
		{name: "a call has its signature", request: help + "call", body: caretBody("SELECT lpad(a, ^"), status: 200, want: []string{`"from":7`, `"current":true`}},
		{name: "no help is null", request: help + "call", body: caretBody("SELECT ^"), status: 200, want: []string{"null"}},
		{
			name: "an option has its help", request: help + "option", status: 200, want: []string{"TABLE USERS"},
			body: `{"text":"DESCRIBE ","at":9,"option":{"kind":"table","label":"USERS"}}`,
		},
		{name: "a caret out of range is at the end", request: completeLine, body: `{"text":"SHOW ","at":99}`, status: 200, want: []string{"STREAMS"}},
		{name: "read-only mode completes too", with: readOnly, request: completeLine, body: caretBody("^"), status: 200, want: []string{"SELECT"}},
	})
}

func TestOnlyTheSidebarRefreshesTheEditorsCatalog(t *testing.T) {
	var requests atomic.Int32
	var down atomic.Bool
	s := newServer(t, answering(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); down.Load() {
			http.NotFound(w, r)
		} else {
			fakeKSQL(w, r)
		}
	}))
	sources := exchange{request: completeLine, body: caretBody("DESCRIBE ^"), status: 200, want: []string{"USERS"}}
	connectors := exchange{request: completeLine, body: caretBody("DROP CONNECTOR ^"), status: 200}

	exchange{request: catalogLine, status: 200}.check(t, s)
	before := requests.Load()
	for range 3 {
		sources.check(t, s)
		connectors.check(t, s)
	}
	if got := requests.Load() - before; got != 1 {
		t.Errorf("completing made %d requests, want one for the connectors", got)
	}

	down.Store(true)
	exchange{request: catalogLine, status: 502}.check(t, s)
	sources.check(t, s)
	if s.catalogs.current(s.connections.first()).Connected {
		t.Error("the last known catalog passes for the current one")
	}
}

func TestASilentConnectionHoldsTheEditorUpOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := Connection{Client: ksql.NewInProcess(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}))}
		defer conn.Client.Close()
		var cs catalogs
		start := time.Now()
		for range 5 {
			cs.current(conn)
		}
		if waited := time.Since(start); waited != catalogPatience {
			t.Errorf("waited %v", waited)
		}
	})
}

func BenchmarkComplete(b *testing.B) {
	var sources []ksql.SourceDescription
	for i := range 1000 {
		source := ksql.SourceDescription{Name: fmt.Sprint("SOURCE_", i), Type: "STREAM", Topic: fmt.Sprint("topic_", i), Partitions: 1, KeyFormat: "KAFKA", ValueFormat: "JSON"}
		for j := range 20 {
			source.Fields = append(source.Fields, ksql.Field{Name: fmt.Sprint("COLUMN_", j), Schema: ksql.FieldSchema{Kind: "BIGINT"}})
		}
		sources = append(sources, source)
	}
	client := ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(ksql.Entities{&ksql.SourceDescriptionList{Sources: sources}})
	}))
	defer client.Close()
	s := New(Config{Connections: []Connection{{Name: "embedded", Client: client}}, Token: token})
	defer s.Close()
	serve(s, newRequest(catalogLine, ""))

	var above []string
	for i := range 200 {
		above = append(above, fmt.Sprintf("CREATE TABLE sum_%d AS SELECT column_1, SUM(column_2) AS total FROM source_%[1]d WHERE column_3 > 0 GROUP BY column_1;", i))
	}
	for name, c := range map[string]struct{ text, want string }{
		"sources": {"SELECT * FROM s^", "SUM_199"},
		"columns": {"SELECT t^ FROM source_7 s JOIN sum_199 t ON s.column_1 = t.column_1", "TOTAL"},
	} {
		body := caretBody(c.text, above...)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if reply := serve(s, newRequest(completeLine, body)); !strings.Contains(reply.Body.String(), c.want) {
					b.Fatalf("the reply lacks %s: %.200s", c.want, reply.Body)
				}
			}
		})
	}
}

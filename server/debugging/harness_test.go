package debugging_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/debugging"
)

// A bench has one engine that stands in for ksqlDB, and whose log is the cluster of each twin.
type bench struct {
	*testing.T
	server *engine.Engine
	client *ksql.Client
	// retell replaces text in what the server answers, as old and new in turn.
	retell []string
	asked  []string
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t}
	b.server = b.open(engine.Config{})
	api := restapi.New(b.server)
	b.client = ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body, b.asked = io.NopCloser(bytes.NewReader(body)), append(b.asked, recording.Request{Body: string(body)}.SQL())
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, r)
		w.WriteHeader(reply.Code)
		_, _ = strings.NewReplacer(b.retell...).WriteString(w, reply.Body.String())
	}))
	t.Cleanup(b.client.Close)
	return b
}

func (b *bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) open(config engine.Config) *engine.Engine {
	e, err := engine.Open(config)
	b.check(err)
	b.Cleanup(func() { b.check(e.Close()) })
	return e
}

// tell has the server give other text in place of some.
func (b *bench) tell(old, replacement string) {
	inJSON := func(text string) string {
		quoted, err := json.Marshal(text)
		b.check(err)
		return string(quoted[1 : len(quoted)-1])
	}
	b.retell = append(b.retell, inJSON(old), inJSON(replacement))
}

// run runs a script, and only starts and ends its SELECTs.
func (b *bench) run(e *engine.Engine, script string) error {
	statements, err := engine.Parse(script, engine.Session{})
	for _, s := range statements {
		if _, selects := s.Tree.(*syntax.Select); selects {
			var cursor *engine.Cursor
			if cursor, err = e.Query(b.Context(), s); err == nil {
				err = cursor.Close()
			}
		} else {
			_, err = e.Execute(b.Context(), s)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.Text, err)
		}
	}
	if err != nil {
		return err
	}
	return e.Drain(b.Context())
}

func (b *bench) notebook(request debugging.Request) (string, error) {
	request.Connection, request.Twin, b.asked = "prod", "prod-local", nil
	markdown, err := debugging.Notebook(b.Context(), b.client, request)
	for _, sql := range b.asked {
		if syntax.Classify(sql) != syntax.Show {
			b.Errorf("the server was sent %s", sql)
		}
	}
	return string(markdown), err
}

// runAll runs a notebook on a new twin.
func (b *bench) runAll(markdown string) *engine.Engine {
	b.Helper()
	nb, err := notebooks.Parse([]byte(markdown))
	b.check(err)
	var script strings.Builder
	for _, cell := range nb.Cells {
		if cell.Kind == notebooks.SQL && !cell.Manual() {
			script.WriteString(cell.Text + "\n")
		}
	}
	twin := b.open(engine.Config{Cluster: b.server.Log(), ClusterRegistry: b.server.Registry()})
	if err := b.run(twin, script.String()); err != nil {
		b.Fatalf("%v\n\n%s", err, markdown)
	}
	return twin
}

// rows returns every change of a source, sorted.
func (b *bench) rows(e *engine.Engine, source string) (lines []string) {
	b.Helper()
	statements, err := engine.Parse("SELECT * FROM "+syntax.Backquote(source)+" EMIT CHANGES;", engine.Session{Properties: map[string]string{"auto.offset.reset": "earliest"}})
	b.check(err)
	cursor, err := e.Query(b.Context(), statements[0])
	b.check(err)
	defer cursor.Close()
	for {
		batch, err := cursor.Step(b.Context())
		if b.check(err); len(batch.Rows) == 0 {
			return slices.Sorted(slices.Values(lines))
		}
		for _, row := range batch.Rows {
			lines = append(lines, fmt.Sprint(row.Values))
		}
	}
}

package rerun

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// bench is an engine behind a handler that notes what would change it.
type bench struct {
	t       *testing.T
	engine  *engine.Engine
	client  *ksql.Client
	session *ksql.Session
	// written has each request that is not to read, those that only check too.
	written []string
	// intercept, if it returns a handler, answers a request in place of the engine.
	intercept func(sql string) http.Handler
	// rewrite changes each entity that the engine answers with.
	rewrite func(ksql.Entity)
}

func newBench(t *testing.T, setup string) *bench {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	b := &bench{t: t, engine: e}
	api := restapi.New(e)
	b.client = ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { b.serve(api, w, r) }))
	t.Cleanup(func() { b.client.Close(); must(t, e.Close()) })
	b.session = b.client.NewSession()
	b.execute(setup)
	return b
}

func (b *bench) serve(api http.Handler, w http.ResponseWriter, r *http.Request) {
	var request struct{ KSQL string }
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &request) // A query has none.
	r.Body = io.NopCloser(bytes.NewReader(body))
	if request.KSQL != "" && syntax.Classify(request.KSQL) != syntax.Show {
		b.written = append(b.written, request.KSQL)
	}
	if b.intercept != nil {
		if handler := b.intercept(request.KSQL); handler != nil {
			api = handler
		}
	}
	if b.rewrite == nil {
		api.ServeHTTP(w, r)
		return
	}
	reply := httptest.NewRecorder()
	api.ServeHTTP(reply, r)
	var entities ksql.Entities
	if body = reply.Body.Bytes(); json.Unmarshal(body, &entities) == nil {
		for _, entity := range entities {
			b.rewrite(entity)
		}
		body, _ = json.Marshal(entities)
	}
	w.WriteHeader(reply.Code)
	_, _ = w.Write(body)
}

func (b *bench) execute(sql string) {
	b.t.Helper()
	_, err := b.session.Execute(b.t.Context(), sql)
	must(b.t, err)
	b.written = nil
}

func (b *bench) settle(sql string, ask Ask) (Outcome, error) {
	b.t.Helper()
	tree, err := syntax.ParseStatement(sql)
	must(b.t, err)
	return Settle(b.t.Context(), b.session, Statement{Text: sql, Tree: tree}, ask)
}

var errNo = errors.New("no")

// look says no to any plan, and checks that nothing was sent that writes.
func (b *bench) look(sql string) (outcome Outcome, plan *Plan) {
	b.t.Helper()
	b.written = nil
	outcome, err := b.settle(sql, func(p *Plan) (bool, error) { plan = p; return false, errNo })
	if !errors.Is(err, errNo) {
		must(b.t, err)
	}
	wantLines(b.t, b.written)
	return outcome, plan
}

// agree says yes to every plan, and returns them.
func (b *bench) agree(sql string) (outcome Outcome, plans []*Plan, err error) {
	b.t.Helper()
	outcome, err = b.settle(sql, func(p *Plan) (bool, error) { plans = append(plans, p); return true, nil })
	return outcome, plans, err
}

// verdictOn is "send", a result's words, or a plan's differences.
func (b *bench) verdictOn(sql string) string {
	b.t.Helper()
	switch outcome, plan := b.look(sql); {
	case plan != nil:
		return "plan: " + spell(plan.Differences)
	case outcome.Send:
		return strings.Join(append([]string{"send"}, outcome.Result.Warnings...), " ")
	default:
		return strings.Join(append([]string{outcome.Result.Message}, outcome.Result.Warnings...), " ")
	}
}

func (b *bench) source(name string) *source {
	b.t.Helper()
	s, err := catalog{b.session}.source(b.t.Context(), name)
	must(b.t, err)
	return s
}

func stepsOf(p *Plan) (steps []string) {
	for _, step := range p.Steps {
		steps = append(steps, step.Does)
	}
	return steps
}

package explain

import (
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/syntax"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// newSession returns a session with an engine that has run a script.
func newSession(tb testing.TB, script string) *ksql.Session {
	tb.Helper()
	e, err := engine.Open(engine.Config{})
	must(tb, err)
	client := ksql.NewInProcess(restapi.New(e))
	tb.Cleanup(func() { client.Close(); must(tb, e.Close()) })
	session := client.NewSession()
	session.Set("auto.offset.reset", "earliest")
	_, err = session.Execute(tb.Context(), script)
	must(tb, err)
	return session
}

func explained(t *testing.T, session *ksql.Session, statement string) *Plan {
	t.Helper()
	tree, _ := syntax.ParseStatement(statement)
	p, err := Statement(t.Context(), session, statement, tree)
	must(t, err)
	return p
}

// sketch spells a plan, a step to a line.
func sketch(p *Plan) string {
	var out strings.Builder
	for i, step := range p.Steps {
		fmt.Fprint(&out, i, " ", step.Kind)
		if len(step.Inputs) > 1 {
			fmt.Fprint(&out, step.Inputs)
		}
		fmt.Fprintf(&out, " %s (%s)", strings.Join(step.Summary, " / "), step.Caption)
		for _, topic := range step.InternalTopics {
			fmt.Fprint(&out, " via ", topic)
		}
		if step.State != nil {
			fmt.Fprintf(&out, " keeps %s in %s", strings.Join(step.State.Summary, " "), strings.Join(step.State.Stores, ", "))
		}
		out.WriteString("\n")
	}
	for _, warning := range p.Warnings {
		fmt.Fprintln(&out, "warning:", warning)
	}
	for _, note := range p.Notes {
		fmt.Fprintln(&out, "note:", note)
	}
	return out.String()
}

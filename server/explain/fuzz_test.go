package explain

import (
	"os"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

// FuzzOf wants any text to give either a tree of steps or a reason.
func FuzzOf(f *testing.F) {
	add := func(q ksql.QueryDescription) { f.Add(q.ID, q.StatementText, q.ExecutionPlan, q.Topology) }
	session := newSession(f, site)
	for _, statement := range []string{
		"SELECT title, COUNT(*) FROM views JOIN pages ON page = url WINDOW SESSION (1 HOUR) WHERE who > '' GROUP BY title HAVING MAX(at_ms) > 1 EMIT FINAL",
		"CREATE STREAM o AS SELECT page, EXPLODE(tags) FROM views JOIN clicks WITHIN 1 HOUR ON page = target PARTITION BY page",
		"SELECT * FROM visits WHERE who = 'a' LIMIT 1",
	} {
		explained, err := ksql.Ask[*ksql.ExplainedQuery](f.Context(), session, "EXPLAIN "+statement)
		must(f, err)
		add(explained.Query)
	}
	if folder := os.Getenv(recording.FolderVariable); folder != "" {
		for _, r := range recording.LoadAll(f, folder) {
			for _, query := range describedIn(f, r) {
				add(query)
			}
		}
	}
	f.Fuzz(func(t *testing.T, id, statement, executionPlan, topology string) {
		p := Of(ksql.QueryDescription{ID: id, StatementText: statement, ExecutionPlan: executionPlan, Topology: topology}, nil)
		if len(p.Steps) == 0 && len(p.Warnings) == 0 {
			t.Fatal("no steps, and no reason")
		}
		consumers := make([]int, len(p.Steps))
		for i, step := range p.Steps {
			if len(step.Inputs) != inputsOf(step.Kind) || step.Kind == groupBy {
				t.Fatalf("a %s step has the inputs %v", step.Kind, step.Inputs)
			}
			for _, input := range step.Inputs {
				if consumers[input]++; input >= i {
					t.Fatalf("step %d is fed by step %d", i, input)
				}
			}
		}
		for i, n := range consumers {
			if (n == 0) != (i == len(consumers)-1) || n > 1 {
				t.Fatalf("step %d feeds %d steps:\n%s", i, n, sketch(p))
			}
		}
	})
}

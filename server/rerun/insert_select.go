package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// judgeInsert looks for the query among those that write to the target: by its
// QUERY_ID if it has one, and else by what it does.
func (c *comparison) judgeInsert(ctx context.Context, tree *syntax.InsertSelect) (verdict, error) {
	target, err := c.source(ctx, tree.Target.Text)
	if target == nil {
		return send, err
	}
	id, v := propertiesOf(tree.With)["QUERY_ID"], send
	for _, q := range target.WriteQueries {
		old := parse[*syntax.InsertSelect](q.QueryString)
		if old == nil {
			continue
		}
		differences, err := c.compareQueries(ctx, old.Select, tree.Select)
		if err != nil {
			return verdict{}, err
		}
		if strings.EqualFold(q.ID, id) || id == "" && len(differences) == 0 {
			return c.judgeRunning(&q, differences), nil
		}
		if !slices.ContainsFunc(differences, func(d Difference) bool { return d.What == "FROM" }) {
			v.Result.Warnings = append(v.Result.Warnings, fmt.Sprintf(
				"Query %s also inserts into %s from %s. If this one replaces it, run TERMINATE %s;",
				q.ID, tree.Target, tree.Select.From.Source, syntax.QuoteName(q.ID)))
		}
	}
	return v, nil
}

func (c *comparison) judgeRunning(q *ksql.RunningQuery, differences []Difference) verdict {
	subject, state := "Query "+q.ID, stateOf(q)
	switch {
	case len(differences) == 0 && state == running:
		return idle(subject + " is unchanged, and running").runBy(q)
	case len(differences) == 0 && state == paused:
		return verdict{plan: resume(subject, q)}
	}
	p := newPlan(subject, append(differences, differ("its query", state, running)...), "terminated and started again")
	p.add(terminate(q.ID), Step{Does: "Start the query again", sql: c.Text})
	p.note("What the query has written stays in the topic.")
	p.noteRestarts([]restart{{"query " + q.ID, c.session.Properties()}})
	return verdict{plan: p}
}

func terminate(id string) Step {
	return Step{Does: "Terminate query " + id, sql: "TERMINATE " + syntax.QuoteName(id) + ";"}
}

package rerun

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

func (c *comparison) judgeConnector(ctx context.Context, tree *syntax.CreateConnector) (verdict, error) {
	old, err := answer[*ksql.ConnectorDescription](ctx, c.catalog, "DESCRIBE CONNECTOR "+syntax.Backquote(tree.Name.Text))
	if _, refused := errors.AsType[*ksql.Error](err); refused {
		return send, nil // Creating one that does exist fails, and does no harm.
	}
	if old == nil {
		return send, err
	}
	p := newPlan("Connector "+tree.Name.String(), compareConnector(old, tree), "dropped and created again")
	if old.ConfigDigests == nil {
		p.doubt("ksqlDB does not tell a connector's settings, so they cannot be compared, and the old ones cannot be brought back.")
	}
	name := "connector " + tree.Name.String()
	p.add(
		Step{Does: "Drop " + name, sql: syntax.Format(&syntax.DropConnector{Name: tree.Name})},
		Step{Does: "Create " + name, sql: c.Text},
	)
	// ksqlDB's scratch catalog has no connectors, so there the name would still be taken.
	p.trial = c.Text[:tree.Name.Start] + c.freeName + c.Text[tree.Name.End:]
	p.note("Its topics and their records are kept. A generator of sample data starts again from its first record.")
	v := p.ifNeeded(tree.IfNotExists)
	if hasFailed(old.Status) { // So does a generator that has made all of its records.
		v.Result.Warnings = append(v.Result.Warnings, "It has stopped, or a task of it has. DESCRIBE CONNECTOR "+tree.Name.String()+"; says why.")
	}
	return v, nil
}

func compareConnector(old *ksql.ConnectorDescription, tree *syntax.CreateConnector) (differences []Difference) {
	wanted := map[string]string{"name": tree.Name.Text}
	for _, p := range tree.With {
		wanted[p.Name.Text] = valueOf(p)
	}
	if old.ConfigDigests == nil {
		return compareClass(old.ClassName, wanted["connector.class"])
	}
	for _, name := range namesIn(old.ConfigDigests, wanted) {
		d := Difference{What: name}
		digest, had := old.ConfigDigests[name]
		value, has := wanted[name]
		if had {
			d.Now = "another value"
		}
		if has {
			d.Wanted = syntax.QuoteString(results.Mask(name, value))
		}
		if had != has || digest != ksql.ConfigDigest(value) {
			differences = append(differences, d)
		}
	}
	return differences
}

// compareClass allows for the short names by which Kafka Connect also knows a class.
func compareClass(now, wanted string) []Difference {
	if strings.Contains(now, wanted) || strings.Contains(wanted, now) {
		return nil
	}
	return differ("connector.class", now, wanted)
}

func hasFailed(status ksql.ConnectorStatus) bool {
	return status.Connector.State == "FAILED" || slices.ContainsFunc(status.Tasks, func(task ksql.ConnectorTask) bool { return task.State == "FAILED" })
}

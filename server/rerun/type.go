package rerun

import (
	"context"

	"ksqlworkbench/ksql/syntax"
)

func (c *comparison) judgeType(ctx context.Context, tree *syntax.CreateType) (verdict, error) {
	custom, err := c.types(ctx)
	old, exists := custom[tree.Name.Text]
	if !exists {
		return send, err
	}
	wanted, err := custom.resolve(tree.Type)
	if err != nil {
		return send, nil //nolint:nilerr // The server has its own words for that.
	}
	subject := "Type " + tree.Name.String()
	differences := differ("its definition", old.Type().Spell(syntax.QuoteName), wanted.Spell(syntax.QuoteName))
	p := newPlan(subject, differences, "dropped and created again")
	if !isExact(old) {
		p.doubt("ksqlDB does not tell the type of a MAP's keys, so they cannot be compared.")
	}
	p.add(
		Step{Does: "Drop type " + tree.Name.String(), sql: syntax.Format(&syntax.DropType{Name: tree.Name})},
		Step{Does: "Create type " + tree.Name.String(), sql: c.Text},
	)
	p.note("Streams and tables that were made with the type keep the columns that they have.")
	return p.ifNeeded(tree.IfNotExists), nil
}

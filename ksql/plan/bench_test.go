package plan_test

import (
	"testing"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A look-up is parsed and planned anew each time, so this is part of its latency.
func BenchmarkLookup(b *testing.B) {
	const sql = "SELECT * FROM users WHERE id = 'user-123456';"
	env := plan.Env{Sources: map[string]*plan.Source{"USERS": {Name: "USERS", Type: syntax.Table, Schema: types.Schema{
		{Name: "ID", Type: types.Of(types.String), Role: types.KeyRole},
		{Name: "NAME", Type: types.Of(types.String)},
		{Name: "REGION", Type: types.Of(types.String)},
		{Name: "VISITS", Type: types.Of(types.Bigint)},
	}}}}
	trees, err := syntax.Parse(sql)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			if _, err := syntax.Parse(sql); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("plan", func(b *testing.B) {
		for b.Loop() {
			if _, err := plan.Transient(trees[0].(*syntax.Select), env); err != nil {
				b.Fatal(err)
			}
		}
	})
}

package plan_test

import (
	"fmt"
	"testing"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func TestAPullQueryThatFixesItsKeyNeverScans(t *testing.T) {
	env := plan.Env{Sources: map[string]*plan.Source{"STOCK": {Name: "STOCK", Type: syntax.Table, Schema: types.Schema{
		{Name: "SHOP", Type: types.Of(types.String), Role: types.KeyRole},
		{Name: "ITEM", Type: types.Of(types.Bigint), Role: types.KeyRole},
		{Name: "N", Type: types.Of(types.Integer), Role: types.ValueRole},
	}}}}
	const scan = "[]"
	for where, want := range map[string]string{
		"shop = 'a' AND item = 1":                                "[[a 1]]",
		"1 + 1 = item AND n > 0 AND LCASE('A') = stock.shop":     "[[a 2]]",
		"shop IN ('a', 'b') AND (item = 1 OR item = 2)":          "[[a 1] [a 2] [b 1] [b 2]]",
		"(shop = 'a' AND item = 1) OR (item = 2 AND shop = 'b')": "[[a 1] [b 2]]",
		"shop = 'a'":              scan,
		"shop = 'a' AND item > 1": scan,
		"shop = 'a' AND item = REDUCE(ARRAY[1], 0, (s, n) => n) + n": scan,
		"shop = 'a' AND item = n":                                    scan,
		"shop = 'a' AND item NOT IN (1)":                             scan,
		"(shop = 'a' AND item = 1) OR n = 0":                         scan,
	} {
		tree, err := syntax.ParseStatement("SELECT n FROM stock WHERE " + where)
		if err != nil {
			t.Fatal(err)
		}
		query, err := plan.Transient(tree.(*syntax.Select), env)
		if err != nil {
			t.Fatalf("%s: %v", where, err)
		}
		if got := fmt.Sprint(query.Lookups); got != want {
			t.Errorf("%s looks up %s, want %s", where, got, want)
		}
	}
}

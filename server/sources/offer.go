package sources

import (
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// An Offer is what a Form can do with a field. Every field can be selected and filtered in a push query for rows.
type Offer struct {
	// InPull and InSummary say that it can be used in a pull query, and in one with aggregates.
	InPull     bool       `json:"inPull"`
	InSummary  bool       `json:"inSummary"`
	Groups     bool       `json:"groups"`
	Operators  []Operator `json:"operators"`
	Aggregates []string   `json:"aggregates"`
}

var aggregates = []string{"COUNT", "COUNT_DISTINCT", "SUM", "AVG", "MIN", "MAX", "EARLIEST_BY_OFFSET", "LATEST_BY_OFFSET", "COLLECT_SET"}

func offerOf(source *plan.Source, field ksql.Expr, t types.Type) *Offer {
	takes := func(q ksql.Query) bool { return try(source, q) == nil }
	offer := &Offer{
		InPull:     takes(ksql.From(source.Name).Select(field)),
		InSummary:  takes(summary(source, ksql.CountAll(), ksql.RowTime()).Where(field.IsNotNull())),
		Groups:     takes(summary(source, ksql.CountAll(), field)),
		Operators:  operatorsFor(t),
		Aggregates: []string{},
	}
	for _, function := range aggregates {
		if takes(summary(source, ksql.Call(function, field), ksql.RowTime())) {
			offer.Aggregates = append(offer.Aggregates, function)
		}
	}
	return offer
}

func summary(source *plan.Source, aggregate, key ksql.Expr) ksql.Query {
	return ksql.From(source.Name).Select(key.As("K"), aggregate).GroupBy(key).EmitChanges()
}

// try plans a query, and so returns what ksqlDB would refuse it for.
func try(source *plan.Source, query ksql.Query) error {
	sql, err := query.SQL()
	if err != nil {
		return err
	}
	tree, err := syntax.ParseStatement(sql)
	if selection, ok := tree.(*syntax.Select); ok && err == nil {
		_, err = plan.Transient(selection, envOf(source))
	}
	return err
}

func envOf(source *plan.Source) plan.Env {
	return plan.Env{Sources: map[string]*plan.Source{source.Name: source}}
}

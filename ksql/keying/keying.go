// Package keying rewrites a push query on a table, or an aggregate, so that
// every row and every delete says which key it is for.
//
// ksqlDB does not mark the keys of such a result. A delete has values only in
// the columns that bear the names of the key, whatever those columns compute.
// So each part of the key needs a column of its name, for deletes, and a column
// that holds it, for other rows. They are often one column, and are appended
// where the query has none.
package keying

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Query is a push query, with what the server knows of it.
type Query struct {
	Text string
	Tree *syntax.Select
	// Sources describes each of Tree.Relations.
	Sources []Source
	// Explained is the schema that EXPLAIN gives: the key, then the result.
	Explained types.Schema
}

// Source is a stream or table, as DESCRIBE gives it.
type Source interface {
	Schema() types.Schema
	Windowed() bool
}

// Plan is how to run a Query so that its rows can be told apart.
type Plan struct {
	// Text is the query with the columns appended.
	Text string
	// Columns names the columns of its result. The first Shown are the user's.
	Columns []string
	Shown   int
	// Parts make up the key. A windowed result's end with its start and its end.
	Parts []Part
}

// Part locates one part of the key among the columns.
type Part struct {
	// InDeletes has it in a delete, and each of InRows in any other row.
	InDeletes int
	InRows    []int
}

// New plans a query. An error says why its keys cannot be told.
func New(q Query) (*Plan, error) {
	if slices.ContainsFunc(q.Explained.Keys(), func(c types.Column) bool { return losesDigits(c.Type, false) }) {
		return nil, errors.New("ksqlDB sends keys of this type without all their digits")
	}
	p := newProjection(q)
	parts, err := p.keyParts()
	if err != nil {
		return nil, err
	}
	end := q.Tree.Items[len(q.Tree.Items)-1].End
	return &Plan{
		Text:    q.Text[:end] + strings.Join(p.appended, "") + q.Text[end:],
		Columns: p.names,
		Shown:   len(p.names) - len(p.appended),
		Parts:   parts,
	}, nil
}

// losesDigits reports whether two keys can look alike on the wire.
func losesDigits(t types.Type, inStruct bool) bool {
	switch t.Kind {
	case types.Time:
		return !inStruct
	case types.Decimal:
		const digitsOfADouble = 15
		return inStruct && t.Precision > digitsOfADouble
	case types.Array:
		return losesDigits(*t.Elem, inStruct)
	default:
		return slices.ContainsFunc(t.Fields, func(f types.Field) bool { return losesDigits(f.Type, true) })
	}
}

func (p *projection) keyParts() (parts []Part, err error) {
	windowed := p.Tree.Window != nil
	if len(p.Tree.GroupBy) > 0 {
		parts = p.groupParts()
	} else {
		windowed = slices.ContainsFunc(p.Sources, Source.Windowed)
		if windowed && len(p.Sources) > 1 {
			return nil, errors.New("the deletes of a join of windowed tables do not name their window")
		}
		if parts, err = p.tableParts(); err != nil {
			return nil, err
		}
	}
	if windowed {
		for _, name := range []string{"WINDOWSTART", "WINDOWEND"} {
			bound := column("", name)
			parts = append(parts, p.named(name, bound, bound))
		}
	}
	return parts, nil
}

// groupParts appends only what is not selected at all: twice is an error.
func (p *projection) groupParts() []Part {
	var parts []Part
	for _, group := range p.Tree.GroupBy {
		at := slices.Index(p.exprs, p.spell(group))
		if at < 0 {
			at = p.add(group, p.freeName())
		}
		parts = append(parts, Part{InDeletes: at, InRows: p.holders(group)})
	}
	return parts
}

func (p *projection) tableParts() ([]Part, error) {
	names, keys := p.Explained.Keys().Names(), p.Sources[0].Schema().Keys().Names()
	if len(keys) == 0 || len(names) != len(keys) {
		return nil, fmt.Errorf("its key is not that of %s", p.Tree.From.Source)
	}
	var parts []Part
	for i, key := range keys {
		equal, err := p.equalToKey(key)
		if err != nil {
			return nil, err
		}
		// A bare key column would fail if it came out of the key's order, and could change a join's key.
		value := equal[0]
		if _, bare := value.(*syntax.ColumnRef); bare {
			value = asValue(value)
		}
		parts = append(parts, p.named(names[i], value, equal...))
	}
	return parts, nil
}

// named returns the part that deletes call name. Other rows have it in value,
// which is what to append, and in any column that selects one of equal.
func (p *projection) named(name string, value syntax.Expr, equal ...syntax.Expr) Part {
	at := slices.Index(p.names, name)
	if at < 0 {
		at = p.add(value, name)
	}
	if len(p.holders(equal...)) == 0 {
		p.add(value, p.freeName())
	}
	return Part{InDeletes: at, InRows: p.holders(equal...)}
}

package functions

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// An implementation prepares an overload for one call, while a query is planned.
type implementation interface {
	bind(Call, *Bound) error
}

// scalar implements a scalar or table function.
type scalar func(Call) (Body, error)

func (s scalar) bind(call Call, b *Bound) (err error) {
	b.Body, err = s(call)
	return err
}

// fold implements an aggregate.
type fold func(Call) (Aggregator, error)

func (f fold) bind(call Call, b *Bound) (err error) {
	b.Aggregator, err = f(call)
	return err
}

// A declaration is a function that is being described.
type declaration struct {
	Function
	latest int // where the overloads of the latest takes begin
}

func define(name, doc string) *declaration {
	return &declaration{Function: Function{Name: name, Doc: doc}}
}

// takes adds the overloads that a signature stands for: see [parseSignature].
func (d *declaration) takes(signature string, impl implementation) *declaration {
	d.latest = len(d.Overloads)
	for _, o := range parseSignature(signature) {
		o.impl = impl
		d.Overloads = append(d.Overloads, o)
	}
	return d
}

// returning works out the result type of the latest signature.
func (d *declaration) returning(resultType func(Call) types.Type) *declaration {
	for i := d.latest; i < len(d.Overloads); i++ {
		d.Overloads[i].resultType = resultType
	}
	return d
}

// defaults adds the latest signature again without its last parameters, for
// which it gives the values.
func (d *declaration) defaults(values ...types.Value) *declaration {
	longer := d.Overloads[d.latest:]
	d.latest = len(d.Overloads)
	for _, o := range longer {
		o.Params = o.Params[:len(o.Params)-len(values)]
		o.omitted = slices.Concat(values, o.omitted)
		d.Overloads = append(d.Overloads, o)
	}
	return d
}

// example adds an expression with its result. An aggregate's example reads the
// rows that its comment lists: "SUM(x) -- x: 1, 2, NULL".
func (d *declaration) example(sql, want string) *declaration {
	d.Examples = append(d.Examples, Example{SQL: sql, Want: want})
	return d
}

// family finishes the declarations of one kind and category.
func family(kind Kind, category string, declarations ...*declaration) []*Function {
	functions := make([]*Function, len(declarations))
	for i, d := range declarations {
		d.Kind, d.Category = kind, category
		slices.SortStableFunc(d.Overloads, func(a, b Overload) int { return len(a.Params) - len(b.Params) })
		functions[i] = &d.Function
	}
	return functions
}

package functions

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

var registry = slices.SortedFunc(slices.Values([]*Function{
	{
		Name: "AS_VALUE", Kind: Scalar, Category: "OTHER",
		Doc: "Its argument, as a value column. Use it to copy a key into a record's value.",
		Overloads: []Overload{{
			Params: []Param{{Name: "keyColumn", Type: typeT}}, Returns: typeT,
			body: func(Call) (Body, error) {
				return func(args []types.Value) (types.Value, error) { return args[0], nil }, nil
			},
		}},
	},
}), func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })

// All returns every function, ordered by name.
func All() []*Function { return slices.Clone(registry) }

// Lookup finds a function by its name, in any case.
func Lookup(name string) (*Function, bool) {
	i, ok := slices.BinarySearchFunc(registry, strings.ToUpper(name), func(f *Function, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !ok {
		return nil, false
	}
	return registry[i], true
}

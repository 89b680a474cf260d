package functions

import (
	"fmt"

	"ksqlworkbench/ksql/types"
)

// maxCubeColumns keeps CUBE_EXPLODE to 65,536 rows for each that it reads.
const maxCubeColumns = 16

// maxCubeElements bounds those rows together, since any number of NULLs can make them wider.
const maxCubeElements = 4_000_000

var tableFunctions = family(Table, "TABLE",
	define("CUBE_EXPLODE", "A row for every way to replace some of an array's elements by NULL, so that one GROUP BY "+
		"can total every combination of columns. The array may have 16 elements that are not NULL.").
		takes("columns ARRAY<T> -> ARRAY<T>", raw(cube)).
		example("CUBE_EXPLODE(ARRAY['a', 'b'])", "[[NULL, NULL], [NULL, b], [a, NULL], [a, b]]"),

	define("EXPLODE", "A row for each element of an array. NULL and an empty array give no rows.").
		takes("input ARRAY<DECIMAL> -> DECIMAL", raw(explode)).
		returning(func(call Call) types.Type { return elemType(call.Args[0].Type) }).
		takes("list ARRAY<T> -> T", raw(explode)).
		example("EXPLODE(ARRAY[1, 2])", "[1, 2]"),
)

// elemType is the type of an array's elements, which for a bare NULL is unknown.
func elemType(array types.Type) types.Type {
	if array.Elem == nil {
		return types.Type{}
	}
	return *array.Elem
}

func explode(args []types.Value) (types.Value, error) { return types.NewArray(args[0].Elems()), nil }

func cube(args []types.Value) (types.Value, error) {
	if args[0].IsNull() {
		return types.NewArray(nil), nil
	}
	columns := args[0].Elems()
	var present []int
	for i, column := range columns {
		if !column.IsNull() {
			present = append(present, i)
		}
	}
	if len(present) > maxCubeColumns {
		return null, fmt.Errorf("the array has %d elements that are not NULL, and the limit is %d", len(present), maxCubeColumns)
	}
	if len(columns)<<len(present) > maxCubeElements {
		return null, fmt.Errorf("the rows would have more elements than the limit of %d", maxCubeElements)
	}
	rows := make([]types.Value, 1<<len(present))
	for kept := range rows {
		row := make([]types.Value, len(columns))
		for bit, i := range present {
			if kept>>(len(present)-1-bit)&1 == 1 {
				row[i] = columns[i]
			}
		}
		rows[kept] = types.NewArray(row)
	}
	return types.NewArray(rows), nil
}

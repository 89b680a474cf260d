package functions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

const (
	twoArrays    = "left ARRAY<T>, right ARRAY<T> -> ARRAY<T>"
	unorderedDoc = " An array of arrays, maps or structs gives NULL."
)

var arrayFunctions = family(Scalar, "ARRAY",
	define("ARRAY_LENGTH", "The number of elements, NULLs included.").
		takes("array ARRAY<T> -> INT", unary(func(elems []types.Value) int { return len(elems) })).
		example("ARRAY_LENGTH(ARRAY['a', NULL])", "2"),

	define("ARRAY_CONTAINS", "Whether an array has an element, which may be NULL. For a NULL array it is false.").
		takes("array ARRAY<T>, val T -> BOOLEAN", binary(func(array, v types.Value) bool { return contains(array.Elems(), v) })).
		example("ARRAY_CONTAINS(ARRAY[1, 2], 2)", "true"),

	define("ARRAY_MIN", "The least element that is not NULL."+unorderedDoc).
		takes("input ARRAY<T> -> T", choosingElement(lesser)).
		example("ARRAY_MIN(ARRAY[2, NULL, 1])", "1"),

	define("ARRAY_MAX", "The greatest element that is not NULL."+unorderedDoc).
		takes("input ARRAY<T> -> T", choosingElement(greater)).
		example("ARRAY_MAX(ARRAY['apple', 'Pear'])", "apple"),

	define("ARRAY_SORT", "The elements in order, 'ASC' unless the direction is 'DESC'. NULLs come last either way."+unorderedDoc).
		takes("input ARRAY<T>, direction VARCHAR -> ARRAY<T>", tryBinary(sorted)).defaults(types.NewString("ASC")).
		example("ARRAY_SORT(ARRAY[1, NULL, 3], 'DESC')", "[3, 1, NULL]"),

	define("ARRAY_DISTINCT", "An array with only the first of each set of equal elements.").
		takes("input ARRAY<T> -> ARRAY<T>", unary(func(elems []types.Value) []types.Value { return setOf(elems).values })).
		example("ARRAY_DISTINCT(ARRAY[2, 1, 2])", "[2, 1]"),

	define("ARRAY_REMOVE", "An array without the elements that equal a value, which may be NULL.").
		takes("array ARRAY<T>, victim T -> ARRAY<T>", binary(without)).
		example("ARRAY_REMOVE(ARRAY[1, NULL, 2], NULL)", "[1, 2]"),

	define("ARRAY_CONCAT", "One array's elements and then another's. If one is NULL, it is the other."+sizeLimitDoc).
		takes(twoArrays, tryBinary(concatArrays)).
		example("ARRAY_CONCAT(ARRAY[1, 2], ARRAY[2])", "[1, 2, 2]"),

	define("ARRAY_UNION", "The different elements that are in either array, in the order in which they first occur.").
		takes(twoArrays, binary(func(left, right []types.Value) []types.Value { return setOf(left, right).values })).
		example("ARRAY_UNION(ARRAY[2, 1, 2], ARRAY[3, 1])", "[2, 1, 3]"),

	define("ARRAY_INTERSECT", "The different elements of the first array that are also in the second.").
		takes(twoArrays, sifting(true)).
		example("ARRAY_INTERSECT(ARRAY[2, 1, 2], ARRAY[3, 2])", "[2]"),

	define("ARRAY_EXCEPT", "The different elements of the first array that are not in the second.").
		takes(twoArrays, sifting(false)).
		example("ARRAY_EXCEPT(ARRAY[1, 1, 2], ARRAY[3, 2])", "[1]"),

	define("ARRAY_JOIN", "The elements as text, with a delimiter or a comma between them. A NULL element is spelled null. "+
		"Elements other than numbers, booleans and text give NULL."+textLimitDoc).
		takes("array ARRAY<T>, delimiter VARCHAR -> VARCHAR", tryBinary(joinElements)).defaults(types.NewString(",")).
		example("ARRAY_JOIN(ARRAY[1, NULL, 3], '-')", "1-null-3"),

	define("SLICE", "The elements from one position to another, counting from 1 and including both. A position outside "+
		"the array gives NULL, and a NULL position stands for that end of it.").
		takes("in ARRAY<T>, from INT, to INT -> ARRAY<T>", ternary(slice)).
		example("SLICE(ARRAY['a', 'b', 'c'], 2, 3)", "[b, c]").
		example("SLICE(ARRAY['a', 'b', 'c'], 2, 4)", "NULL"),

	define("GENERATE_SERIES", "The numbers from a start to an end, including both, by a step of 1 or -1 unless one is given. "+
		"A step that does not lead towards the end gives NULL."+arrayLimitDoc).
		takes("start INT|BIGINT, end INT|BIGINT -> ARRAY<INT|BIGINT>", perCall(seriesByOne)).
		takes("start INT|BIGINT, end INT|BIGINT, step INT -> ARRAY<INT|BIGINT>", perCall(seriesByStep)).
		example("GENERATE_SERIES(3, 1)", "[3, 2, 1]").
		example("GENERATE_SERIES(0, 10, 4)", "[0, 4, 8]"),
)

func checkOrdered(elems []types.Value) error {
	if slices.ContainsFunc(elems, func(v types.Value) bool { return v.Kind().Nested() }) {
		return errors.New("arrays, maps and structs have no order")
	}
	return nil
}

func choosingElement(pick func(a, b types.Value) types.Value) scalar {
	return tryUnary(func(elems []types.Value) (types.Value, error) { return choose(elems, pick), checkOrdered(elems) })
}

func sorted(elems []types.Value, direction string) ([]types.Value, error) {
	var order int
	switch strings.ToUpper(direction) {
	case "ASC", "ASCENDING":
		order = 1
	case "DESC", "DESCENDING":
		order = -1
	default:
		return nil, fmt.Errorf("unknown direction %.40q; use 'ASC' or 'DESC'", direction)
	}
	present := without(elems, null)
	slices.SortStableFunc(present, func(a, b types.Value) int { return order * types.Compare(a, b) })
	return present[:len(elems)], checkOrdered(elems) // Deleting has left NULLs at the end.
}

func without(elems []types.Value, victim types.Value) []types.Value {
	return slices.DeleteFunc(slices.Clone(elems), func(v types.Value) bool { return types.Equal(v, victim) })
}

func concatArrays(left, right types.Value) (types.Value, error) {
	if left.IsNull() {
		return right, nil
	}
	both := slices.Concat(left.Elems(), right.Elems())
	return types.NewArray(both), new(size).add(both...)
}

// sifting keeps the different elements of one array that are, or are not, in another.
func sifting(shared bool) scalar {
	return binary(func(left, right []types.Value) []types.Value {
		others := setOf(right)
		return slices.DeleteFunc(setOf(left).values, func(v types.Value) bool { return others.index(v) >= 0 != shared })
	})
}

func joinElements(elems []types.Value, delimiter types.Value) (string, error) {
	texts := make([]types.Value, len(elems))
	for i, v := range elems {
		switch {
		case v.IsNull():
			texts[i] = types.NewString("null")
		case v.Kind() > types.String:
			return "", fmt.Errorf("elements of type %s cannot be joined", v.Kind())
		default:
			texts[i] = types.NewString(v.String())
		}
	}
	joined, err := join(texts, delimiter)
	return string(joined), err
}

func slice(elems []types.Value, from, to types.Value) types.Value {
	start, end := 0, len(elems)
	if !from.IsNull() {
		start = asInt(from) - 1
	}
	if !to.IsNull() {
		end = asInt(to)
	}
	if start < 0 || start > end || end > len(elems) {
		return null
	}
	return types.NewArray(elems[start:end])
}

func seriesByOne(call Call) scalar {
	return tryBinary(func(start, end int64) ([]types.Value, error) {
		if end < start {
			return series(call.Result, start, end, -1)
		}
		return series(call.Result, start, end, 1)
	})
}

func seriesByStep(call Call) scalar {
	return tryTernary(func(start, end, step int64) ([]types.Value, error) { return series(call.Result, start, end, step) })
}

func series(t types.Type, start, end, step int64) ([]types.Value, error) {
	if step == 0 || step > 0 && end < start || step < 0 && end > start {
		return nil, fmt.Errorf("a step of %d does not lead from %d to %d", step, start, end)
	}
	steps := uint64(max(start, end)-min(start, end)) / uint64(max(step, -step))
	if steps >= maxArrayLength {
		return nil, errArrayLimit
	}
	numbers := make([]types.Value, steps+1)
	for i := range numbers {
		numbers[i] = types.NewWhole(t.Elem.Kind, start+int64(i)*step)
	}
	return numbers, nil
}

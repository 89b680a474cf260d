package functions

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"ksqlworkbench/ksql/types"
)

// ordered lists the types whose values can be compared.
const ordered = "INT|BIGINT|DECIMAL|DOUBLE|VARCHAR|BYTES|TIME|DATE|TIMESTAMP"

var pickAggregates = family(Aggregate, "AGGREGATE",
	define("MIN", "The least value that is not NULL. It cannot aggregate a table.").
		takes("val1 "+ordered+" -> "+ordered, extreme(lesser)).returning(firstArgType).
		example("MIN(x) -- x: 3, NULL, 1", "1"),

	define("MAX", "The greatest value that is not NULL. It cannot aggregate a table.").
		takes("val1 "+ordered+" -> "+ordered, extreme(greater)).returning(firstArgType).
		example("MAX(x) -- x: 'pear', 'Quince'", "pear"),

	define("EARLIEST_BY_OFFSET", "The first value to arrive, or an array of the first N, whatever their timestamps. "+
		"NULLs are passed over unless ignoreNulls is false. It cannot aggregate a table.").
		takes("val1 T, const ignoreNulls BOOLEAN -> T", oneByArrival(keepFirst)).defaults(types.NewBoolean(true)).
		takes("val1 T, const earliestN INT, const ignoreNulls BOOLEAN -> ARRAY<T>", someByArrival(keepFirst)).
		defaults(types.NewBoolean(true)).
		example("EARLIEST_BY_OFFSET(x) -- x: NULL, 'a', 'b'", "a").
		example("EARLIEST_BY_OFFSET(x, 2, false) -- x: NULL, 'a', 'b'", "[NULL, a]"),

	define("LATEST_BY_OFFSET", "The last value to arrive, or an array of the last N, whatever their timestamps. "+
		"NULLs are passed over unless ignoreNulls is false. It cannot aggregate a table.").
		takes("val1 T, const ignoreNulls BOOLEAN -> T", oneByArrival(keepLast)).defaults(types.NewBoolean(true)).
		takes("val1 T, const latestN INT, const ignoreNulls BOOLEAN -> ARRAY<T>", someByArrival(keepLast)).
		defaults(types.NewBoolean(true)).
		example("LATEST_BY_OFFSET(x) -- x: 'a', 'b', NULL", "b").
		example("LATEST_BY_OFFSET(x, 2) -- x: 'a', 'b', 'c'", "[b, c]"),
)

// extreme's state is the value itself.
func extreme(pick func(a, b types.Value) types.Value) fold {
	return func(call Call) (Aggregator, error) {
		return Aggregator{Add: eachValue(pick), Merge: merging(pick), Result: identity, StateType: call.Result}, nil
	}
}

// lesser and greater prefer anything to NULL, and a to an equal b.
func lesser(a, b types.Value) types.Value {
	if a.IsNull() || !b.IsNull() && types.Compare(b, a) < 0 {
		return b
	}
	return a
}

func greater(a, b types.Value) types.Value {
	if a.IsNull() || !b.IsNull() && types.Compare(b, a) > 0 {
		return b
	}
	return a
}

// Values are numbered as they arrive, since the order of two sessions in time
// does not say which got its rows first. Counting on from the time at which the
// process started keeps the numbers rising across restarts.
var (
	firstArrival = time.Now().UnixNano()
	arrivals     atomic.Int64
)

// A keeper cuts a list down to n elements.
type keeper func(values []types.Value, n int) []types.Value

func keepFirst(values []types.Value, n int) []types.Value { return values[:min(n, len(values))] }

func keepLast(values []types.Value, n int) []types.Value { return values[max(0, len(values)-n):] }

func oneByArrival(keep keeper) fold {
	return func(call Call) (Aggregator, error) {
		a := byArrival(call, keep, 1)
		a.StateType = *a.StateType.Elem
		a.Result = func(state types.Value) types.Value {
			if len(state.Elems()) == 0 {
				return null
			}
			return arrivedValue(state.Elems()[0])
		}
		return a, nil
	}
}

func someByArrival(keep keeper) fold {
	return func(call Call) (Aggregator, error) {
		n, err := countToKeep(call.Args[1])
		return byArrival(call, keep, n), err
	}
}

func countToKeep(arg Arg) (int, error) {
	n := asInt(*arg.Literal)
	if n < 1 {
		return 0, fmt.Errorf("the number of values to keep must be 1 or more, not %s", arg.Literal)
	}
	return n, nil
}

// byArrival's state is an ARRAY of (arrival number, value), oldest first.
func byArrival(call Call, keep keeper, n int) Aggregator {
	ignoreNulls := call.Args[len(call.Args)-1].Literal.Bool()
	return Aggregator{
		Initial: types.NewArray(nil),
		Add: eachValue(func(state, v types.Value) types.Value {
			if ignoreNulls && v.IsNull() {
				return state
			}
			arrived := tuple(types.NewBigint(firstArrival+arrivals.Add(1)), v)
			return types.NewArray(keep(appended(state.Elems(), arrived), n))
		}),
		Merge: merging(func(a, b types.Value) types.Value {
			all := slices.Concat(a.Elems(), b.Elems())
			slices.SortFunc(all, func(x, y types.Value) int { return cmp.Compare(x.Fields()[0].Int(), y.Fields()[0].Int()) })
			return types.NewArray(keep(all, n))
		}),
		Result:    func(state types.Value) types.Value { return types.NewArray(mapped(state.Elems(), arrivedValue)) },
		StateType: types.ArrayOf(types.StructOf(field("SEQ", bigintType), field("VAL", call.Args[0].Type))),
	}
}

func arrivedValue(arrived types.Value) types.Value { return arrived.Fields()[1] }

// appended is append that leaves its argument's array alone.
func appended[T any](list []T, item T) []T {
	return append(append(make([]T, 0, len(list)+1), list...), item)
}

package functions

import (
	"fmt"
	"slices"
	"sort"

	"ksqlworkbench/ksql/types"
)

const topDoc = " NULLs are passed over. It cannot aggregate a table."

var topAggregates = family(Aggregate, "AGGREGATE",
	define("TOPK", "The k greatest values, the greatest first. With further columns before k, each is a struct with the "+
		"value in `sort_col` and those columns in `col0`, `col1` and so on."+topDoc).
		takes("val1 INT|BIGINT|DOUBLE|VARCHAR, val2 ANY..., const k INT -> ARRAY<S>", top(keepRepeats)).returning(topType).
		example("TOPK(x, 2) -- x: 3, 9, 9", "[9, 9]").
		example("TOPK(x, y, 1) -- x: 3, 9; y: 'low', 'high'", "[(9, high)]"),

	define("TOPKDISTINCT", "The k greatest different values, the greatest first."+topDoc).
		takes("val1 "+ordered+", const k INT -> ARRAY<"+ordered+">", top(dropRepeats)).returning(topType).
		example("TOPKDISTINCT(x, 2) -- x: 3, 9, 9", "[9, 3]"),
)

const (
	keepRepeats = false
	dropRepeats = true
)

func topType(call Call) types.Type {
	value, others := call.Args[0].Type, call.Args[1:len(call.Args)-1]
	if len(others) == 0 {
		return types.ArrayOf(value)
	}
	fields := []types.Field{field("sort_col", value)}
	for i, other := range others {
		fields = append(fields, field(fmt.Sprint("col", i), other.Type))
	}
	return types.ArrayOf(types.StructOf(fields...))
}

// top's state is the ARRAY itself.
func top(distinct bool) fold {
	return func(call Call) (Aggregator, error) {
		columns := len(call.Args) - 1
		k, err := countToKeep(call.Args[columns])
		enter := func(state, entry types.Value) types.Value {
			best := state.Elems()
			i := sort.Search(len(best), func(i int) bool { return types.Compare(rank(best[i]), rank(entry)) < 0 })
			if i >= k || distinct && i > 0 && types.Equal(best[i-1], entry) {
				return state
			}
			return types.NewArray(keepFirst(slices.Concat(best[:i], []types.Value{entry}, best[i:]), k))
		}
		return Aggregator{
			Initial: types.NewArray(nil),
			Add: func(state types.Value, args []types.Value) (types.Value, error) {
				switch {
				case args[0].IsNull():
					return state, nil
				case columns == 1:
					return enter(state, args[0]), nil
				default:
					return enter(state, tuple(slices.Clone(args[:columns])...)), nil
				}
			},
			Merge: merging(func(a, b types.Value) types.Value {
				for _, entry := range b.Elems() {
					a = enter(a, entry)
				}
				return a
			}),
			Result: identity, StateType: call.Result,
		}, err
	}
}

// rank returns the value by which an entry is sorted.
func rank(entry types.Value) types.Value {
	if entry.Kind() == types.Struct {
		return entry.Fields()[0]
	}
	return entry
}

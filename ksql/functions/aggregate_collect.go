package functions

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"ksqlworkbench/ksql/types"
)

const defaultCollectLimit = 1000

var collectAggregates = family(Aggregate, "AGGREGATE",
	define("COLLECT_LIST", "The values in order of arrival, NULLs included. Past 1,000, or the property "+
		"ksql.functions.collect_list.limit, further values are left out.").
		takes("val1 T -> ARRAY<T>", fold(collectList)).
		example("COLLECT_LIST(x) -- x: 'a', NULL, 'a'", "[a, NULL, a]"),

	define("COLLECT_SET", "The different values in order of arrival, NULL included. Past 1,000, or the property "+
		"ksql.functions.collect_set.limit, further values are left out. It cannot aggregate a table.").
		takes("val1 T -> ARRAY<T>", fold(collectSet)).
		example("COLLECT_SET(x) -- x: 'a', 'b', 'a'", "[a, b]"),
)

// collectList's state is the ARRAY itself.
func collectList(call Call) (Aggregator, error) {
	limit, err := collectLimit(call, "ksql.functions.collect_list.limit")
	a := collector(call.Result, func(list []types.Value, _ types.Value) bool { return len(list) < limit })
	a.Remove = eachValue(func(state, v types.Value) types.Value {
		list := state.Elems()
		for i, elem := range slices.Backward(list) {
			if types.Equal(elem, v) {
				return types.NewArray(slices.Concat(list[:i], list[i+1:]))
			}
		}
		return state
	})
	return a, err
}

// collectSet's state is the ARRAY itself.
func collectSet(call Call) (Aggregator, error) {
	limit, err := collectLimit(call, "ksql.functions.collect_set.limit")
	return collector(call.Result, func(set []types.Value, v types.Value) bool {
		return len(set) < limit && !contains(set, v)
	}), err
}

func collector(t types.Type, admits func(collected []types.Value, v types.Value) bool) Aggregator {
	return Aggregator{
		Initial: types.NewArray(nil),
		Add: eachValue(func(state, v types.Value) types.Value {
			if !admits(state.Elems(), v) {
				return state
			}
			return types.NewArray(appended(state.Elems(), v))
		}),
		Merge: merging(func(a, b types.Value) types.Value {
			all := slices.Clone(a.Elems())
			for _, v := range b.Elems() {
				if admits(all, v) {
					all = append(all, v)
				}
			}
			return types.NewArray(all)
		}),
		Result: identity, StateType: t,
	}
}

// collectLimit reads a property in which a negative number means no limit.
func collectLimit(call Call, property string) (int, error) {
	text, ok := call.Properties[property]
	if !ok {
		return defaultCollectLimit, nil
	}
	limit, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("the property %s must be a whole number, not %q", property, text)
	}
	if limit < 0 {
		return math.MaxInt, nil
	}
	return limit, nil
}

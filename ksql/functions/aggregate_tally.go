package functions

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// maxTallied bounds the different values that a tally counts.
const maxTallied = 1000

var tallyAggregates = family(Aggregate, "AGGREGATE",
	define("HISTOGRAM", "How often each value occurs. NULLs are passed over, as are new values once there are 1,000.").
		takes("val1 VARCHAR -> MAP<VARCHAR, BIGINT>", fold(histogram)).
		example("HISTOGRAM(x) -- x: 'a', 'b', 'a'", "{a=2, b=1}"),

	define("ATTR", "The value that every row of the group has, or NULL if they differ. NULL counts as a value. "+
		"Over a table, it keeps track of 1,000 different values.").
		takes("val1 T -> T", fold(attribute)).
		example("ATTR(x) -- x: 'a', 'a'", "a").
		example("ATTR(x) -- x: 'a', 'b'", "NULL"),
)

// histogram's state is the MAP itself.
func histogram(call Call) (Aggregator, error) {
	by := func(n int64) step {
		return eachNotNull(func(state, v types.Value) types.Value { return tally(state, v, n) })
	}
	return Aggregator{
		Initial: types.NewMap(nil), Add: by(1), Remove: by(-1), Merge: merging(plusTally),
		Result: identity, StateType: call.Result,
	}, nil
}

// attribute's state is (a MAP from value to count, rows). The rows include
// those whose values the MAP had no room for.
func attribute(call Call) (Aggregator, error) {
	by := func(n int64) step {
		return eachValue(func(state, v types.Value) types.Value {
			return tuple(tally(state.Fields()[0], v, n), types.NewBigint(state.Fields()[1].Int()+n))
		})
	}
	return Aggregator{
		Initial: tuple(types.NewMap(nil), types.NewBigint(0)), Add: by(1), Remove: by(-1),
		Merge: merging(func(a, b types.Value) types.Value {
			return tuple(plusTally(a.Fields()[0], b.Fields()[0]), plus(a.Fields()[1], b.Fields()[1]))
		}),
		Result: func(state types.Value) types.Value {
			if counts := state.Fields()[0].Entries(); len(counts) == 1 && types.Equal(counts[0].Value, state.Fields()[1]) {
				return counts[0].Key
			}
			return null
		},
		StateType: types.ArrayOf(types.StructOf(field("VALUE", call.Result), field("COUNT", types.Of(types.Integer)))),
	}, nil
}

// tally adds n to a value's count in a MAP, which holds only positive counts.
func tally(counts, v types.Value, n int64) types.Value {
	entries := counts.Entries()
	i := slices.IndexFunc(entries, func(e types.Entry) bool { return types.Equal(e.Key, v) })
	switch {
	case i < 0 && (n < 0 || len(entries) >= maxTallied):
		return counts
	case i < 0:
		return types.NewMap(appended(entries, types.Entry{Key: v, Value: types.NewBigint(n)}))
	case entries[i].Value.Int()+n <= 0:
		return types.NewMap(slices.Concat(entries[:i], entries[i+1:]))
	default:
		entries = slices.Clone(entries)
		entries[i].Value = types.NewBigint(entries[i].Value.Int() + n)
		return types.NewMap(entries)
	}
}

func plusTally(a, b types.Value) types.Value {
	for _, e := range b.Entries() {
		a = tally(a, e.Key, e.Value.Int())
	}
	return a
}

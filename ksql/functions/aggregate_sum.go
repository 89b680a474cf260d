package functions

import (
	"fmt"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

var sumAggregates = family(Aggregate, "AGGREGATE",
	define("COUNT", "The number of rows in which the argument is not NULL. COUNT(*) counts every row.").
		takes("val1 T -> BIGINT", fold(count)).
		example("COUNT(x) -- x: 'a', NULL, 'a'", "2"),

	define("SUM", "The sum, in the argument's own type: an INT wraps around, and a DECIMAL gains no digits, so CAST "+
		"to a wider type first. NULLs are passed over, and the sum of none is 0.").
		takes("val1 INT|BIGINT|DECIMAL|DOUBLE -> INT|BIGINT|DECIMAL|DOUBLE", fold(sum)).returning(firstArgType).
		example("SUM(x) -- x: 1, 2, NULL", "3").
		example("SUM(x) -- x: 2147483647, 1", "-2147483648"),

	define("SUM_LIST", "The sum of the elements of every row's array. NULLs are passed over.").
		takes("val1 ARRAY<INT|BIGINT|DOUBLE> -> INT|BIGINT|DOUBLE", fold(sumList)).
		example("SUM_LIST(x) -- x: ARRAY[1, 2], ARRAY[3]", "6"),

	define("AVG", "The mean. NULLs are passed over, and the mean of none is 0.0. CAST a DECIMAL to DOUBLE first.").
		takes("val1 INT|BIGINT|DOUBLE -> DOUBLE", fold(average)).
		example("AVG(x) -- x: 1, 2, NULL", "1.5"),
)

// count's state is the BIGINT itself.
func count(Call) (Aggregator, error) {
	by := func(n int64) step {
		return eachNotNull(func(state, _ types.Value) types.Value { return types.NewBigint(state.Int() + n) })
	}
	return Aggregator{
		Initial: types.NewBigint(0), Add: by(1), Remove: by(-1), Merge: merging(plus),
		Result: identity, StateType: bigintType,
	}, nil
}

// sum's state is the sum itself.
func sum(call Call) (Aggregator, error) {
	if call.Result.Kind == types.Decimal {
		return decimalSum(call.Result), nil
	}
	return Aggregator{
		Initial: zeroOf(call.Result.Kind), Add: eachNotNull(plus), Remove: eachNotNull(minus), Merge: merging(plus),
		Result: identity, StateType: call.Result,
	}, nil
}

func decimalSum(t types.Type) Aggregator {
	type operation func(result, a, b *apd.Decimal) (apd.Condition, error)
	apply := func(op operation, a, b types.Value) (types.Value, error) {
		if b.IsNull() {
			return a, nil
		}
		total := new(apd.Decimal)
		_, err := op(total, a.Decimal(), b.Decimal())
		if err == nil {
			total, err = types.FitDecimal(total, t)
		}
		if err != nil {
			return a, fmt.Errorf("SUM overflows, so CAST its argument to a wider DECIMAL: %w", err)
		}
		return types.NewDecimal(total), nil
	}
	by := func(op operation) step {
		return func(state types.Value, args []types.Value) (types.Value, error) { return apply(op, state, args[0]) }
	}
	return Aggregator{
		Initial: types.NewDecimal(apd.New(0, int32(-t.Scale))),
		Add:     by(apd.BaseContext.Add),
		Remove:  by(apd.BaseContext.Sub),
		Merge:   func(a, b types.Value) (types.Value, error) { return apply(apd.BaseContext.Add, a, b) },
		Result:  identity, StateType: t,
	}
}

// sumList's state is the sum itself.
func sumList(call Call) (Aggregator, error) {
	zero := zeroOf(call.Result.Kind)
	by := func(op func(a, b types.Value) types.Value) step {
		return eachValue(func(state, list types.Value) types.Value {
			total := zero
			for _, v := range list.Elems() {
				total = plus(total, v)
			}
			return op(state, total)
		})
	}
	return Aggregator{
		Initial: zero, Add: by(plus), Remove: by(minus), Merge: merging(plus),
		Result: identity, StateType: call.Result,
	}, nil
}

// average's state is (sum, count). The sum of whole numbers is a BIGINT.
func average(call Call) (Aggregator, error) {
	sumKind := max(call.Args[0].Type.Kind, types.Bigint)
	by := func(op func(a, b types.Value) types.Value) step {
		return eachNotNull(func(state, v types.Value) types.Value {
			return tuple(op(state.Fields()[0], v), op(state.Fields()[1], types.NewBigint(1)))
		})
	}
	return Aggregator{
		Initial: tuple(zeroOf(sumKind), types.NewBigint(0)),
		Add:     by(plus), Remove: by(minus), Merge: merging(plusFields),
		Result: func(state types.Value) types.Value {
			total, n := asFloat(state.Fields()[0]), asFloat(state.Fields()[1])
			if n == 0 {
				return types.NewDouble(0)
			}
			return types.NewDouble(total / n)
		},
		StateType: types.StructOf(field("SUM", types.Of(sumKind)), field("COUNT", bigintType)),
	}, nil
}

func zeroOf(kind types.Kind) types.Value {
	if kind == types.Double {
		return types.NewDouble(0)
	}
	return types.NewWhole(kind, 0)
}

// plus adds in the kind of a, which is not DECIMAL. A NULL b counts as zero.
func plus(a, b types.Value) types.Value {
	if a.Kind() == types.Double {
		return types.NewDouble(a.Float() + b.Float())
	}
	return types.NewWhole(a.Kind(), a.Int()+b.Int())
}

func minus(a, b types.Value) types.Value {
	if a.Kind() == types.Double {
		return types.NewDouble(a.Float() - b.Float())
	}
	return types.NewWhole(a.Kind(), a.Int()-b.Int())
}

func plusFields(a, b types.Value) types.Value {
	sums := make([]types.Value, len(a.Fields()))
	for i := range sums {
		sums[i] = plus(a.Fields()[i], b.Fields()[i])
	}
	return types.NewStruct(sums)
}

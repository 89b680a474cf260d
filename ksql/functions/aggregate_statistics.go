package functions

import (
	"math"

	"ksqlworkbench/ksql/types"
)

const spreadDoc = " NULLs are passed over, and for fewer than two values it is 0.0."

var statisticAggregates = family(Aggregate, "AGGREGATE",
	define("STDDEV_SAMPLE", "The standard deviation of a sample."+spreadDoc).
		takes("val1 INT|BIGINT|DOUBLE -> DOUBLE", spread(math.Sqrt)).
		example("STDDEV_SAMPLE(x) -- x: 1, 4, 7", "3.0"),

	define("STDDEV_SAMP", "The variance of a sample: despite the name, the square of STDDEV_SAMPLE."+spreadDoc).
		takes("val1 INT|BIGINT|DOUBLE -> DOUBLE", spread(func(variance float64) float64 { return variance })).
		example("STDDEV_SAMP(x) -- x: 1, 4, 7", "9.0"),

	define("CORRELATION", "Pearson's coefficient of correlation, from -1 to 1. Rows with a NULL are passed over. It is NaN "+
		"until both columns vary.").
		takes("val1 INT|BIGINT|DOUBLE, val2 INT|BIGINT|DOUBLE -> DOUBLE", fold(correlation)).
		example("CORRELATION(x, y) -- x: 1, 2, 3; y: 6, 4, 2", "-1.0"),
)

// Products are converted to float64 here so that no processor fuses them with
// a sum, which would change the last digit.

// moments is a state of (sum, count, sum of squared distances from the mean).
type moments struct{ sum, count, squares float64 }

func momentsOf(state types.Value) moments {
	f := state.Fields()
	return moments{f[0].Float(), f[1].Float(), f[2].Float()}
}

func (m moments) value() types.Value { return doubles(m.sum, m.count, m.squares) }

// share is what x, which is among the values, adds to the squares of the others.
func (m moments) share(x float64) float64 {
	if m.count < 2 {
		return 0
	}
	distance := float64(x*m.count) - m.sum
	return distance * distance / (m.count * (m.count - 1))
}

func (m moments) with(x float64) moments {
	m.sum, m.count = m.sum+x, m.count+1
	m.squares += m.share(x)
	return m
}

func (m moments) without(x float64) moments {
	if m.count <= 2 { // One value has no spread, whatever rounding has left.
		return moments{sum: (m.sum - x) * (m.count - 1), count: m.count - 1}
	}
	return moments{m.sum - x, m.count - 1, max(m.squares-m.share(x), 0)}
}

func (m moments) merged(o moments) moments {
	both := moments{m.sum + o.sum, m.count + o.count, m.squares + o.squares}
	if m.count > 0 && o.count > 0 {
		distance := m.sum/m.count - o.sum/o.count
		both.squares += distance * distance * m.count * o.count / both.count
	}
	return both
}

func spread(fromVariance func(float64) float64) fold {
	by := func(change func(moments, float64) moments) step {
		return eachNotNull(func(state, v types.Value) types.Value { return change(momentsOf(state), asFloat(v)).value() })
	}
	return func(call Call) (Aggregator, error) {
		return Aggregator{
			Initial: moments{}.value(), Add: by(moments.with), Remove: by(moments.without),
			Merge: merging(func(a, b types.Value) types.Value { return momentsOf(a).merged(momentsOf(b)).value() }),
			Result: func(state types.Value) types.Value {
				if m := momentsOf(state); m.count > 1 {
					return types.NewDouble(fromVariance(m.squares / (m.count - 1)))
				}
				return types.NewDouble(0)
			},
			StateType: types.StructOf(field("SUM", call.Args[0].Type), field("COUNT", bigintType), field("M2", doubleType)),
		}, nil
	}
}

// correlation's state is the sums of (x, y, x², y², xy, 1).
func correlation(Call) (Aggregator, error) {
	by := func(sign float64) step {
		return func(state types.Value, args []types.Value) (types.Value, error) {
			if args[0].IsNull() || args[1].IsNull() {
				return state, nil
			}
			x, y := asFloat(args[0]), asFloat(args[1])
			return plusFields(state, doubles(sign*x, sign*y, sign*x*x, sign*y*y, sign*x*y, sign)), nil
		}
	}
	sums := mapped([]string{"X", "Y", "XX", "YY", "XY", "COUNT"}, func(name string) types.Field { return field(name, doubleType) })
	return Aggregator{
		Initial: doubles(0, 0, 0, 0, 0, 0), Add: by(1), Remove: by(-1), Merge: merging(plusFields),
		Result: func(state types.Value) types.Value {
			f := mapped(state.Fields(), types.Value.Float)
			x, y, xx, yy, xy, n := f[0], f[1], f[2], f[3], f[4], f[5]
			together := func(a, b, ab float64) float64 { return float64(n*ab) - float64(a*b) }
			return types.NewDouble(together(x, y, xy) / math.Sqrt(together(x, x, xx)*together(y, y, yy)))
		},
		StateType: types.StructOf(sums...),
	}, nil
}

func doubles(numbers ...float64) types.Value {
	return types.NewStruct(mapped(numbers, types.NewDouble))
}

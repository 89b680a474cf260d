package functions

import (
	"math"
	"math/rand/v2"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/functions/internal/javamath"
	"ksqlworkbench/ksql/types"
)

const (
	mathCategory = "MATHEMATICAL"
	// ofNumber is the signature of most of the functions here.
	ofNumber   = "value INT|BIGINT|DOUBLE -> DOUBLE"
	extremeDoc = " NULLs are passed over. An INT beside a BIGINT or a DECIMAL is refused as ambiguous, so CAST them to one type."
)

var mathFunctions = family(Scalar, mathCategory,
	define("ABS", "A number without its sign. The least INT and the least BIGINT have no opposite, and stay negative.").
		takes("val INT|BIGINT -> INT|BIGINT", unary(func(n int64) int64 { return max(n, -n) })).
		takes("val DECIMAL -> DECIMAL", unary(func(d *apd.Decimal) *apd.Decimal { return new(apd.Decimal).Abs(d) })).
		returning(firstArgType).
		takes("val DOUBLE -> DOUBLE", unary(math.Abs)).
		example("ABS(-1.50)", "1.50"),

	define("SIGN", "-1 for a negative number, 1 for a positive one, and otherwise 0.").
		takes("value INT|BIGINT|DOUBLE -> INT", unary(sign)).
		example("SIGN(-7)", "-1"),

	define("GREATEST", "The greatest of its arguments."+extremeDoc).
		takes("val "+ordered+", vals "+ordered+"... -> "+ordered, choosing(greater)).returning(widestArgType).
		example("GREATEST(3, NULL, 7)", "7"),

	define("LEAST", "The least of its arguments."+extremeDoc).
		takes("val "+ordered+", vals "+ordered+"... -> "+ordered, choosing(lesser)).returning(widestArgType).
		example("LEAST('apple', 'Pear')", "Pear"),

	define("RANDOM", "A random number that is at least 0 and less than 1.").
		takes("-> DOUBLE", nullary(rand.Float64)).
		example("FLOOR(RANDOM())", "0.0"),

	define("SQRT", "The square root. That of a negative number is NaN.").
		takes(ofNumber, unary(math.Sqrt)).
		example("SQRT(6.25)", "2.5"),

	define("CBRT", "The cube root.").
		takes(ofNumber, unary(math.Cbrt)).
		example("CBRT(-27)", "-3.0"),

	define("EXP", "e to the power of a number.").
		takes("exponent INT|BIGINT|DOUBLE -> DOUBLE", unary(javamath.Exp)).
		example("EXP(1)", "2.718281828459045"),

	define("POWER", "One number to the power of another.").
		takes("base INT|BIGINT|DOUBLE, exponent INT|BIGINT|DOUBLE -> DOUBLE", binary(javamath.Pow)).
		example("POWER(2, 10)", "1024.0"),

	define("LN", "The natural logarithm. That of 0 is -Infinity, and that of a negative number NaN.").
		takes(ofNumber, unary(javamath.Log)).
		example("LN(2)", "0.6931471805599453"),

	define("LOG", "The logarithm to a base, which comes first. With no base it is the natural logarithm, not that to base 10.").
		takes(ofNumber, unary(javamath.Log)).
		takes("base INT|BIGINT|DOUBLE, "+ofNumber, binary(logarithm)).
		example("LOG(2, 1024)", "10.0").
		example("LOG(10)", "2.302585092994046"),
)

func sign(x float64) int {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	default:
		return 0
	}
}

func choosing(pick func(a, b types.Value) types.Value) scalar {
	return raw(func(args []types.Value) (types.Value, error) { return choose(args, pick), nil })
}

func choose(values []types.Value, pick func(a, b types.Value) types.Value) (chosen types.Value) {
	for _, v := range values {
		chosen = pick(chosen, v)
	}
	return chosen
}

// widestArgType gives a DECIMAL result room for any of the arguments.
func widestArgType(call Call) types.Type {
	if call.Result.Kind != types.Decimal {
		return call.Result
	}
	var whole, scale int
	for _, arg := range call.Args {
		whole, scale = max(whole, arg.Type.Precision-arg.Type.Scale), max(scale, arg.Type.Scale)
	}
	return types.DecimalOf(whole+scale, scale)
}

func logarithm(base, x float64) float64 {
	if base <= 0 || base == 1 {
		return math.NaN()
	}
	return javamath.Log(x) / javamath.Log(base)
}

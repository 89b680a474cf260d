package functions

import (
	"math"

	"ksqlworkbench/ksql/functions/internal/javamath"
)

var angleFunctions = family(Scalar, mathCategory,
	define("PI", "The number π.").
		takes("-> DOUBLE", nullary(func() float64 { return math.Pi })).
		example("PI()", "3.141592653589793"),

	define("DEGREES", "An angle in radians, turned into degrees.").
		takes(ofNumber, unary(degrees)).
		example("DEGREES(PI())", "180.0"),

	define("RADIANS", "An angle in degrees, turned into radians.").
		takes(ofNumber, unary(radians)).
		example("RADIANS(90)", "1.5707963267948966"),

	define("SIN", "The sine of an angle in radians.").
		takes(ofNumber, unary(javamath.Sin)).
		example("SIN(PI() / 2)", "1.0"),

	define("COS", "The cosine of an angle in radians.").
		takes(ofNumber, unary(javamath.Cos)).
		example("COS(PI())", "-1.0"),

	define("TAN", "The tangent of an angle in radians.").
		takes(ofNumber, unary(javamath.Tan)).
		example("TAN(1)", "1.5574077246549023"),

	define("COT", "The cotangent of an angle in radians.").
		takes(ofNumber, unary(func(x float64) float64 { return 1 / javamath.Tan(x) })).
		example("COT(0)", "Infinity"),

	define("ASIN", "The angle in radians that has a sine. Outside -1 to 1 it is NaN.").
		takes(ofNumber, unary(javamath.Asin)).
		example("ASIN(1)", "1.5707963267948966"),

	define("ACOS", "The angle in radians that has a cosine. Outside -1 to 1 it is NaN.").
		takes(ofNumber, unary(javamath.Acos)).
		example("ACOS(-1)", "3.141592653589793"),

	define("ATAN", "The angle in radians that has a tangent.").
		takes(ofNumber, unary(javamath.Atan)).
		example("ATAN(1)", "0.7853981633974483"),

	define("ATAN2", "The angle in radians, from -π to π, of the point (x, y). Note that y comes first.").
		takes("y INT|BIGINT|DOUBLE, x INT|BIGINT|DOUBLE -> DOUBLE", binary(javamath.Atan2)).
		example("DEGREES(ATAN2(1, -1))", "135.0"),

	define("SINH", "The hyperbolic sine.").
		takes(ofNumber, unary(javamath.Sinh)).
		example("SINH(1)", "1.1752011936438014"),

	define("COSH", "The hyperbolic cosine.").
		takes(ofNumber, unary(javamath.Cosh)).
		example("COSH(0)", "1.0"),

	define("TANH", "The hyperbolic tangent.").
		takes(ofNumber, unary(javamath.Tanh)).
		example("TANH(1)", "0.7615941559557649"),
)

func degrees(x float64) float64 { return x * (180 / math.Pi) }

func radians(x float64) float64 { return x * (math.Pi / 180) }

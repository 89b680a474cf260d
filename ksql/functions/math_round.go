package functions

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

const placesDoc = " Negative places count to the left of the point. With no places a DOUBLE becomes a BIGINT and a DECIMAL " +
	"loses its scale; with them the type stays as it is."

var roundingFunctions = family(Scalar, mathCategory,
	toWhole(define("CEIL", "The least whole number that is not below a number, in the number's own type."), math.Ceil, always(apd.RoundCeiling)).
		example("CEIL(-1.50)", "-1.00"),

	toWhole(define("FLOOR", "The greatest whole number that is not above a number, in the number's own type."), math.Floor, always(apd.RoundFloor)).
		example("FLOOR(-1.50)", "-2.00"),

	toPlaces(define("ROUND", "The nearest number with some decimal places. A half goes up, so -2.5 becomes -2."+placesDoc), nearestWhole, halfToCeiling).
		example("ROUND(-2.5)", "-2").
		example("ROUND(3.14159, 2)", "3.14000").
		example("ROUND(CAST(1250 AS DOUBLE), -2)", "1300.0"),

	toPlaces(define("TRUNC", "A number without the digits after some decimal places."+placesDoc), math.Trunc, always(apd.RoundDown)).
		example("TRUNC(-2.9)", "-2").
		example("TRUNC(CAST(2.679 AS DOUBLE), 2)", "2.67"),
)

func toWhole(d *declaration, double func(float64) float64, r rounding) *declaration {
	return d.
		takes("val INT|BIGINT -> INT|BIGINT", unary(identity)).
		takes("val DECIMAL -> DECIMAL", tryUnary(func(d *apd.Decimal) (*apd.Decimal, error) { return r.keepingScale(d, 0) })).
		returning(firstArgType).
		takes("val DOUBLE -> DOUBLE", unary(double))
}

func toPlaces(d *declaration, double func(float64) float64, r rounding) *declaration {
	return d.
		takes("val INT|BIGINT -> BIGINT", unary(types.NewBigint)).
		takes("val DECIMAL -> DECIMAL", tryUnary(r.whole)).returning(wholeDigitsType).
		takes("val DOUBLE -> BIGINT", unary(func(x float64) int64 { return toInt64(double(x)) })).
		takes("val DECIMAL, decimalPlaces INT -> DECIMAL", tryBinary(r.keepingScale)).returning(firstArgType).
		takes("val DOUBLE, decimalPlaces INT -> DOUBLE", tryBinary(r.double))
}

func wholeDigitsType(call Call) types.Type {
	t := call.Args[0].Type
	return types.DecimalOf(max(t.Precision-t.Scale, 1), 0)
}

func nearestWhole(x float64) float64 {
	below := math.Floor(x)
	if x-below >= 0.5 {
		return below + 1
	}
	return below
}

// A rounding picks the mode for a number.
type rounding func(*apd.Decimal) apd.Rounder

func always(mode apd.Rounder) rounding { return func(*apd.Decimal) apd.Rounder { return mode } }

func halfToCeiling(d *apd.Decimal) apd.Rounder {
	if d.Negative {
		return apd.RoundHalfDown
	}
	return apd.RoundHalfUp
}

func (r rounding) whole(d *apd.Decimal) (*apd.Decimal, error) { return types.RoundDecimal(d, 0, r(d)) }

func (r rounding) keepingScale(d *apd.Decimal, places int) (*apd.Decimal, error) {
	scale := int(-d.Exponent)
	if places >= scale {
		return d, nil
	}
	// Any place beyond the one before the first digit gives the same result.
	rounded, err := types.RoundDecimal(d, max(places, min(scale-int(d.NumDigits())-1, 0)), r(d))
	if err != nil {
		return nil, err
	}
	return types.RoundDecimal(rounded, scale, apd.RoundDown)
}

// double rounds the digits that are printed, so 1.005 goes up although the
// number behind it is a little less.
func (r rounding) double(x float64, places int) (float64, error) {
	d, err := types.ParseDecimal(types.FormatDouble(x))
	if err == nil {
		d, err = r.keepingScale(d, places)
	}
	if err != nil {
		return 0, err
	}
	rounded, _ := d.Float64() // Out of range gives an infinity, as in Java.
	return rounded, nil
}

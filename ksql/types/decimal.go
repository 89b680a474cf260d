package types

import (
	"fmt"

	"github.com/cockroachdb/apd/v3"
)

// ParseDecimal reads a finite number, with or without an exponent, and keeps
// its scale.
func ParseDecimal(text string) (*apd.Decimal, error) {
	d, _, err := apd.NewFromString(text)
	if err != nil || d.Form != apd.Finite {
		return nil, fmt.Errorf("%q is not a number", text)
	}
	return withoutNegativeZero(d), nil
}

// FormatDecimal spells a decimal with all its digits and no exponent.
func FormatDecimal(d *apd.Decimal) string { return d.Text('f') }

// DecimalTypeOf returns the narrowest DECIMAL that holds d as it is written.
// A leading zero counts as a digit: 0.5 is a DECIMAL(2, 1).
func DecimalTypeOf(d *apd.Decimal) Type {
	scale := max(0, int(-d.Exponent))
	whole := max(1, wholeDigits(d))
	return DecimalOf(whole+scale, scale)
}

// RoundDecimal returns d with a scale, rounding by mode.
func RoundDecimal(d *apd.Decimal, scale int, mode apd.Rounder) (*apd.Decimal, error) {
	if int(-d.Exponent) == scale {
		return d, nil
	}
	rounded := new(apd.Decimal).Set(d)
	if !d.IsZero() && wholeDigits(d) < -scale {
		// apd turns a number this far below the last place into zero, whatever the mode.
		rounded.Coeff.SetInt64(1)
		rounded.Exponent = int32(-scale - 1)
	}
	ctx := apd.BaseContext.WithPrecision(uint32(max(wholeDigits(d), 0) + max(scale, 0) + 1))
	ctx.Rounding = mode
	if _, err := ctx.Quantize(rounded, rounded, int32(-scale)); err != nil {
		return nil, fmt.Errorf("round %s: %w", d, err)
	}
	return withoutNegativeZero(rounded), nil
}

// FitDecimal rounds d half-up to the scale of t. It fails if the result has
// more digits than t holds.
func FitDecimal(d *apd.Decimal, t Type) (*apd.Decimal, error) {
	if fitsWholeDigits(d, t) {
		rounded, err := RoundDecimal(d, t.Scale, apd.RoundHalfUp)
		if err != nil || fitsWholeDigits(rounded, t) {
			return rounded, err
		}
	}
	return nil, fmt.Errorf("%s does not fit %s", d, t)
}

func fitsWholeDigits(d *apd.Decimal, t Type) bool {
	return d.IsZero() || wholeDigits(d) <= t.Precision-t.Scale
}

// wholeDigits counts the digits before the point. It is negative for 0.01.
func wholeDigits(d *apd.Decimal) int { return int(d.NumDigits()) + int(d.Exponent) }

// withoutNegativeZero clears the sign of a zero, which Java's decimals lack.
func withoutNegativeZero(d *apd.Decimal) *apd.Decimal {
	d.Negative = d.Negative && !d.IsZero()
	return d
}

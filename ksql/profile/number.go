package profile

import (
	"regexp"
	"strconv"

	"ksqlworkbench/ksql/types"
)

var (
	// An exponent needs a point before it, because 12E3 is more often a code.
	plainNumber  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][-+]?\d+)?)?$`)
	paddedNumber = regexp.MustCompile(`^-?0\d+(\.\d+)?$`)
)

// A DECIMAL has at least this many digits before and after the point, and some
// to spare over the longest number seen.
const (
	leastWhole   = 20
	leastScale   = 18
	spareDigits  = 6
	maxPrecision = 100
)

// digits is what some numbers ask of a type.
type digits struct {
	whole, scale int
	fraction     bool // one is written with a point or an exponent
	overBigint   bool
	overDouble   bool // one would not come back from a DOUBLE as the same number
}

func digitsOf(text string) digits {
	exact, err := types.ParseDecimal(text[:min(len(text), 2*maxPrecision)])
	if err != nil || len(text) > 2*maxPrecision {
		return digits{whole: maxPrecision, overBigint: true, overDouble: true}
	}
	narrowest := types.DecimalTypeOf(exact)
	_, notBigint := strconv.ParseInt(text, 10, 64)
	double, _ := strconv.ParseFloat(text, 64)
	back, notFinite := types.ParseDecimal(strconv.FormatFloat(double, 'e', -1, 64))
	return digits{
		whole:      narrowest.Precision - narrowest.Scale,
		scale:      narrowest.Scale,
		fraction:   exact.Exponent != 0,
		overBigint: notBigint != nil,
		overDouble: notFinite != nil || back.Cmp(exact) != 0,
	}
}

func (d *digits) merge(other digits) {
	d.whole, d.scale = max(d.whole, other.whole), max(d.scale, other.scale)
	d.fraction = d.fraction || other.fraction
	d.overBigint = d.overBigint || other.overBigint
	d.overDouble = d.overDouble || other.overDouble
}

func (d digits) sqlType() types.Type {
	whole, scale := max(leastWhole, d.whole+spareDigits), max(leastScale, d.scale+spareDigits)
	if !d.fraction {
		whole, scale = max(leastWhole+leastScale, whole), 0
	}
	switch {
	case !d.overBigint:
		return types.Of(types.Bigint)
	case d.fraction && !d.overDouble:
		return types.Of(types.Double)
	case whole+scale <= maxPrecision:
		return types.DecimalOf(whole+scale, scale)
	default:
		return types.Of(types.String)
	}
}

func (d digits) note() string {
	switch kind := d.sqlType().Kind; {
	case kind == types.String:
		return "Kept as text: some numbers are too long for any other type"
	case kind != types.Decimal:
		return ""
	case d.fraction:
		return "A DOUBLE would lose digits"
	default:
		return "Some are too large for a BIGINT"
	}
}

package spelling

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/cockroachdb/apd/v3"
	"golang.org/x/text/width"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/types"
)

// A number has a reading for each mark, spelled as in JSON. One is empty if the text does not allow that mark.
type number struct {
	point, comma string
	currency     string
}

func (n number) ok() bool { return n.point != "" || n.comma != "" }

func (n number) with(mark Mark) string {
	if mark == Comma {
		return n.comma
	}
	return n.point
}

func readNumber(text string) number {
	if n, ok := readPlain(text); ok {
		return n
	}
	digits, sign, currency := undress(text)
	n := number{point: withPoint.read(digits), comma: withComma.read(digits), currency: currency}
	for _, reading := range []*string{&n.point, &n.comma} {
		if *reading != "" {
			*reading = sign + *reading
		}
	}
	return n
}

// readPlain is the quick way for what most files hold: -12 and 12.5, but not 1.234.
func readPlain(text string) (number, bool) {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	switch {
	case !isDigits(whole) || len(whole) > 1 && whole[0] == '0':
		return number{}, false
	case !pointed:
		return number{point: text, comma: text}, true
	default:
		return number{point: text}, isDigits(fraction) && (len(fraction) != 3 || len(whole) > 3 || whole == "0")
	}
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

var plainSigns = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// undress takes off a currency's symbol, and a sign: -5, 5- or (5).
func undress(text string) (digits, sign, currency string) {
	digits = plainSigns.Replace(width.Fold.String(text))
	trim := func() {
		digits = strings.TrimFunc(digits, func(r rune) bool {
			if currency == "" && unicode.Is(unicode.Sc, r) {
				currency = string(r)
				return true
			}
			return r == ' '
		})
	}
	switch trim(); {
	case strings.HasPrefix(digits, "(") && strings.HasSuffix(digits, ")"):
		digits, sign = digits[1:len(digits)-1], "-"
	case strings.HasPrefix(digits, "-"):
		digits, sign = digits[1:], "-"
	case strings.HasSuffix(digits, "-"):
		digits, sign = digits[:len(digits)-1], "-"
	default:
		digits = strings.TrimPrefix(digits, "+")
	}
	trim()
	return digits, sign, currency
}

// A notation matches a whole part, a fraction and an exponent.
type notation struct{ *regexp.Regexp }

var (
	withPoint = notation{regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?([eE][-+]?\d{1,4})?$`)}
	withComma = notation{regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?([eE][-+]?\d{1,4})?$`)}
	ungrouped = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

func (n notation) read(digits string) string {
	parts := n.FindStringSubmatch(digits)
	if parts == nil || parts[1]+parts[2] == "" {
		return ""
	}
	whole := cmp.Or(strings.TrimLeft(ungrouped.Replace(parts[1]), "0"), "0")
	return strings.TrimSuffix(whole+"."+parts[2], ".") + parts[3]
}

// plainNumber spells a number as JSON does.
func (c *Conventions) plainNumber(text string) (string, error) {
	n := readNumber(text)
	switch {
	case !n.ok():
		return "", fault.New("%s is not a number", fault.Quote(text))
	case c.Decimal != "" && n.with(c.Decimal) == "":
		return "", fault.New("%s is not a number with a decimal %s, which this column is read with", fault.Quote(text), c.Decimal)
	case c.Decimal != "":
		return n.with(c.Decimal), nil
	case n.point == "" || n.comma == "" || n.point == n.comma:
		return cmp.Or(n.point, n.comma), nil
	}
	return "", fault.New("%s is ambiguous: it is %s with a decimal point, and %s with a decimal comma", fault.Quote(text), n.point, n.comma).
		Or("decimal", string(Point), "Decimal point").Or("decimal", string(Comma), "Decimal comma")
}

func (c *Conventions) parseNumber(text string, t types.Type) (types.Value, error) {
	plain, err := c.plainNumber(text)
	if err != nil {
		return types.Value{}, err
	}
	if (t.Kind == types.Integer || t.Kind == types.Bigint) && isShortened(plain) {
		return types.Value{}, fault.New("%s has lost its last digits, as long numbers do in a spreadsheet: format the column as text there", fault.Quote(text))
	}
	return fitNumber(plain, t)
}

// isShortened knows 1.23457E+15, which is how a spreadsheet saves a number of twelve digits or more.
func isShortened(plain string) bool {
	digits, exponent, ok := strings.Cut(plain, "E+")
	if !ok {
		return false
	}
	_, fraction, _ := strings.Cut(digits, ".")
	places, _ := strconv.Atoi(exponent)
	return places >= 11 && len(fraction) < places
}

// fitNumber rounds nothing but a DOUBLE.
func fitNumber(plain string, t types.Type) (types.Value, error) {
	switch t.Kind {
	case types.Double:
		f, err := strconv.ParseFloat(plain, 64)
		if err != nil {
			return types.Value{}, tooLarge(plain, t)
		}
		return types.NewDouble(f), nil
	case types.Decimal:
		d, err := exactly(plain, t.Precision, t.Scale, t)
		if err != nil {
			return types.Value{}, err
		}
		return types.NewDecimal(d), nil
	}
	n, err := strconv.ParseInt(plain, 10, 64)
	if err != nil {
		var d *apd.Decimal
		if d, err = exactly(plain, 19, 0, t); err != nil {
			return types.Value{}, err
		}
		n, err = d.Int64()
	}
	if err != nil || t.Kind == types.Integer && (n < math.MinInt32 || n > math.MaxInt32) {
		return types.Value{}, tooLarge(plain, t)
	}
	return types.NewWhole(t.Kind, n), nil
}

func exactly(plain string, precision, scale int, t types.Type) (*apd.Decimal, error) {
	const longest = 2000 // Reading takes time by the square of the length.
	if len(plain) > longest {
		return nil, tooLarge(plain, t)
	}
	d, err := types.ParseDecimal(plain)
	if err != nil {
		return nil, tooLarge(plain, t)
	}
	switch fitted, err := types.FitDecimal(d, types.DecimalOf(precision, scale)); {
	case err != nil:
		return nil, tooLarge(plain, t)
	case fitted.Cmp(d) == 0:
		return fitted, nil
	case scale == 0:
		return nil, fault.New("%s is not a whole number, which %s needs", fault.Quote(plain), t)
	default:
		return nil, fault.New("%s has more digits after the point than %s holds", fault.Quote(plain), t)
	}
}

func tooLarge(plain string, t types.Type) error {
	return fault.New("%s does not fit %s", fault.Quote(plain), t)
}

// Package spelling reads values as people and spreadsheets write them.
//
// It never guesses. A text that has two readings, such as 01/02/2024 or 1,234,
// is read by the Conventions, and is a fault with fixes if they do not say. A
// Tally finds the conventions that a column's other values prove.
package spelling

import (
	"cmp"
	"encoding/base64"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/types"
)

// Mark is what comes before a number's fraction.
type Mark string

// The marks.
const (
	Point Mark = "point"
	Comma Mark = "comma"
)

// Other returns the mark that then groups digits.
func (m Mark) Other() Mark { return either(m == Point, Comma, Point) }

// Order says what comes first in a date that ends with its year.
type Order string

// The orders.
const (
	DayFirst   Order = "day-first"
	MonthFirst Order = "month-first"
)

// Epoch says what a number counts when it stands for a time.
type Epoch string

// The epochs.
const (
	Millis  Epoch = "millis"
	Seconds Epoch = "seconds"
	Excel   Epoch = "excel" // days since 1900
)

// Conventions settle the texts that have two readings. What is empty is not known.
type Conventions struct {
	Decimal Mark
	Dates   Order
	Epoch   Epoch
	// Zone is that of times with no offset. Nil is UTC.
	Zone *time.Location
	// Unknown, if it is not nil, is told of each member that a STRUCT has no field for.
	Unknown func(member string)
}

// Parse reads text as a value of a type. An ARRAY, MAP or STRUCT is written in JSON.
func (c *Conventions) Parse(text string, t types.Type) (types.Value, error) {
	if t.Kind == types.String {
		return types.NewString(text), nil
	}
	switch text = strings.TrimSpace(text); {
	case t.Kind == types.Bytes:
		return parseBytes(text)
	case isNull(text):
		return types.Value{}, nil
	case t.Kind == types.Boolean:
		return parseBoolean(text)
	case t.Kind.Numeric():
		return c.parseNumber(text, t)
	case t.Kind.Temporal():
		return c.parseTime(text, t.Kind)
	default:
		return c.parseNested(text, t)
	}
}

// isNull knows how databases, R and spreadsheets write that there is no value.
func isNull(text string) bool {
	switch text {
	case "", "NULL", "null", "Null", `\N`, "NA", "N/A", "n/a", "#N/A":
		return true
	}
	return false
}

// booleanWords has those of spreadsheets in the larger languages, which can mean nothing else.
var booleanWords = map[string]bool{
	"true": true, "false": false, "yes": true, "no": false,
	"wahr": true, "falsch": false, "vrai": true, "faux": false, "waar": true, "onwaar": false,
	"verdadero": true, "verdadeiro": true, "vero": true, "falso": false,
}

// booleanSigns are booleans only in a column that is known to hold them.
var booleanSigns = map[string]bool{"1": true, "0": false, "t": true, "f": false, "y": true, "n": false, "on": true, "off": false}

func parseBoolean(text string) (types.Value, error) {
	word := strings.ToLower(text)
	b, ok := booleanWords[word]
	if !ok {
		b, ok = booleanSigns[word]
	}
	if !ok {
		return types.Value{}, fault.New("%s is not true or false", fault.Quote(text))
	}
	return types.NewBoolean(b), nil
}

func parseBytes(text string) (types.Value, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return types.Value{}, fault.New("%s is not base64, which BYTES are written in", fault.Quote(text))
	}
	return types.NewBytes(data), nil
}

// Words splits a name at whatever is not a letter or a digit, and puts it in upper case.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(norm.NFC.String(name)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
}

// FindName returns the position of a name, or else of the first that differs from
// it only in case, or else in spacing and punctuation too, or -1.
func FindName(names []string, name string) int {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold, sameWords} {
		for i, candidate := range names {
			if same(candidate, name) {
				return i
			}
		}
	}
	return -1
}

func sameWords(a, b string) bool { return Fold(a) == Fold(b) }

// Fold returns what names that differ only in case, spacing and punctuation have in common.
func Fold(name string) string { return cmp.Or(strings.Join(Words(name), ""), name) }

// Package scalar spells and parses the values that hold no others, as ksqlDB's
// formats do.
package scalar

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

// maxNumberLength keeps a huge number from costing quadratic time. ksqlDB's
// JSON parser has the same limit.
const maxNumberLength = 1000

// Append spells a value that is not a STRING as JSON and DELIMITED both
// do: times as numbers, and BYTES in base64.
func Append(dst []byte, v types.Value) []byte {
	switch v.Kind() {
	case types.Boolean:
		return strconv.AppendBool(dst, v.Bool())
	case types.Double:
		return types.AppendDouble(dst, v.Float())
	case types.Decimal:
		return v.Decimal().Append(dst, 'f')
	case types.Bytes:
		return base64.StdEncoding.AppendEncode(dst, v.Bytes())
	default:
		return strconv.AppendInt(dst, v.Int(), 10)
	}
}

// Parse is the reverse of Append, for the kinds that can fail to parse.
func Parse(text []byte, t *types.Type) (types.Value, error) {
	var v types.Value
	var ok bool
	switch t.Kind {
	case types.Double:
		var f float64
		f, ok = types.ParseDouble(string(text))
		v = types.NewDouble(f)
	case types.Decimal:
		v, ok = ParseDecimal(text, t)
	case types.Bytes:
		v, ok = parseBase64(text)
	default:
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			v, ok = Whole(n, t.Kind)
		}
	}
	if !ok {
		return v, Mismatch(strconv.Quote(Excerpt(text)), t)
	}
	return v, nil
}

// Whole returns an integer, a date or a time, and whether n is in its range.
func Whole(n int64, kind types.Kind) (v types.Value, ok bool) {
	v = types.NewWhole(kind, n)
	switch kind {
	case types.Integer, types.Date:
		return v, n == int64(int32(n))
	case types.Time:
		return v, 0 <= n && n < types.MillisPerDay
	default:
		return v, true
	}
}

// ParseDecimal adds zeros to reach the type's scale, but never rounds.
func ParseDecimal(text []byte, t *types.Type) (v types.Value, ok bool) {
	exact, ok := ParseNumber(text)
	if !ok {
		return v, false
	}
	return Fit(exact, t)
}

// ParseNumber reads a number exactly.
func ParseNumber(text []byte) (d *apd.Decimal, ok bool) {
	if len(text) > maxNumberLength {
		return nil, false
	}
	d, err := types.ParseDecimal(string(text))
	return d, err == nil
}

func parseBase64(text []byte) (v types.Value, ok bool) {
	b, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(string(text), "="))
	return types.NewBytes(b), err == nil
}

var expectations = map[types.Kind]string{
	types.Bytes:     ", which is written in base64",
	types.Time:      ", which is written as milliseconds since midnight",
	types.Date:      ", which is written as days since 1970",
	types.Timestamp: ", which is written as milliseconds since 1970",
}

// Mismatch is the error for a value that is not of type t.
func Mismatch(found string, t *types.Type) error {
	return fmt.Errorf("%s does not fit type %s%s", found, t, expectations[t.Kind])
}

// Excerpt shortens a record's text for an error message.
func Excerpt(text []byte) string {
	const limit = 60
	if len(text) <= limit {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:limit]), "") + "…"
}

// Text replaces what is not UTF-8, as Java does.
func Text(data []byte) types.Value {
	if utf8.Valid(data) {
		return types.NewString(string(data))
	}
	return types.NewString(string(bytes.Runes(data)))
}

// Shortest returns the double that is spelled with the digits Java gives a float.
func Shortest(f float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'e', -1, 32), 64)
	return wide
}

package notebooks

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/words"
)

// readCell is strict where the client is lenient: it rounds no number and
// passes over no field, since either would let a wrong table pass.
func readCell(cell string, t types.Type) (types.Value, error) {
	bare, _ := cutCode(cell)
	switch {
	case cell == "":
		return types.Value{}, errors.New("the cell is empty: write NULL for null, or '' for empty text")
	case meansNull(bare):
		return types.Value{}, nil
	case t.Kind.Nested() && json.Valid([]byte(bare)):
		return parseValue(bare, t)
	default:
		return parseValue(cellText(cell), t)
	}
}

// writeCell undoes readCell. It has one spelling for each value, so rows compare as text.
func writeCell(v types.Value, t types.Type) string {
	switch {
	case v.IsNull():
		return "NULL"
	case t.Kind.Nested():
		return jsonCell(spellJSON(v, t))
	default:
		return textCell(spellScalar(v, t))
	}
}

// parseValue reads what a server sends, or a person types, for a value that is not null.
func parseValue(text string, t types.Type) (types.Value, error) {
	if t.Kind.Nested() {
		return parseJSON(text, t)
	}
	v, ok := parseScalar(text, t)
	if !ok {
		return v, fmt.Errorf("%.60q is not %s", text, wanted(t))
	}
	return v, nil
}

var (
	startsWithDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	finerThanMilli = regexp.MustCompile(`\.\d{3}0*[1-9]`)
)

func parseScalar(text string, t types.Type) (v types.Value, ok bool) {
	switch t.Kind {
	case types.String:
		return types.NewString(text), true
	case types.Boolean:
		return types.NewBoolean(strings.EqualFold(text, "true")), strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case types.Double:
		f, err := strconv.ParseFloat(text, 64)
		return types.NewDouble(f), err == nil
	case types.Decimal:
		d, ok := parseExact(text, t.Scale)
		return types.NewDecimal(d), ok
	case types.Bytes:
		b, err := base64.StdEncoding.DecodeString(text)
		return types.NewBytes(b), err == nil
	default:
		n, ok := parseWhole(text, t.Kind)
		return types.NewWhole(t.Kind, n), ok
	}
}

func parseWhole(text string, kind types.Kind) (n int64, ok bool) {
	var err error
	switch {
	case kind == types.Date:
		n, err = types.ParseDate(text)
	case kind == types.Time:
		n, err = types.ParseTime(text)
	case kind == types.Timestamp, kind == types.Bigint && startsWithDate.MatchString(text): // The grid shows ROWTIME and window bounds as times.
		n, err = types.ParseTimestamp(strings.Replace(text, " ", "T", 1))
	default:
		d, ok := parseExact(text, 0)
		if !ok {
			return 0, false
		}
		n, err = d.Int64()
		return n, err == nil && (kind == types.Bigint || n == int64(int32(n)))
	}
	return n, err == nil && !finerThanMilli.MatchString(text)
}

// parseExact reads a number that has nothing but zeros beyond a scale.
func parseExact(text string, scale int) (*apd.Decimal, bool) {
	d, err := types.ParseDecimal(text)
	if err != nil {
		return new(apd.Decimal), false
	}
	return atScale(d, scale)
}

// atScale returns d as it is if the scale would change its value.
func atScale(d *apd.Decimal, scale int) (scaled *apd.Decimal, exact bool) {
	if d.IsZero() {
		return apd.New(0, int32(-scale)), true
	}
	if rounded, err := types.RoundDecimal(d, scale, apd.RoundDown); err == nil && rounded.Cmp(d) == 0 {
		return rounded, true
	}
	return d, false
}

func spellScalar(v types.Value, t types.Type) string {
	switch {
	case v.Kind() == types.Decimal:
		d, _ := atScale(v.Decimal(), t.Scale)
		return types.FormatDecimal(d)
	case v.Kind() == types.Double && v.Float() == 0: // SQL has -0.0 equal to 0.0.
		return "0.0"
	default:
		return strings.ToValidUTF8(v.String(), "\uFFFD") // As on the wire.
	}
}

// wanted says how to write a value of a type.
func wanted(t types.Type) string {
	switch t.Kind {
	case types.Boolean:
		return "true or false"
	case types.Integer:
		return "an INTEGER, such as -1200"
	case types.Bigint:
		return "a BIGINT, such as -1200"
	case types.Double:
		return "a DOUBLE, such as 1200.5 or 1.2E3"
	case types.Decimal:
		return fmt.Sprintf("a %s: a plain number with at most %s after the point", t, words.Counted(t.Scale, "digit"))
	case types.Bytes:
		return "BYTES in base64"
	case types.Date:
		return "a DATE, such as 2026-10-14"
	case types.Time:
		return "a TIME, such as 14:32:00.000"
	case types.Timestamp:
		return "a TIMESTAMP, such as 2026-10-14T14:32:00.000"
	case types.Array:
		return "an ARRAY in JSON, such as [1, 2]"
	case types.Map, types.Struct:
		return fmt.Sprintf(`a %s in JSON, such as {"A": 1}`, t.Kind)
	default:
		return "a " + t.String()
	}
}

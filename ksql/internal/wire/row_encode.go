package wire

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// AppendRow appends a query's row as a JSON array.
func AppendRow(dst []byte, schema types.Schema, row []types.Value) []byte {
	dst = append(dst, '[')
	for i, v := range row {
		dst = columnForm.appendValue(comma(dst, i), v, &schema[i].Type)
	}
	return append(dst, ']')
}

// A form is one of the three ways in which values are written.
type form uint8

const (
	// columnForm has times as text.
	columnForm form = iota
	// structForm applies anywhere inside a result's STRUCT. Times are numbers,
	// and a MAP whose keys are not strings is a list of pairs.
	structForm
	// insertForm has times and decimals as text, and names in backticks.
	insertForm
)

func (f form) appendValue(dst []byte, v types.Value, t *types.Type) []byte {
	switch v.Kind() {
	case types.Null:
		return append(dst, "null"...)
	case types.Boolean:
		return strconv.AppendBool(dst, v.Bool())
	case types.Integer, types.Bigint:
		return strconv.AppendInt(dst, v.Int(), 10)
	case types.Double:
		if !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0) {
			return types.AppendDouble(dst, v.Float())
		}
	case types.Decimal:
		if f != insertForm {
			return append(dst, types.FormatDecimal(v.Decimal())...)
		}
	case types.String:
		return appendString(dst, v.Text())
	case types.Bytes:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), v.Bytes()), '"')
	case types.Time, types.Date, types.Timestamp:
		if f == structForm {
			return strconv.AppendInt(dst, v.Int(), 10)
		}
	case types.Array:
		return f.appendArray(dst, v.Elems(), t.Elem)
	case types.Map:
		return f.appendMap(dst, v.Entries(), t)
	case types.Struct:
		return f.appendStruct(dst, v.Fields(), t.Fields)
	}
	return appendString(dst, v.String())
}

func (f form) appendArray(dst []byte, elems []types.Value, elem *types.Type) []byte {
	dst = append(dst, '[')
	for i, v := range elems {
		dst = f.appendValue(comma(dst, i), v, elem)
	}
	return append(dst, ']')
}

func (f form) appendMap(dst []byte, entries []types.Entry, t *types.Type) []byte {
	if f == structForm && t.Key.Kind != types.String {
		return f.appendPairs(dst, entries, t)
	}
	dst = append(dst, '{')
	for i, entry := range entries {
		dst = append(appendString(comma(dst, i), entry.Key.String()), ':')
		dst = f.appendValue(dst, entry.Value, t.Elem)
	}
	return append(dst, '}')
}

func (f form) appendPairs(dst []byte, entries []types.Entry, t *types.Type) []byte {
	dst = append(dst, '[')
	for i, entry := range entries {
		dst = f.appendValue(append(comma(dst, i), '['), entry.Key, t.Key)
		dst = append(f.appendValue(append(dst, ','), entry.Value, t.Elem), ']')
	}
	return append(dst, ']')
}

func (f form) appendStruct(dst []byte, values []types.Value, fields []types.Field) []byte {
	if f == columnForm {
		f = structForm
	}
	dst = append(dst, '{')
	for i, v := range values {
		name := fields[i].Name
		if f == insertForm {
			name = QuoteName(name)
		}
		dst = append(appendString(comma(dst, i), name), ':')
		dst = f.appendValue(dst, v, &fields[i].Type)
	}
	return append(dst, '}')
}

func comma(dst []byte, index int) []byte {
	if index > 0 {
		return append(dst, ',')
	}
	return dst
}

func appendString(dst []byte, s string) []byte {
	if isPlain(s) {
		return append(append(append(dst, '"'), s...), '"')
	}
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, string(utf8.RuneError))
	}
	w := jx.Writer{Buf: dst}
	w.Str(s)
	return w.Buf
}

// isPlain reports whether text is ASCII that JSON writes as it is.
func isPlain[Text string | []byte](text Text) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

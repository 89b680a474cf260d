package scalar

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// AppendJSON spells a value, or NULL, in JSON.
func AppendJSON(dst []byte, v types.Value) []byte {
	switch kind := v.Kind(); {
	case kind == types.Null:
		return append(dst, "null"...)
	case kind == types.String:
		return AppendJSONString(dst, v.Text())
	case kind == types.Bytes, kind == types.Double && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return append(Append(append(dst, '"'), v), '"')
	default:
		return Append(dst, v)
	}
}

// AppendJSONString escapes exactly what ksqlDB does, since a key's bytes
// choose its partition. Go's JSON libraries each differ from it somewhere.
func AppendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	plain := 0 // where the text that is not yet appended begins
	for i, r := range s {
		if r >= ' ' && r != '"' && r != '\\' && r <= 0xFFFF {
			continue
		}
		dst = AppendJSONEscape(append(dst, s[plain:i]...), r)
		plain = i + utf8.RuneLen(r)
	}
	return append(append(dst, s[plain:]...), '"')
}

// AppendJSONEscape writes a character with a backslash.
func AppendJSONEscape(dst []byte, r rune) []byte {
	if i := strings.IndexRune("\"\\\b\t\n\f\r", r); i >= 0 {
		return append(dst, '\\', `"\btnfr`[i])
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04X`, unit)
	}
	return dst
}

// UnquoteJSON returns the text of a well-formed JSON string. It may point into raw.
func UnquoteJSON(raw []byte) ([]byte, error) {
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	return jx.DecodeBytes(raw).StrBytes()
}

// AppendComma comes before the item at index.
func AppendComma(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	return append(dst, ',')
}

package types

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// String spells the value for people: a STRING bare, BYTES in base64, and a
// STRUCT, whose names only its type knows, as its fields in brackets.
func (v Value) String() string {
	switch v.kind {
	case Null:
		return "NULL"
	case Boolean:
		return strconv.FormatBool(v.Bool())
	case Double:
		return FormatDouble(v.Float())
	case Decimal:
		return FormatDecimal(v.Decimal())
	case String:
		return v.Text()
	case Bytes:
		return base64.StdEncoding.EncodeToString(v.Bytes())
	case Time:
		return FormatTime(v.word)
	case Date:
		return FormatDate(v.word)
	case Timestamp:
		return FormatTimestamp(v.word)
	case Array:
		return "[" + join(v.Elems()) + "]"
	case Map:
		return "{" + join(v.Entries()) + "}"
	case Struct:
		return "(" + join(v.Fields()) + ")"
	default:
		return strconv.FormatInt(v.word, 10)
	}
}

func (e Entry) String() string { return e.Key.String() + "=" + e.Value.String() }

func join[T interface{ String() string }](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, ", ")
}

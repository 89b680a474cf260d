package live

import (
	"bytes"
	"strings"

	"github.com/go-faster/jx"
)

// Values are a row's columns, packed into one text. A page parses that several times faster than
// an array, and unpacks only the rows that it looks at, in web/src/live/values.ts.
//
// Each value is NULL or a text, so that nothing is rounded. A number or boolean is spelled as the
// server spelled it, and an ARRAY, MAP or STRUCT is its JSON.
type Values string

// A separator stands between values, and an escape by itself is NULL. Within a value, each is an escape and a letter.
const (
	separator, escapedSeparator = "\x7f", escape + "s"
	escape, escapedEscape       = "\x1b", escape + "e"
)

var (
	escaper   = strings.NewReplacer(separator, escapedSeparator, escape, escapedEscape)
	unescaper = strings.NewReplacer(escapedSeparator, separator, escapedEscape, escape)
)

// pack takes each column as JSON.
func pack(columns [][]byte) Values {
	size := len(columns)
	for _, column := range columns {
		size += len(column)
	}
	var packed strings.Builder
	packed.Grow(size)
	for i, column := range columns {
		if i > 0 {
			packed.WriteString(separator)
		}
		if column[0] == 'n' {
			packed.WriteString(escape)
		} else if text := textOf(column); bytes.Contains(text, []byte(separator)) || bytes.Contains(text, []byte(escape)) {
			packed.WriteString(escaper.Replace(string(text)))
		} else {
			packed.Write(text)
		}
	}
	return Values(packed.String())
}

// packTexts takes the text null for NULL.
func packTexts(texts []string, null string) Values {
	packed := make([]string, len(texts))
	for i, text := range texts {
		if packed[i] = escaper.Replace(text); text == null {
			packed[i] = escape
		}
	}
	return Values(strings.Join(packed, separator))
}

// textOf takes the quotes off a JSON string, and leaves any other value as it is.
func textOf(value []byte) []byte {
	if value[0] != '"' {
		return value
	}
	var d jx.Decoder
	d.ResetBytes(value)
	if text, err := d.StrBytes(); err == nil {
		return text
	}
	return value
}

// String spells the values as a JSON array of strings and nulls.
func (v Values) String() string {
	var w jx.Encoder
	w.ArrStart()
	for value := range strings.SplitSeq(string(v), separator) {
		if value == escape {
			w.Null()
		} else {
			w.Str(unescaper.Replace(value))
		}
	}
	w.ArrEnd()
	return w.String()
}

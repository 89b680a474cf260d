package serde

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// delimitedLayout is one line of CSV. It does not use encoding/csv, which
// quotes other fields than ksqlDB does and drops a quoted carriage return.
type delimitedLayout struct {
	columns   types.Schema
	delimiter []byte
}

func newDelimited(format Format, columns types.Schema) (layout, error) {
	delimiter, err := parseDelimiter(format.Delimiter)
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		if c.Type.Kind.Nested() {
			return nil, fmt.Errorf("the DELIMITED format cannot carry column %s of type %s: use JSON", c.Name, c.Type.Kind)
		}
	}
	return &delimitedLayout{columns: columns, delimiter: []byte(delimiter)}, nil
}

func parseDelimiter(property *string) (string, error) {
	if property == nil {
		return ",", nil
	}
	switch text := *property; {
	case text == "TAB":
		return "\t", nil
	case text == "SPACE":
		return " ", nil
	case strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) != 1:
		return "", fmt.Errorf("%q cannot be a delimiter: give one visible character, 'TAB' or 'SPACE'", text)
	case text == `"`:
		return "", errors.New("a double quote cannot be a delimiter, because it quotes fields")
	default:
		return text, nil
	}
}

func (l *delimitedLayout) encode(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	for i, v := range row {
		if i > 0 {
			dst = append(dst, l.delimiter...)
		}
		if v.IsNull() {
			continue
		}
		start := len(dst)
		if v.Kind() == types.String {
			dst = append(dst, v.Text()...)
		} else {
			dst = scalar.Append(dst, v)
		}
		if l.needsQuotes(dst[start:], i == 0) {
			field := bytes.ReplaceAll(dst[start:], []byte(`"`), []byte(`""`))
			dst = append(append(append(dst[:start], '"'), field...), '"')
		}
	}
	return dst, false, nil
}

// needsQuotes follows ksqlDB, which is warier of the first field: it even
// quotes a negative number there.
func (l *delimitedLayout) needsQuotes(field []byte, first bool) bool {
	if len(field) == 0 {
		return first
	}
	return first && !isAlphanumeric(field[0]) ||
		field[0] <= '#' || field[len(field)-1] <= ' ' ||
		bytes.ContainsAny(field, "\"\r\n") || bytes.Contains(field, l.delimiter)
}

func isAlphanumeric(b byte) bool {
	return '0' <= b && b <= '9' || 'A' <= b && b <= 'Z' || 'a' <= b && b <= 'z'
}

func (l *delimitedLayout) decoder(wanted []bool) decodeFunc {
	var fields [][]byte
	return func(data []byte, row []types.Value) (null bool, err error) {
		if fields, err = l.split(fields[:0], data); err != nil {
			return false, err
		}
		if len(fields) != len(l.columns) {
			return false, fmt.Errorf("the record has %d fields, and there are %d columns for them", len(fields), len(l.columns))
		}
		for i, field := range fields {
			c := &l.columns[i]
			if len(field) == 0 || !wanted[i] && c.Type.Kind == types.String {
				continue
			}
			v, err := parseField(field, &c.Type)
			if err != nil {
				return false, fmt.Errorf("column %s: %w", c.Name, err)
			}
			if wanted[i] {
				row[i] = v
			}
		}
		return false, nil
	}
}

func parseField(field []byte, t *types.Type) (types.Value, error) {
	switch t.Kind {
	case types.String:
		return scalar.Text(field), nil
	case types.Boolean:
		return types.NewBoolean(bytes.EqualFold(field, []byte("true"))), nil // As in Java, all else is false.
	default:
		return scalar.Parse(field, t)
	}
}

// split appends the fields of the first line of data that is not empty.
func (l *delimitedLayout) split(fields [][]byte, data []byte) ([][]byte, error) {
	rest := bytes.TrimLeft(data, "\r\n")
	for more := len(rest) > 0; more; rest, more = bytes.CutPrefix(rest, l.delimiter) {
		if len(rest) == 0 || rest[0] != '"' {
			end := l.fieldEnd(rest)
			fields, rest = append(fields, rest[:end]), rest[end:]
			continue
		}
		field, after, closed := cutQuoted(rest)
		if !closed {
			return fields, fmt.Errorf("the quote that opens field %d is never closed", len(fields)+1)
		}
		end := l.fieldEnd(after)
		if len(bytes.TrimSpace(after[:end])) > 0 {
			return fields, fmt.Errorf("field %d goes on after its closing quote", len(fields)+1)
		}
		fields, rest = append(fields, field), after[end:]
	}
	return fields, nil
}

func (l *delimitedLayout) fieldEnd(text []byte) int {
	for i, b := range text {
		if b == '\n' || b == '\r' || b == l.delimiter[0] && bytes.HasPrefix(text[i:], l.delimiter) {
			return i
		}
	}
	return len(text)
}

// cutQuoted takes a quoted field, in which a doubled quote stands for one.
func cutQuoted(text []byte) (field, after []byte, closed bool) {
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if i+1 == len(text) || text[i+1] != '"' {
			return bytes.ReplaceAll(text[1:i], []byte(`""`), []byte(`"`)), text[i+1:], true
		}
		i++
	}
	return nil, nil, false
}

package testrunner

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// decodeFile reads JSON that may have comments. An error says where it is.
func decodeFile(text string, into any) error {
	err := json.Unmarshal(blankComments([]byte(text)), into)
	var offset int64
	if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = malformed.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
		if mismatch.Field != "" {
			err = fmt.Errorf("%q cannot be a JSON %s", mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:], mismatch.Value)
		}
	} else {
		return err
	}
	return fmt.Errorf("line %d: %w", syntax.Locate(text, int(offset)).Line, err)
}

// blankComments overwrites them with spaces, so that offsets stay true.
func blankComments(text []byte) []byte {
	for i, quoted := 0, false; i < len(text); i++ {
		size := 0
		switch rest := text[i:]; {
		case rest[0] == '"':
			quoted = !quoted
		case quoted && rest[0] == '\\':
			i++
		case quoted:
		case bytes.HasPrefix(rest, []byte("//")):
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			size = len(line)
		case bytes.HasPrefix(rest, []byte("/*")):
			if inside, _, closed := bytes.Cut(rest[2:], []byte("*/")); closed {
				size = len(inside) + len("/**/")
			}
		}
		copy(text[i:], strings.Repeat(" ", size))
	}
	return text
}

func isNull(raw json.RawMessage) bool { return raw == nil || string(raw) == "null" }

// scalarText returns a JSON string's text, and any other value as it is written.
func scalarText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// parseJSON keeps every digit. An object becomes a MAP, and a number a DECIMAL
// if it has a point or an exponent or is too large for a BIGINT.
func parseJSON(raw []byte) (types.Value, error) {
	if raw == nil {
		return types.Value{}, nil
	}
	if !jx.Valid(raw) {
		return types.Value{}, fmt.Errorf("%q is not JSON", raw)
	}
	return nextValue(jx.DecodeBytes(raw))
}

func nextValue(in *jx.Decoder) (types.Value, error) {
	switch in.Next() {
	case jx.String:
		text, err := in.Str()
		return types.NewString(text), err
	case jx.Bool:
		b, err := in.Bool()
		return types.NewBoolean(b), err
	case jx.Number:
		digits, err := in.Num()
		if err != nil {
			return types.Value{}, err
		}
		return parseNumber(string(digits))
	case jx.Array:
		var elems []types.Value
		err := in.Arr(func(in *jx.Decoder) error {
			elem, err := nextValue(in)
			elems = append(elems, elem)
			return err
		})
		return types.NewArray(elems), err
	case jx.Object:
		return nextObject(in)
	default:
		return types.Value{}, in.Skip()
	}
}

// nextObject lets the last of a repeated name count.
func nextObject(in *jx.Decoder) (types.Value, error) {
	var members []types.Entry
	err := in.Obj(func(in *jx.Decoder, name string) error {
		v, err := nextValue(in)
		members = slices.DeleteFunc(members, func(e types.Entry) bool { return e.Key.Text() == name })
		members = append(members, types.Entry{Key: types.NewString(name), Value: v})
		return err
	})
	return types.NewMap(members), err
}

func parseNumber(digits string) (types.Value, error) {
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return types.NewBigint(n), nil
	}
	exact, _, err := apd.NewFromString(digits)
	if err != nil || exact.Form != apd.Finite {
		return types.Value{}, fmt.Errorf("%s is not a number that can be compared", digits)
	}
	return types.NewDecimal(exact), nil
}

// member returns NULL if the object has no such member.
func member(object types.Value, name string) types.Value { return object.Lookup(types.NewString(name)) }

// rebuild returns v with change applied to every value in it, innermost first.
func rebuild(v types.Value, change func(types.Value) types.Value) types.Value {
	switch v.Kind() {
	case types.Array:
		elems := slices.Clone(v.Elems())
		for i := range elems {
			elems[i] = rebuild(elems[i], change)
		}
		v = types.NewArray(elems)
	case types.Map:
		entries := slices.Clone(v.Entries())
		for i := range entries {
			entries[i].Value = rebuild(entries[i].Value, change)
		}
		v = types.NewMap(entries)
	}
	return change(v)
}

// canonical gives two JSON values the same text only if they are equal, down to
// a number's scale, in any order of members.
func canonical(v types.Value) string {
	return show(rebuild(v, func(v types.Value) types.Value {
		// These are rebuild's own copy, and there are none unless v is a MAP.
		slices.SortFunc(v.Entries(), func(a, b types.Entry) int { return types.Compare(a.Key, b.Key) })
		return v
	}))
}

// show writes a value as a test file would.
func show(v types.Value) string {
	var parts []string
	switch v.Kind() {
	case types.Null:
		return "null"
	case types.Boolean, types.Double:
		return v.String()
	case types.String:
		var quoted jx.Encoder
		quoted.Str(v.Text())
		return quoted.String()
	case types.Bytes:
		return `"` + base64.StdEncoding.EncodeToString(v.Bytes()) + `"`
	case types.Decimal:
		return v.Decimal().String()
	case types.Array:
		for _, elem := range v.Elems() {
			parts = append(parts, show(elem))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case types.Map:
		for _, e := range v.Entries() {
			parts = append(parts, show(e.Key)+": "+show(e.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return strconv.FormatInt(v.Int(), 10)
	}
}

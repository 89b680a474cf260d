package serde

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"strconv"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/internal/texts"
	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// scalarReader takes the usual spelling of a type by a short way.
func scalarReader(t *types.Type) jsonReader {
	switch t.Kind {
	case types.String:
		var maker texts.Maker
		return func(raw []byte) (types.Value, error) {
			if raw[0] != '"' {
				return readJSONScalar(raw, t)
			}
			text, err := scalar.UnquoteJSON(raw)
			return types.NewString(maker.String(text)), err
		}
	case types.Integer, types.Bigint:
		return func(raw []byte) (types.Value, error) {
			if digits, scale, ok := plainNumber(raw); ok && scale == 0 {
				return types.NewWhole(t.Kind, digits), nil
			}
			return readJSONScalar(raw, t)
		}
	case types.Double:
		return func(raw []byte) (types.Value, error) {
			// Both operands are exact as doubles, so their quotient is the nearest double.
			if digits, scale, ok := plainNumber(raw); ok && -1<<53 < digits && digits < 1<<53 {
				return types.NewDouble(float64(digits) / math.Pow10(scale)), nil
			}
			return readJSONScalar(raw, t)
		}
	default:
		return func(raw []byte) (types.Value, error) { return readJSONScalar(raw, t) }
	}
}

// readJSONScalar coerces as ksqlDB does: anything can be a STRING, a number
// can be in quotes, and a fraction is cut off to make an integer.
func readJSONScalar(raw []byte, t *types.Type) (types.Value, error) {
	first := raw[0]
	switch {
	case isJSONNull(raw):
		return types.Value{}, nil
	case t.Kind == types.String:
		text, err := jsonAsText(raw)
		return types.NewString(text), err
	case t.Kind == types.Boolean:
		if first == 't' || first == 'f' {
			return types.NewBoolean(first == 't'), nil
		}
	case first == '"':
		if t.Kind != types.Time && t.Kind != types.Date {
			return readJSONQuoted(raw, t)
		}
	case first == '-' || isDigit(first):
		if v, ok := readJSONNumber(raw, t); ok {
			return v, nil
		}
	}
	return types.Value{}, scalar.Mismatch(scalar.Excerpt(raw), t)
}

func readJSONQuoted(raw []byte, t *types.Type) (types.Value, error) {
	text, err := scalar.UnquoteJSON(raw)
	if err != nil {
		return types.Value{}, err
	}
	return scalar.Parse(text, t)
}

func readJSONNumber(raw []byte, t *types.Type) (v types.Value, ok bool) {
	switch t.Kind {
	case types.Bytes:
		return v, false
	case types.Decimal:
		return scalar.ParseDecimal(raw, t)
	case types.Double:
		f, _ := strconv.ParseFloat(string(raw), 64) // Out of range, it is infinite, as in Java.
		return types.NewDouble(f + 0), true         // ksqlDB reads a decimal first, which has no -0.
	}
	n, ok := truncateNumber(raw)
	if t.Kind == types.Integer {
		n = int64(int32(n))
	}
	v, fits := scalar.Whole(n, t.Kind)
	return v, ok && fits
}

// truncateNumber returns the low 64 bits of a number's whole part, as Java's narrowing does.
func truncateNumber(raw []byte) (n int64, ok bool) {
	if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
		return n, true
	}
	d, ok := scalar.ParseNumber(raw)
	if !ok {
		return 0, false
	}
	if d.Exponent >= 64 {
		return 0, true // a multiple of 2^64
	}
	whole, err := types.RoundDecimal(d, 0, apd.RoundDown)
	if err != nil {
		return 0, false
	}
	low := new(big.Int).And(whole.Coeff.MathBigInt(), new(big.Int).SetUint64(math.MaxUint64))
	return int64(whole.Sign()) * int64(low.Uint64()), true
}

// jsonAsText keeps an object as JSON. Of an array, ksqlDB lists the elements' text.
func jsonAsText(raw []byte) (string, error) {
	if raw[0] == '"' {
		text, err := scalar.UnquoteJSON(raw)
		return string(text), err
	}
	var text bytes.Buffer
	err := writeAsText(&text, jx.DecodeBytes(raw))
	return text.String(), err
}

func writeAsText(text *bytes.Buffer, in *jx.Decoder) error {
	if in.Next() == jx.Array {
		text.WriteByte('[')
		defer text.WriteByte(']')
		separator := ""
		return in.Arr(func(in *jx.Decoder) error {
			text.WriteString(separator)
			separator = ", "
			return writeAsText(text, in)
		})
	}
	raw, err := in.Raw()
	if err != nil {
		return err
	}
	if raw[0] != '"' {
		return json.Compact(text, raw)
	}
	unquoted, err := scalar.UnquoteJSON(raw)
	text.Write(unquoted)
	return err
}

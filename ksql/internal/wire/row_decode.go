package wire

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// DecodeValue reads one column of a query's row.
//
// It takes either form of a value that has two: inside a STRUCT, times are
// numbers and a MAP whose keys are not strings is a list of pairs.
func DecodeValue(d *jx.Decoder, t types.Type) (types.Value, error) {
	switch next := d.Next(); {
	case next == jx.Null:
		return types.Value{}, d.Null()
	case t.Kind == types.Array:
		return decodeArray(d, *t.Elem, DecodeValue)
	case t.Kind == types.Map && next == jx.Array:
		return decodePairs(d, t)
	case t.Kind == types.Map:
		return decodeMap(d, t, DecodeValue)
	case t.Kind == types.Struct:
		return decodeStruct(d, t, t.FieldIndex, DecodeValue)
	case t.Kind.Temporal() && next == jx.Number:
		n, err := d.Int64()
		return types.NewWhole(t.Kind, n), err
	}
	text, err := scalarText(d)
	if err != nil {
		return types.Value{}, err
	}
	return parseScalar(text, t)
}

// DecodeColumn is [DecodeValue] for one well-formed value by itself. The usual ones need no decoder.
func DecodeColumn(raw []byte, t *types.Type) (types.Value, error) {
	switch quoted := len(raw) >= 2 && raw[0] == '"'; {
	case quoted && t.Kind == types.String && isPlain(raw[1:len(raw)-1]):
		return types.NewString(string(raw[1 : len(raw)-1])), nil
	case t.Kind == types.Integer, t.Kind == types.Bigint:
		if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil && (t.Kind == types.Bigint || n == int64(int32(n))) {
			return types.NewWhole(t.Kind, n), nil
		}
	case t.Kind == types.Double:
		if f, err := strconv.ParseFloat(string(raw), 64); err == nil {
			return types.NewDouble(f), nil
		}
	}
	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(raw)
	return DecodeValue(d, *t)
}

type valueDecoder func(*jx.Decoder, types.Type) (types.Value, error)

func decodeArray(d *jx.Decoder, elem types.Type, decode valueDecoder) (types.Value, error) {
	var elems []types.Value
	err := d.Arr(func(d *jx.Decoder) error {
		v, err := decode(d, elem)
		elems = append(elems, v)
		return err
	})
	return types.NewArray(elems), err
}

func decodeMap(d *jx.Decoder, t types.Type, decode valueDecoder) (types.Value, error) {
	var entries []types.Entry
	positions := map[string]int{}
	err := d.Obj(func(d *jx.Decoder, name string) error {
		key, err := parseScalar(name, *t.Key)
		if err != nil {
			return err
		}
		// JSON can repeat a name. The last one wins.
		at, repeated := positions[name]
		if !repeated {
			at = len(entries)
			positions[name], entries = at, append(entries, types.Entry{Key: key})
		}
		entries[at].Value, err = decode(d, *t.Elem)
		return err
	})
	return types.NewMap(entries), err
}

func decodePairs(d *jx.Decoder, t types.Type) (types.Value, error) {
	var entries []types.Entry
	err := d.Arr(func(d *jx.Decoder) error {
		next := *t.Key
		pair, err := decodeArray(d, next, func(d *jx.Decoder, _ types.Type) (types.Value, error) {
			defer func() { next = *t.Elem }()
			return DecodeValue(d, next)
		})
		if err != nil {
			return err
		}
		if len(pair.Elems()) != 2 {
			return errors.New("a map's entry is not a key and a value")
		}
		entries = append(entries, types.Entry{Key: pair.Elems()[0], Value: pair.Elems()[1]})
		return nil
	})
	return types.NewMap(entries), err
}

// decodeStruct skips the members for which index gives -1.
func decodeStruct(d *jx.Decoder, t types.Type, index func(name string) int, decode valueDecoder) (types.Value, error) {
	fields := make([]types.Value, len(t.Fields))
	var fieldErr error
	err := d.ObjBytes(func(d *jx.Decoder, name []byte) error {
		i := index(string(name))
		if i < 0 {
			return d.Skip()
		}
		if fields[i], fieldErr = decode(d, t.Fields[i].Type); fieldErr != nil {
			fieldErr = fmt.Errorf("%s: %w", t.Fields[i].Name, fieldErr)
		}
		return fieldErr
	})
	if fieldErr != nil {
		return types.Value{}, fieldErr // Without the decoder's own wrapping.
	}
	return types.NewStruct(fields), err
}

// scalarText returns a string's content, or the spelling of any other value.
func scalarText(d *jx.Decoder) (string, error) {
	if d.Next() == jx.String {
		return d.Str()
	}
	raw, err := d.Raw()
	return string(raw), err
}

func parseScalar(text string, t types.Type) (types.Value, error) {
	v, err := parseKind(text, t)
	if err != nil {
		return types.Value{}, fmt.Errorf("%.60q is not a valid %s", text, t)
	}
	return v, nil
}

func parseKind(text string, t types.Type) (types.Value, error) {
	switch t.Kind {
	case types.String:
		return types.NewString(text), nil
	case types.Boolean:
		b, err := strconv.ParseBool(text)
		return types.NewBoolean(b), err
	case types.Integer:
		n, err := strconv.ParseInt(text, 10, 32)
		return types.NewInteger(int32(n)), err
	case types.Bigint:
		n, err := strconv.ParseInt(text, 10, 64)
		return types.NewBigint(n), err
	case types.Double:
		f, err := strconv.ParseFloat(text, 64)
		return types.NewDouble(f), err
	case types.Decimal:
		return parseDecimal(text, t.Scale)
	case types.Bytes:
		b, err := base64.StdEncoding.DecodeString(text)
		return types.NewBytes(b), err
	case types.Time:
		n, err := types.ParseTime(text)
		return types.NewTime(n), err
	case types.Date:
		n, err := types.ParseDate(text)
		return types.NewDate(n), err
	case types.Timestamp:
		n, err := types.ParseTimestamp(text)
		return types.NewTimestamp(n), err
	default:
		return types.Value{}, errors.ErrUnsupported
	}
}

// parseDecimal restores the scale, which a DECIMAL loses inside a STRUCT. It does
// not check the precision: 9.99…9 can come back from that double as 10.
func parseDecimal(text string, scale int) (types.Value, error) {
	d, err := types.ParseDecimal(text)
	if err == nil {
		d, err = types.RoundDecimal(d, scale, apd.RoundHalfUp)
	}
	if err != nil {
		return types.Value{}, err
	}
	return types.NewDecimal(d), nil
}

package protobuf

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

var errNullInside = errors.New("an ARRAY or a MAP cannot hold NULL in Protobuf")

// Append implements [shape.Coder].
func (m *message) Append(dst []byte, v types.Value) ([]byte, error) {
	return m.appendFields(dst, v.Fields())
}

func (m *message) appendFields(dst []byte, values []types.Value) (_ []byte, err error) {
	for _, f := range m.fields {
		v := values[f.slot]
		if f.branches > 0 {
			var chosen int
			if chosen, v = shape.Chosen(v); chosen != f.branch {
				continue
			}
		}
		if dst, err = f.appendField(dst, v); err != nil {
			return nil, f.describe(err)
		}
	}
	return dst, nil
}

func (f *field) appendField(dst []byte, v types.Value) ([]byte, error) {
	switch {
	case v.IsNull():
		return dst, nil
	case f.isMap:
		return f.appendEntries(dst, v.Entries())
	case f.list >= 0:
		return f.appendElems(dst, v.Elems())
	}
	tagged := protowire.AppendTag(dst, f.number, f.wire)
	out, err := f.appendValue(tagged, v)
	if err == nil && !f.presence && isZero(out[len(tagged):]) {
		return out[:len(dst)], nil
	}
	return out, err
}

// isZero knows a field's default by its encoding, whatever its type.
func isZero(encoded []byte) bool {
	return !slices.ContainsFunc(encoded, func(b byte) bool { return b != 0 })
}

func (f *field) appendEntries(dst []byte, entries []types.Entry) (_ []byte, err error) {
	for _, e := range entries {
		if e.Key.IsNull() && !f.message.keepsNull(0) || e.Value.IsNull() && !f.message.keepsNull(1) {
			return nil, errNullInside
		}
		dst = protowire.AppendTag(dst, f.number, f.wire)
		start := len(dst)
		if dst, err = f.message.appendFields(dst, []types.Value{e.Key, e.Value}); err != nil {
			return nil, err
		}
		dst = insertLength(dst, start)
	}
	return dst, nil
}

// keepsNull reports whether a field that is left out reads back as NULL.
func (m *message) keepsNull(slot int) bool { return m.unset[slot].IsNull() }

func (f *field) appendElems(dst []byte, elems []types.Value) (_ []byte, err error) {
	packed := f.packed && len(elems) > 0
	if packed {
		dst = protowire.AppendTag(dst, f.number, protowire.BytesType)
	}
	start := len(dst)
	for _, elem := range elems {
		if elem.IsNull() {
			return nil, errNullInside
		}
		if !packed {
			dst = protowire.AppendTag(dst, f.number, f.wire)
		}
		if dst, err = f.appendValue(dst, elem); err != nil {
			return nil, err
		}
	}
	if packed {
		dst = insertLength(dst, start)
	}
	return dst, nil
}

// insertLength puts the length of dst[start:] before it.
func insertLength(dst []byte, start int) []byte {
	var scratch [10]byte
	return slices.Insert(dst, start, protowire.AppendVarint(scratch[:0], uint64(len(dst)-start))...)
}

func (f *field) appendValue(dst []byte, v types.Value) ([]byte, error) {
	switch f.kind {
	case protoreflect.MessageKind:
		return f.appendMessage(dst, v)
	case protoreflect.StringKind:
		return protowire.AppendString(dst, v.Text()), nil
	case protoreflect.BytesKind:
		return protowire.AppendBytes(dst, v.Bytes()), nil
	}
	bits, err := f.bits(v)
	switch f.wire {
	case protowire.VarintType:
		return protowire.AppendVarint(dst, bits), err
	case protowire.Fixed32Type:
		return protowire.AppendFixed32(dst, uint32(bits)), err
	default:
		return protowire.AppendFixed64(dst, bits), err
	}
}

func (f *field) appendMessage(dst []byte, v types.Value) ([]byte, error) {
	fields := v.Fields()
	if f.standIn != nil {
		fields = f.standIn.fields(v)
	}
	if v.Kind() == types.Timestamp {
		if _, err := timestampValue(fields); err != nil {
			return nil, err
		}
	}
	out, err := f.message.appendFields(dst, fields)
	if err != nil {
		return nil, err
	}
	return insertLength(out, len(dst)), nil
}

func (f *field) bits(v types.Value) (uint64, error) {
	switch f.kind {
	case protoreflect.BoolKind:
		return protowire.EncodeBool(v.Bool()), nil
	case protoreflect.EnumKind:
		if symbol := f.descriptor.Enum().Values().ByName(protoreflect.Name(v.Text())); symbol != nil {
			return uint64(symbol.Number()), nil
		}
		return 0, fmt.Errorf("%q is not a value of enum %s", scalar.Excerpt([]byte(v.Text())), f.descriptor.Enum().Name())
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		return protowire.EncodeZigZag(v.Int()), nil
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		if v.Int() != int64(uint32(v.Int())) {
			return 0, fmt.Errorf("%s does not fit type %s", v, f.kind)
		}
	case protoreflect.FloatKind:
		return uint64(math.Float32bits(float32(v.Float()))), nil
	case protoreflect.DoubleKind:
		return math.Float64bits(v.Float()), nil
	}
	return uint64(v.Int()), nil
}

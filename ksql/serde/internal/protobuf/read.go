package protobuf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

var (
	errMalformed = errors.New("the record is not a whole Protobuf message")
	errNotUTF8   = errors.New("the text is not UTF-8")
)

type reader struct{ budget shape.Budget }

// Read implements [shape.Coder].
func (m *message) Read(body []byte, row *shape.Row) (types.Value, error) {
	r := reader{budget: shape.NewBudget(len(body))}
	fields, err := r.message(m, body, row)
	return types.NewStruct(fields), err
}

// A partial is a message that is being read.
type partial struct {
	shape.Row
	lists [][]types.Value
	split []*field // messages that came in more than one piece
}

func (r *reader) message(m *message, body []byte, scratch *shape.Row) ([]types.Value, error) {
	defer r.budget.Leave()
	if err := r.budget.Enter(); err != nil {
		return nil, err
	}
	if err := r.budget.Hold(len(m.unset)); err != nil {
		return nil, err
	}
	p := partial{Row: scratch.Or(len(m.unset)), lists: make([][]types.Value, m.lists)}
	copy(p.Fields, m.unset)
	for data := body; len(data) > 0; {
		number, wire, payload, rest, err := cutField(data)
		if err != nil {
			return nil, err
		}
		if f := m.field(number); f != nil {
			if err := r.field(&p, f, wire, payload); err != nil {
				return nil, f.describe(err)
			}
		}
		data = rest
	}
	for _, f := range p.split {
		if err := r.merge(&p, f, body); err != nil {
			return nil, f.describe(err)
		}
	}
	if m.lists > 0 {
		p.finishLists(m)
	}
	return p.Fields, nil
}

func (f *field) describe(err error) error {
	return fmt.Errorf("field %s: %w", f.descriptor.Name(), err)
}

func (m *message) field(number protowire.Number) *field {
	if i := int(number) - 1; i < len(m.fields) && m.fields[i].number == number {
		return m.fields[i]
	}
	if i, ok := slices.BinarySearchFunc(m.fields, number, func(f *field, n protowire.Number) int { return cmp.Compare(f.number, n) }); ok {
		return m.fields[i]
	}
	return nil
}

// cutField takes the first field off data. A payload of bytes comes without its length.
func cutField(data []byte) (number protowire.Number, wire protowire.Type, payload, rest []byte, err error) {
	number, wire, size := protowire.ConsumeTag(data)
	if size < 0 {
		return 0, 0, nil, nil, errMalformed
	}
	payload, rest, err = cutValue(number, wire, data[size:])
	return number, wire, payload, rest, err
}

func cutValue(number protowire.Number, wire protowire.Type, data []byte) (payload, rest []byte, err error) {
	var size int
	if wire == protowire.BytesType {
		payload, size = protowire.ConsumeBytes(data)
	} else if size = protowire.ConsumeFieldValue(number, wire, data); size >= 0 {
		payload = data[:size]
	}
	if size < 0 {
		return nil, nil, errMalformed
	}
	return payload, data[size:], nil
}

// field passes over a value of another wire type, as it would an unknown field.
func (r *reader) field(p *partial, f *field, wire protowire.Type, payload []byte) error {
	switch {
	case wire != f.wire && wire == protowire.BytesType && f.list >= 0:
		return r.packed(p, f, payload)
	case wire != f.wire:
		return nil
	case f.message != nil && f.list < 0 && f.branches == 0 && !p.Fields[f.slot].IsNull():
		if !slices.Contains(p.split, f) {
			p.split = append(p.split, f)
		}
		return nil
	}
	discard := p.Discards(f.slot)
	v, err := r.value(f, payload, discard)
	switch {
	case f.list >= 0 && !discard:
		p.lists[f.list] = append(p.lists[f.list], v)
	case f.branches > 0:
		p.Fields[f.slot], err = shape.Branch(f.branches, f.branch, v), cmp.Or(err, r.budget.Hold(f.branches))
	default:
		p.Fields[f.slot] = v
	}
	return err
}

func (r *reader) packed(p *partial, f *field, data []byte) error {
	for len(data) > 0 {
		payload, rest, err := cutValue(f.number, f.wire, data)
		if err != nil {
			return err
		}
		if !p.Discards(f.slot) {
			p.lists[f.list] = append(p.lists[f.list], f.numeric(payload))
		}
		data = rest
	}
	return nil
}

// merge reads a message from all its pieces, which is how Protobuf joins them.
func (r *reader) merge(p *partial, f *field, body []byte) (err error) {
	if err := r.budget.Spend(len(body)); err != nil {
		return err
	}
	var joined []byte
	for len(body) > 0 {
		number, wire, payload, rest, _ := cutField(body) // It has been read once already.
		if number == f.number && wire == f.wire {
			joined = append(joined, payload...)
		}
		body = rest
	}
	p.Fields[f.slot], err = r.value(f, joined, false)
	return err
}

func (p *partial) finishLists(m *message) {
	for _, f := range m.fields {
		switch {
		case f.isMap:
			entries := make([]types.Entry, len(p.lists[f.list]))
			for i, entry := range p.lists[f.list] {
				entries[i] = types.Entry{Key: entry.Fields()[0], Value: entry.Fields()[1]}
			}
			p.Fields[f.slot] = shape.NewMap(entries)
		case f.list >= 0:
			p.Fields[f.slot] = types.NewArray(p.lists[f.list])
		}
	}
}

func (r *reader) value(f *field, payload []byte, discard bool) (types.Value, error) {
	switch {
	case f.wire != protowire.BytesType:
		return f.numeric(payload), nil
	case f.message != nil:
		fields, err := r.message(f.message, payload, nil)
		if err != nil || f.standIn == nil {
			return types.NewStruct(fields), err
		}
		return f.standIn.value(fields)
	case f.kind == protoreflect.StringKind && f.strictUTF8 && !utf8.Valid(payload):
		return types.Value{}, errNotUTF8
	case discard:
		return types.Value{}, nil
	case f.kind == protoreflect.StringKind:
		return scalar.Text(payload), nil
	default:
		return types.NewBytes(bytes.Clone(payload)), nil
	}
}

func (f *field) numeric(payload []byte) types.Value {
	var bits uint64
	switch f.wire {
	case protowire.VarintType:
		bits, _ = protowire.ConsumeVarint(payload)
	case protowire.Fixed32Type:
		narrow, _ := protowire.ConsumeFixed32(payload)
		bits = uint64(narrow)
	default:
		bits, _ = protowire.ConsumeFixed64(payload)
	}
	switch f.kind {
	case protoreflect.BoolKind:
		return types.NewBoolean(bits != 0)
	case protoreflect.EnumKind:
		return f.symbol(protoreflect.EnumNumber(bits))
	case protoreflect.Int32Kind, protoreflect.Sfixed32Kind:
		return types.NewInteger(int32(bits))
	case protoreflect.Sint32Kind:
		return types.NewInteger(int32(protowire.DecodeZigZag(bits & math.MaxUint32)))
	case protoreflect.Uint32Kind:
		return types.NewBigint(int64(uint32(bits)))
	case protoreflect.Sint64Kind:
		return types.NewBigint(protowire.DecodeZigZag(bits))
	case protoreflect.FloatKind:
		return types.NewDouble(float64(math.Float32frombits(uint32(bits))))
	case protoreflect.DoubleKind:
		return types.NewDouble(math.Float64frombits(bits))
	default:
		return types.NewBigint(int64(bits))
	}
}

// Package protobuf reads and writes Protobuf messages, with the types that
// Kafka Connect gives a schema.
//
// Records go straight between the wire and SQL values, without the cost of a
// dynamic message.
package protobuf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// Promotions are the changes that leave a field's encoding readable.
var Promotions = shape.Promotions{
	types.Boolean: {types.Integer, types.Bigint},
	types.Integer: {types.Boolean, types.Bigint},
	types.Bigint:  {types.Boolean, types.Integer},
	types.String:  {types.Bytes},
	types.Bytes:   {types.String},
}

var scalarTypes = map[protoreflect.Kind]struct {
	wire protowire.Type
	zero types.Value
}{
	protoreflect.BoolKind:     {protowire.VarintType, types.NewBoolean(false)},
	protoreflect.EnumKind:     {protowire.VarintType, types.NewString("")},
	protoreflect.Int32Kind:    {protowire.VarintType, types.NewInteger(0)},
	protoreflect.Sint32Kind:   {protowire.VarintType, types.NewInteger(0)},
	protoreflect.Uint32Kind:   {protowire.VarintType, types.NewBigint(0)},
	protoreflect.Int64Kind:    {protowire.VarintType, types.NewBigint(0)},
	protoreflect.Sint64Kind:   {protowire.VarintType, types.NewBigint(0)},
	protoreflect.Uint64Kind:   {protowire.VarintType, types.NewBigint(0)},
	protoreflect.Sfixed32Kind: {protowire.Fixed32Type, types.NewInteger(0)},
	protoreflect.Fixed32Kind:  {protowire.Fixed32Type, types.NewBigint(0)},
	protoreflect.FloatKind:    {protowire.Fixed32Type, types.NewDouble(0)},
	protoreflect.Sfixed64Kind: {protowire.Fixed64Type, types.NewBigint(0)},
	protoreflect.Fixed64Kind:  {protowire.Fixed64Type, types.NewBigint(0)},
	protoreflect.DoubleKind:   {protowire.Fixed64Type, types.NewDouble(0)},
	protoreflect.StringKind:   {protowire.BytesType, types.NewString("")},
	protoreflect.BytesKind:    {protowire.BytesType, types.NewBytes(nil)},
}

// A message is a message type as it is encoded.
type message struct {
	descriptor protoreflect.MessageDescriptor
	shape      *shape.Node
	fields     []*field      // by number
	unset      []types.Value // what an empty message reads as
	lists      int           // how many fields are repeated
}

type field struct {
	descriptor protoreflect.FieldDescriptor
	number     protowire.Number
	kind       protoreflect.Kind
	wire       protowire.Type
	message    *message
	standIn    *standIn

	slot     int // in the message's STRUCT
	branch   int // in the STRUCT of its oneof, which is at slot
	branches int // zero outside a oneof
	list     int // its place among the repeated fields, or -1

	isMap, packed, presence, strictUTF8 bool
}

// Parse reads a .proto file, whose imports are given by name.
func Parse(text string, imports map[string]string) (shape.Schema, error) {
	file, err := (&linker{imports: imports}).link("schema", text)
	if err != nil {
		return nil, err
	}
	return compiler{}.schema(file.Messages(), nil), nil
}

// A compiler remembers messages, which can hold themselves.
type compiler map[protoreflect.FullName]*message

// schema indexes each message by its path in the file. The first has a short form too.
func (c compiler) schema(descriptors protoreflect.MessageDescriptors, parent []int) (schema shape.Schema) {
	for i := range descriptors.Len() {
		d, path := descriptors.Get(i), append(slices.Clip(parent), i)
		m := c.message(d)
		entry := shape.Message{Name: string(d.FullName()), Index: []byte{0}, Shape: m.shape, Coder: m}
		if len(parent) == 0 && i == 0 {
			schema = append(schema, entry)
		}
		entry.Index = binary.AppendVarint(nil, int64(len(path)))
		for _, step := range path {
			entry.Index = binary.AppendVarint(entry.Index, int64(step))
		}
		schema = append(append(schema, entry), c.schema(d.Messages(), path)...)
	}
	return schema
}

// message puts the oneofs before the other fields, as Connect does.
func (c compiler) message(d protoreflect.MessageDescriptor) *message {
	if m, ok := c[d.FullName()]; ok {
		return m
	}
	m := &message{descriptor: d, shape: &shape.Node{Kind: types.Struct}}
	c[d.FullName()] = m
	for i := range d.Oneofs().Len() {
		if oneof := d.Oneofs().Get(i); !oneof.IsSynthetic() {
			c.addOneof(m, oneof)
		}
	}
	for i := range d.Fields().Len() {
		fd := d.Fields().Get(i)
		if oneof := fd.ContainingOneof(); oneof == nil || oneof.IsSynthetic() {
			f, described := c.addField(m, fd)
			m.addSlot(described, f.unset())
		}
	}
	slices.SortFunc(m.fields, func(a, b *field) int { return cmp.Compare(a.number, b.number) })
	return m
}

func (m *message) addSlot(described shape.Field, unset types.Value) {
	m.shape.Fields, m.unset = append(m.shape.Fields, described), append(m.unset, unset)
}

func (c compiler) addOneof(m *message, oneof protoreflect.OneofDescriptor) {
	union := &shape.Node{Kind: types.Struct}
	for i := range oneof.Fields().Len() {
		f, described := c.addField(m, oneof.Fields().Get(i))
		f.branch, f.branches = i, oneof.Fields().Len()
		union.Fields = append(union.Fields, described)
	}
	name := fmt.Sprintf("%s_%d", oneof.Name(), oneof.Index())
	m.addSlot(shape.Field{Name: name, Tag: string(oneof.Name()), Type: union, Optional: true}, types.Value{})
}

// addField adds a field for the slot that comes next.
func (c compiler) addField(m *message, d protoreflect.FieldDescriptor) (*field, shape.Field) {
	f := &field{
		descriptor: d, number: d.Number(), kind: d.Kind(), slot: len(m.shape.Fields), list: -1,
		packed: d.IsPacked(), presence: d.HasPresence(), strictUTF8: d.Syntax() != protoreflect.Proto2,
	}
	node := c.typeOf(f)
	switch {
	case f.kind == protoreflect.GroupKind:
		return f, shape.Field{Name: string(d.Name()), Type: node, Optional: true}
	case d.Cardinality() == protoreflect.Repeated:
		node, f.list = f.repeat(node), m.lists
		m.lists++
	}
	m.fields = append(m.fields, f)
	return f, shape.Field{Name: string(d.Name()), Tag: strconv.Itoa(int(f.number)), Type: node, Optional: true}
}

func (c compiler) typeOf(f *field) *shape.Node {
	if f.kind != protoreflect.MessageKind {
		t, connectType := scalarTypes[f.kind], parameter(f.descriptor, "connect.type")
		f.wire = t.wire
		return &shape.Node{Kind: t.zero.Kind(), Narrow: f.kind == protoreflect.FloatKind || connectType == "int8" || connectType == "int16"}
	}
	f.wire, f.message = protowire.BytesType, c.message(f.descriptor.Message())
	if f.standIn = standInFor(f.message); f.standIn == nil {
		return f.message.shape
	}
	return f.standIn.shape(f)
}

// repeat tells a map from a list by the name and the fields of its messages.
func (f *field) repeat(elem *shape.Node) *shape.Node {
	d := f.descriptor.Message()
	f.isMap = d != nil && strings.HasSuffix(string(d.Name()), "Entry") && len(elem.Fields) == 2 && d.Fields().Len() == 2 &&
		elem.Fields[0].Name == "key" && elem.Fields[1].Name == "value"
	if f.isMap {
		return &shape.Node{Kind: types.Map, Key: elem.Fields[0].Type, Elem: elem.Fields[1].Type}
	}
	return &shape.Node{Kind: types.Array, Elem: elem}
}

// unset is what the field reads as when a record leaves it out.
func (f *field) unset() types.Value {
	switch {
	case f.isMap:
		return types.NewMap(nil)
	case f.list >= 0:
		return types.NewArray(nil)
	case f.presence:
		return types.Value{}
	case f.kind == protoreflect.EnumKind:
		return f.symbol(0)
	default:
		return scalarTypes[f.kind].zero
	}
}

func (f *field) symbol(number protoreflect.EnumNumber) types.Value {
	enum := f.descriptor.Enum()
	if value := enum.Values().ByNumber(number); value != nil {
		return types.NewString(string(value.Name()))
	}
	return types.NewString(fmt.Sprintf("UNKNOWN_ENUM_VALUE_%s_%d", enum.Name(), number))
}

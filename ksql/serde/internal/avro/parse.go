// Package avro reads and writes Avro's binary encoding, with the types that
// Kafka Connect gives a schema.
//
// The library parses and checks schemas. Records go straight to and from SQL
// values, since its decoder would build a map for each.
package avro

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	avrolib "github.com/twmb/avro"

	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// Promotions are those of Avro's schema resolution.
var Promotions = shape.Promotions{
	types.Integer: {types.Bigint, types.Double},
	types.Bigint:  {types.Double},
	types.String:  {types.Bytes},
	types.Bytes:   {types.String, types.Decimal},
	types.Decimal: {types.Bytes},
}

type wireType uint8

const (
	nullType wireType = iota
	booleanType
	intType
	longType
	floatType
	doubleType
	bytesType
	stringType
	fixedType
	enumType
	arrayType
	mapType
	recordType
	unionType
)

var plainTypes = map[string]struct {
	wire wireType
	kind types.Kind
}{
	"null":    {nullType, types.Null},
	"boolean": {booleanType, types.Boolean},
	"int":     {intType, types.Integer},
	"long":    {longType, types.Bigint},
	"float":   {floatType, types.Double},
	"double":  {doubleType, types.Double},
	"bytes":   {bytesType, types.Bytes},
	"string":  {stringType, types.String},
	"fixed":   {fixedType, types.Bytes},
	"enum":    {enumType, types.String},
	"array":   {arrayType, types.Array},
	"map":     {mapType, types.Map},
	"record":  {recordType, types.Struct},
	"error":   {recordType, types.Struct},
	"union":   {unionType, types.Struct},
}

// A node is a type as it is encoded.
type node struct {
	wire     wireType
	shape    *shape.Node
	name     string // of a named type, without its namespace; otherwise of the type
	size     int
	symbols  []string
	items    *node   // an array's or a map's
	children []*node // a record's fields or a union's branches
	null     int     // a union's branch for null, or -1
	entry    bool    // a record that Connect uses for a map's key and value
}

// optional reports whether the node is just another type or null.
func (n *node) optional() bool { return n.wire == unionType && len(n.children) == 2 && n.null >= 0 }

func (n *node) nullable() bool { return n.wire == nullType || n.wire == unionType && n.null >= 0 }

var javaNames = avrolib.WithLaxNames(avrolib.JavaNaming)

// Parse reads a schema. Each import must come after those that it uses.
func Parse(text string, imports []string) (shape.Schema, error) {
	var cache avrolib.SchemaCache
	p := parser{named: map[string]*node{}}
	var message shape.Message
	for _, text := range append(slices.Clone(imports), text) {
		parsed, err := cache.Parse(text, javaNames)
		if err != nil {
			return nil, err
		}
		tree := parsed.Root()
		root := p.node(tree)
		message = shape.Message{Name: fullName(tree), Shape: root.shape, Coder: root}
	}
	for _, d := range p.defaults {
		if err := d.resolve(); err != nil {
			return nil, fmt.Errorf("the default of field %s: %w", d.field.Name, err)
		}
	}
	return shape.Schema{message}, nil
}

// Same reports whether two schemas without imports have the same names and encoding.
func Same(a, b string) bool {
	first, firstErr := avrolib.Parse(a, javaNames)
	second, secondErr := avrolib.Parse(b, javaNames)
	return firstErr == nil && secondErr == nil && slices.Equal(first.Canonical(), second.Canonical())
}

type parser struct {
	named    map[string]*node
	defaults []pendingDefault
}

func (p *parser) node(s *avrolib.SchemaNode) *node {
	plain, ok := plainTypes[s.Type]
	if !ok || plain.wire >= fixedType && p.refers(s) {
		return p.named[s.Type]
	}
	n := &node{wire: plain.wire, shape: &shape.Node{Kind: plain.kind, Enum: plain.wire == enumType}, name: s.Type, size: s.Size, symbols: s.Symbols}
	if name := fullName(s); name != "" {
		n.name, p.named[name] = simpleName(name), n
	}
	switch n.wire {
	case arrayType:
		n.setItems(p.node(s.Items))
	case mapType:
		n.items = p.node(s.Values)
		n.shape.Key, n.shape.Elem = &shape.Node{Kind: types.String}, n.items.shape
	case recordType:
		p.record(n, s)
	case unionType:
		p.union(n, s)
	default:
		refine(n, s)
	}
	return n
}

// refers tells a use of a type that is named "map", say, from a map.
func (p *parser) refers(s *avrolib.SchemaNode) bool {
	return p.named[s.Type] != nil && s.Name == "" && s.Items == nil && s.Values == nil && s.Branches == nil
}

func (n *node) setItems(items *node) {
	n.items, n.shape.Elem = items, items.shape
	if items.entry && len(items.children) == 2 {
		*n.shape = shape.Node{Kind: types.Map, Key: items.children[0].shape, Elem: items.children[1].shape}
	}
}

func (p *parser) record(n *node, s *avrolib.SchemaNode) {
	n.entry = len(s.Fields) == 2 &&
		(s.Props["connect.internal.type"] == "MapEntry" || fullName(s) == "io.confluent.connect.avro.MapEntry")
	n.shape.Fields = make([]shape.Field, len(s.Fields))
	for i := range s.Fields {
		f := &s.Fields[i]
		child := p.node(&f.Type)
		n.children = append(n.children, child)
		n.shape.Fields[i] = shape.Field{Name: f.Name, Tag: f.Name, Type: child.shape, Optional: child.nullable()}
		if f.Default != nil {
			p.defaults = append(p.defaults, pendingDefault{f, child, &n.shape.Fields[i]})
		}
	}
}

func (p *parser) union(n *node, s *avrolib.SchemaNode) {
	n.null = -1
	for i := range s.Branches {
		branch := p.node(&s.Branches[i])
		n.children = append(n.children, branch)
		if branch.wire == nullType {
			n.null = i
		} else {
			n.shape.Fields = append(n.shape.Fields, shape.Field{Name: branch.name, Tag: branch.name, Type: branch.shape, Optional: true})
		}
	}
	if n.optional() {
		n.shape = n.shape.Fields[0].Type
	}
}

// refine applies a scalar's logical type. Those that count microseconds stay BIGINT.
func refine(n *node, s *avrolib.SchemaNode) {
	is := func(logicalType, connectName string) bool {
		return s.LogicalType == logicalType || s.Props["connect.name"] == connectPrefix+connectName
	}
	connectType := s.Props["connect.type"]
	n.shape.Narrow = n.wire == floatType || n.wire == intType && (connectType == "int8" || connectType == "int16")
	switch {
	case n.wire == intType && is("date", "Date"):
		n.shape.Kind = types.Date
	case n.wire == intType && is("time-millis", "Time"):
		n.shape.Kind = types.Time
	case n.wire == longType && is("timestamp-millis", "Timestamp"):
		n.shape.Kind = types.Timestamp
	case n.shape.Kind == types.Bytes && is("decimal", "Decimal"):
		parameters, _ := s.Props["connect.parameters"].(map[string]any)
		precision, _ := strconv.Atoi(fmt.Sprint(parameters["connect.decimal.precision"]))
		scale, _ := strconv.Atoi(fmt.Sprint(parameters["scale"]))
		n.shape.Kind, n.shape.Scale = types.Decimal, cmp.Or(s.Scale, scale)
		n.shape.Precision = cmp.Or(s.Precision, precision, shape.DefaultPrecision)
	}
}

// A pendingDefault waits until every type that it may hold is complete.
type pendingDefault struct {
	source *avrolib.SchemaField
	node   *node
	field  *shape.Field
}

// resolve has the library encode the default, so that it is read like any other value.
func (d pendingDefault) resolve() error {
	schema, err := d.source.Type.Schema(javaNames)
	if err != nil {
		return err
	}
	encoded, err := schema.Encode(d.source.Default)
	if err != nil {
		return err
	}
	d.field.Default, err = d.node.Read(encoded, nil)
	return err
}

// Package jsonschema reads and writes JSON by a JSON Schema, with the types
// that Kafka Connect gives it. Like ksqlDB, it checks no other constraint.
package jsonschema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// Promotions let a schema accept more numbers.
var Promotions = shape.Promotions{
	types.Integer: {types.Bigint, types.Double, types.Decimal},
	types.Bigint:  {types.Integer, types.Double, types.Decimal},
	types.Double:  {types.Decimal},
	types.Decimal: {types.Double},
}

const (
	connectPrefix = "org.apache.kafka.connect.data."
	branchPrefix  = "io.confluent.connect.json.OneOf.field."
)

// A node is a type as it is encoded.
type node struct {
	shape    *shape.Node
	scalar   types.Type
	items    *node   // an array's or a map's; for a map written as an array, its entries
	entries  bool    // a map written as an array of keys and values
	union    bool    // children are alternatives, not properties
	children []*node // in the order of the shape's fields
	places   map[string]int
	labels   []string // the properties' names in JSON
}

// A use is a type in one place, where it may also be null.
type use struct {
	*node
	nullable bool
}

// Parse reads a schema, whose imports are given by the names that $ref uses.
// It fetches nothing.
func Parse(text string, imports map[string]string) (shape.Schema, error) {
	p := parser{imports: imports, documents: map[string]*element{}, uses: map[*element]use{}}
	document, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	if !document.is(jx.Object) && !document.is(jx.Bool) {
		return nil, errors.New("it is not a JSON object")
	}
	root := p.use(document)
	for _, d := range p.defaults {
		d.field.Default, _ = d.node.Read(d.value.raw, nil) // A default need not fit its type.
	}
	return shape.Schema{{Name: document.get("title").text(), Shape: root.shape, Coder: root.node}}, p.err
}

type parser struct {
	imports   map[string]string
	documents map[string]*element
	uses      map[*element]use
	defaults  []pendingDefault
	depth     int
	err       error
}

// A pendingDefault waits until every type that it may hold is complete.
type pendingDefault struct {
	value *element
	node  *node
	field *shape.Field
}

func (p *parser) use(e *element) use {
	if u, ok := p.uses[e]; ok {
		return u
	}
	defer func() { p.depth-- }()
	if p.depth++; p.depth > 10*shape.MaxDepth {
		p.fail(errors.New("a $ref leads only to itself"))
	}
	alternatives := slices.Concat(e.get("oneOf").all(), e.get("anyOf").all())
	switch ref := e.get("$ref"); {
	case e == nil || p.err != nil:
		return use{node: &node{shape: &shape.Node{}}}
	case ref != nil:
		return p.use(p.resolve(ref))
	case alternatives != nil && e.get("properties") == nil:
		return p.oneOf(e, alternatives)
	case e.get("type").is(jx.Array):
		return p.oneOf(e, splitByType(e))
	case e.get("allOf") != nil:
		return p.allOf(e)
	default:
		return p.plain(e, []*element{e})
	}
}

func (p *parser) resolve(ref *element) *element {
	name, fragment, _ := strings.Cut(ref.text(), "#")
	document := ref.root
	if name != "" && name != document.get("$id").text() {
		document = p.imported(name)
	}
	target := document.at(fragment)
	if target == nil {
		p.fail(fmt.Errorf("$ref %q is neither in the schema nor among its references", ref.text()))
	}
	return target
}

func (p *parser) imported(name string) *element {
	name = strings.TrimPrefix(name, "./")
	if text, ok := p.imports[name]; ok && p.documents[name] == nil {
		document, err := parseDocument(text)
		p.documents[name] = document
		p.fail(err)
	}
	return p.documents[name]
}

// splitByType turns "type": [a, b] into one schema for each.
func splitByType(e *element) (alternatives []*element) {
	for _, name := range e.get("type").all() {
		alone := *e
		alone.children = append([]*element{{name: "type", raw: name.raw}}, e.children...)
		alternatives = append(alternatives, &alone)
	}
	return alternatives
}

func (p *parser) oneOf(e *element, alternatives []*element) use {
	branches := slices.DeleteFunc(slices.Clone(alternatives), func(a *element) bool { return a.get("type").text() == "null" })
	nullable := len(branches) < len(alternatives)
	if len(branches) == 1 {
		p.uses[e] = use{p.use(branches[0]).node, nullable}
		return p.uses[e]
	}
	n := &node{shape: &shape.Node{Kind: types.Struct}, union: true}
	p.uses[e] = use{n, nullable}
	for i, branch := range branches {
		child, name := p.use(branch).node, branchPrefix+strconv.Itoa(i)
		n.children = append(n.children, child)
		n.shape.Fields = append(n.shape.Fields, shape.Field{Name: name, Tag: name, Type: child.shape, Optional: true})
	}
	return p.uses[e]
}

// allOf joins the properties of objects. Of other schemas, the first with a type counts.
func (p *parser) allOf(e *element) use {
	parts := []*element{e}
	for i := 0; i < len(parts); i++ {
		more := slices.Clone(parts[i].get("allOf").all())
		if ref := parts[i].get("$ref"); ref != nil {
			more = append(more, p.resolve(ref))
		}
		parts = append(parts, slices.DeleteFunc(more, func(m *element) bool { return slices.Contains(parts, m) })...)
	}
	typed := slices.IndexFunc(parts, func(part *element) bool { return typeName(part) != "" })
	switch {
	case typed < 0:
		return p.use(nil)
	case typeName(parts[typed]) == "object":
		return p.plain(e, parts[typed:])
	default:
		return p.plain(e, parts[typed:typed+1])
	}
}

func typeName(e *element) string {
	switch name := e.get("type").text(); {
	case name != "":
		return name
	case e.get("properties") != nil:
		return "object"
	case e.get("items") != nil:
		return "array"
	case e.get("enum") != nil || e.get("const").is(jx.String):
		return "string"
	default:
		return ""
	}
}

// plain makes the node for e, which only an object has more than one part of.
func (p *parser) plain(e *element, parts []*element) use {
	n := &node{shape: &shape.Node{}}
	p.uses[e] = use{node: n}
	s := parts[0]
	switch name, isMap := typeName(s), s.get("connect.type").text() == "map"; {
	case name == "object" && isMap:
		n.items = p.use(s.get("additionalProperties")).node
		*n.shape = shape.Node{Kind: types.Map, Key: &shape.Node{Kind: types.String}, Elem: n.items.shape}
	case name == "object":
		p.object(n, parts)
	case name == "array":
		n.items = p.use(s.get("items")).node
		*n.shape = shape.Node{Kind: types.Array, Elem: n.items.shape}
		if isMap {
			n.asEntries()
		}
	default:
		*n.shape = scalarShape(name, s)
		n.scalar = types.Type{Kind: n.shape.Kind, Precision: n.shape.Precision, Scale: n.shape.Scale}
	}
	return p.uses[e]
}

func (n *node) asEntries() {
	key, hasKey := n.items.places["key"]
	value, hasValue := n.items.places["value"]
	if hasKey && hasValue {
		n.entries = true
		*n.shape = shape.Node{Kind: types.Map, Key: n.items.children[key].shape, Elem: n.items.children[value].shape}
	}
}

func (p *parser) object(n *node, parts []*element) {
	properties, required := propertiesOf(parts)
	*n.shape = shape.Node{Kind: types.Struct, Fields: make([]shape.Field, len(properties))}
	places := map[string]int{}
	for i, property := range properties {
		u, name := p.use(property), property.name
		places[name] = i
		n.children, n.labels = append(n.children, u.node), append(n.labels, string(scalar.AppendJSONString(nil, name))+":")
		n.shape.Fields[i] = shape.Field{Name: name, Tag: name, Type: u.shape, Optional: u.nullable || !required[name]}
		if value := property.get("default"); value != nil {
			p.defaults = append(p.defaults, pendingDefault{value, u.node, &n.shape.Fields[i]})
		}
	}
	n.places = places
}

// propertiesOf returns them in the order of their connect.index, if they have one.
func propertiesOf(parts []*element) (properties []*element, required map[string]bool) {
	required, seen := map[string]bool{}, map[string]bool{}
	for _, part := range parts {
		for _, property := range part.get("properties").all() {
			if !seen[property.name] {
				properties, seen[property.name] = append(properties, property), true
			}
		}
		for _, name := range part.get("required").all() {
			required[name.text()] = true
		}
	}
	index := func(property *element) int {
		if i, ok := property.get("connect.index").number(); ok {
			return i
		}
		return math.MaxInt
	}
	sortAsJava(properties, func(property *element) string { return property.name })
	slices.SortStableFunc(properties, func(a, b *element) int { return cmp.Compare(index(a), index(b)) })
	return properties, required
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

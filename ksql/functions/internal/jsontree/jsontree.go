// Package jsontree reads and writes JSON as ksqlDB's functions do: members keep
// their order and numbers their digits. A Node is not changed once it is built.
package jsontree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-faster/jx"
)

// maxDepth bounds the nesting of arrays and objects.
const maxDepth = 1000

// maxValues bounds a tree, which takes thirty times the memory of a text such as [0,0,0].
const maxValues = 1_000_000

// ErrTooLarge is for a text that may well be JSON.
var ErrTooLarge = fmt.Errorf("the JSON has more values than the limit of %d", maxValues)

// Node is a JSON value.
type Node struct {
	Type  jx.Type
	Name  string // of a member of an object
	Text  string // a string's content, or how another scalar is spelled
	Items []Node // an array's elements or an object's members
}

// Parse reads the value with which text begins, and ignores what follows it.
func Parse(text string) (Node, error) {
	room := maxValues
	root, err := read(jx.DecodeStr(text), 0, &room)
	if room < 0 {
		return Node{}, ErrTooLarge
	}
	if err == nil && root.Type != jx.Array && root.Type != jx.Object && root.Type != jx.String {
		// A bare word or number must end at a space: 1,5 is not the number 1.
		err = jx.DecodeStr(strings.Fields(text)[0]).Validate()
	}
	if err != nil {
		return Node{}, fmt.Errorf("%.60q is not JSON, or nests over %d deep", text, maxDepth)
	}
	return root, nil
}

func read(d *jx.Decoder, depth int, room *int) (n Node, err error) {
	if *room--; depth > maxDepth || *room < 0 {
		return n, errors.New("too much")
	}
	add := func(d *jx.Decoder, name string) error {
		item, err := read(d, depth+1, room)
		item.Name = name
		n.Items = append(n.Items, item)
		return err
	}
	switch n.Type = d.Next(); n.Type {
	case jx.Array:
		err = d.Arr(func(d *jx.Decoder) error { return add(d, "") })
	case jx.Object:
		err = d.Obj(add)
		n = Object(n.Items)
	case jx.String:
		n.Text, err = d.Str()
	default:
		var raw jx.Raw
		raw, err = d.Raw()
		n.Text = canonical(strings.TrimSpace(string(raw)))
	}
	return n, err
}

// canonical spells a number as Java's BigDecimal does, which changes only one
// that has an exponent, is tiny or is a negative zero.
func canonical(scalar string) string {
	if !strings.ContainsAny(scalar, "eE") && !strings.HasPrefix(scalar, "-0") && !strings.HasPrefix(scalar, "0.000000") {
		return scalar
	}
	d, _, err := apd.NewFromString(scalar)
	if err != nil {
		return scalar
	}
	d.Negative = d.Negative && !d.IsZero()
	return d.String()
}

// Object makes an object. A name that repeats keeps its first place and its last value.
func Object(members []Node) Node {
	object := Node{Type: jx.Object, Items: make([]Node, 0, len(members))}
	places := make(map[string]int, len(members))
	for _, member := range members {
		if i, seen := places[member.Name]; seen {
			object.Items[i] = member
		} else {
			places[member.Name] = len(object.Items)
			object.Items = append(object.Items, member)
		}
	}
	return object
}

// Content is String, but for a string it has no quotes or escapes.
func (n Node) Content() string {
	if n.Type == jx.String {
		return n.Text
	}
	return n.String()
}

// String spells the value with no spaces.
func (n Node) String() string { return string(n.append(nil)) }

func (n Node) append(dst []byte) []byte {
	switch n.Type {
	case jx.String:
		return AppendString(dst, n.Text)
	case jx.Array:
		return append(n.appendItems(append(dst, '[')), ']')
	case jx.Object:
		return append(n.appendItems(append(dst, '{')), '}')
	default:
		return append(dst, n.Text...)
	}
}

func (n Node) appendItems(dst []byte) []byte {
	for i, item := range n.Items {
		if i > 0 {
			dst = append(dst, ',')
		}
		if n.Type == jx.Object {
			dst = append(AppendString(dst, item.Name), ':')
		}
		dst = item.append(dst)
	}
	return dst
}

// AppendString appends text in quotes, with only the escapes that JSON requires.
func AppendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, b := range []byte(text) {
		if b >= ' ' && b != '"' && b != '\\' {
			dst = append(dst, b)
		} else if i := strings.IndexByte("\"\\\b\t\n\f\r", b); i >= 0 {
			dst = append(dst, '\\', `"\btnfr`[i])
		} else {
			dst = fmt.Appendf(dst, `\u%04X`, b)
		}
	}
	return append(dst, '"')
}

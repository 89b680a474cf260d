package jsonschema

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/internal/shape"
)

// An element is a JSON value in a schema's text. Its methods take nil for an
// element that is not there.
type element struct {
	raw      jx.Raw
	name     string // in its parent: a member's name, or a place in an array
	children []*element
	root     *element
}

func parseDocument(text string) (*element, error) {
	if err := jx.DecodeStr(text).Validate(); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	root := &element{}
	return root, root.fill(jx.DecodeStr(text), root, 0)
}

func (e *element) fill(in *jx.Decoder, root *element, depth int) (err error) {
	const maxDepth = 5 * shape.MaxDepth // A level of a record takes a few levels of schema.
	if depth > maxDepth {
		return fmt.Errorf("it nests more than %d deep", maxDepth)
	}
	kind := in.Next()
	if e.raw, err = in.Raw(); err != nil {
		return err
	}
	e.root = root
	add := func(in *jx.Decoder, name string) error {
		child := &element{name: name}
		e.children = append(e.children, child)
		return child.fill(in, root, depth+1)
	}
	switch kind {
	case jx.Object:
		err = jx.DecodeBytes(e.raw).Obj(add)
	case jx.Array:
		err = jx.DecodeBytes(e.raw).Arr(func(in *jx.Decoder) error { return add(in, strconv.Itoa(len(e.children))) })
	}
	return shape.Cause(err)
}

func (e *element) is(kind jx.Type) bool { return e != nil && e.raw.Type() == kind }

func (e *element) all() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

func (e *element) get(name string) *element {
	for _, child := range e.all() {
		if child.name == name {
			return child
		}
	}
	return nil
}

// text is that of a string or a number, and otherwise empty.
func (e *element) text() string {
	switch {
	case e.is(jx.Number):
		return string(e.raw)
	case e.is(jx.String):
		text, _ := jx.DecodeBytes(e.raw).Str() // The document is valid.
		return text
	default:
		return ""
	}
}

// number takes one in quotes too.
func (e *element) number() (n int, ok bool) {
	n, err := strconv.Atoi(e.text())
	return n, err == nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// at follows the JSON pointer in a URL's fragment.
func (e *element) at(fragment string) *element {
	pointer, err := url.PathUnescape(fragment)
	if err != nil || pointer != "" && pointer[0] != '/' {
		return nil
	}
	for _, step := range strings.Split(pointer, "/")[1:] {
		e = e.get(pointerEscapes.Replace(step))
	}
	return e
}

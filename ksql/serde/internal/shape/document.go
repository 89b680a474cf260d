package shape

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// Describe returns a value of the node's type in a form that needs no schema:
// each STRUCT becomes a MAP from its fields' names, and each key a STRING.
func (n *Node) Describe(v types.Value) types.Value {
	var entries []types.Entry
	switch v.Kind() {
	case types.Array:
		elems := make([]types.Value, len(v.Elems()))
		for i, elem := range v.Elems() {
			elems[i] = n.Elem.Describe(elem)
		}
		return types.NewArray(elems)
	case types.Map:
		for _, e := range v.Entries() {
			key, _ := Conversion(asText).Apply(e.Key) // Any value has a text.
			entries = append(entries, types.Entry{Key: key, Value: n.Elem.Describe(e.Value)})
		}
	case types.Struct:
		for i, f := range n.Fields {
			entries = append(entries, types.Entry{Key: types.NewString(f.Name), Value: f.Type.Describe(v.Fields()[i])})
		}
	default:
		return v
	}
	return types.NewMap(entries)
}

// FromJSON reads well-formed JSON as people write it for a value of the node's
// type. Members match fields in any letter case, unknown ones are dropped, and
// a scalar goes by its text, in quotes or not.
func (n *Node) FromJSON(raw []byte) (types.Value, error) {
	raw = bytes.TrimSpace(raw)
	switch first := raw[0]; {
	case first == 'n' || n.Kind == types.Null:
		return types.Value{}, nil
	case n.Kind == types.Array && first == '[':
		return n.arrayFromJSON(raw)
	case n.Kind == types.Map && first == '{':
		return n.mapFromJSON(raw)
	case n.Kind == types.Struct && first == '{':
		return n.structFromJSON(raw)
	case first != '"':
		return n.parse(raw)
	}
	text, err := scalar.UnquoteJSON(raw)
	if err != nil {
		return types.Value{}, err
	}
	return n.parse(text)
}

func (n *Node) nextFromJSON(in *jx.Decoder) (types.Value, error) {
	raw, err := in.Raw()
	if err != nil {
		return types.Value{}, err
	}
	return n.FromJSON(raw)
}

func (n *Node) arrayFromJSON(raw []byte) (types.Value, error) {
	var elems []types.Value
	err := jx.DecodeBytes(raw).Arr(func(in *jx.Decoder) error {
		elem, err := n.Elem.nextFromJSON(in)
		elems = append(elems, elem)
		return err
	})
	return types.NewArray(elems), Cause(err)
}

func (n *Node) mapFromJSON(raw []byte) (types.Value, error) {
	var entries []types.Entry
	err := jx.DecodeBytes(raw).ObjBytes(func(in *jx.Decoder, name []byte) (err error) {
		var e types.Entry
		if e.Key, err = n.Key.parse(name); err == nil {
			e.Value, err = n.Elem.nextFromJSON(in)
		}
		entries = append(entries, e)
		return err
	})
	return NewMap(entries), Cause(err)
}

func (n *Node) structFromJSON(raw []byte) (types.Value, error) {
	fields := make([]types.Value, len(n.Fields))
	find := n.finder()
	err := jx.DecodeBytes(raw).Obj(func(in *jx.Decoder, name string) (err error) {
		i, found := find(name)
		if !found {
			return in.Skip()
		}
		if fields[i], err = n.Fields[i].Type.nextFromJSON(in); err != nil {
			return fmt.Errorf("field %s: %w", name, err)
		}
		return nil
	})
	return types.NewStruct(fields), Cause(err)
}

// Cause takes off the word "callback" that jx puts before an error of ours.
func Cause(err error) error {
	if wrapper, ok := err.(interface{ Unwrap() error }); ok && strings.HasPrefix(err.Error(), "callback") {
		return wrapper.Unwrap()
	}
	return err
}

func (n *Node) parse(text []byte) (types.Value, error) {
	t := n.scalarType()
	switch n.Kind {
	case types.String:
		return scalar.Text(text), nil
	case types.Boolean:
		if isTrue := bytes.EqualFold(text, []byte("true")); isTrue || bytes.EqualFold(text, []byte("false")) {
			return types.NewBoolean(isTrue), nil
		}
	case types.Decimal:
		if exact, ok := scalar.ParseNumber(text); ok {
			rounded, err := types.RoundDecimal(exact, n.Scale, apd.RoundHalfUp)
			return types.NewDecimal(rounded), err
		}
	case types.Array, types.Map, types.Struct:
	default:
		return scalar.Parse(text, &t)
	}
	return types.Value{}, fmt.Errorf("%q is not a %s", scalar.Excerpt(text), n.Kind)
}

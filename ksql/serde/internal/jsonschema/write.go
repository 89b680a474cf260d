package jsonschema

import (
	"fmt"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// Append implements [shape.Coder].
func (n *node) Append(dst []byte, v types.Value) ([]byte, error) {
	switch {
	case !v.Kind().Nested():
		return scalar.AppendJSON(dst, v), nil
	case n.union:
		if i, chosen := shape.Chosen(v); i >= 0 {
			return n.children[i].Append(dst, chosen)
		}
		return append(dst, "null"...), nil
	case n.entries:
		return n.items.appendArray(dst, n.items.asObjects(v.Entries()))
	case v.Kind() == types.Array:
		return n.items.appendArray(dst, v.Elems())
	case v.Kind() == types.Map:
		return n.items.appendMembers(dst, v.Entries())
	default:
		return n.appendObject(dst, v.Fields())
	}
}

func (n *node) asObjects(entries []types.Entry) []types.Value {
	objects := make([]types.Value, len(entries))
	for i, e := range entries {
		fields := make([]types.Value, len(n.children))
		fields[n.places["key"]], fields[n.places["value"]] = e.Key, e.Value
		objects[i] = types.NewStruct(fields)
	}
	return objects
}

func (n *node) appendArray(dst []byte, elems []types.Value) (_ []byte, err error) {
	dst = append(dst, '[')
	for i, elem := range elems {
		if dst, err = n.Append(scalar.AppendComma(dst, i), elem); err != nil {
			return nil, fmt.Errorf("element %d: %w", i+1, err)
		}
	}
	return append(dst, ']'), nil
}

func (n *node) appendMembers(dst []byte, entries []types.Entry) (_ []byte, err error) {
	dst = append(dst, '{')
	for i, e := range entries {
		if e.Key.IsNull() {
			return nil, fmt.Errorf("a map's key: %w", shape.ErrMissing)
		}
		dst = append(scalar.AppendJSONString(scalar.AppendComma(dst, i), e.Key.Text()), ':')
		if dst, err = n.Append(dst, e.Value); err != nil {
			return nil, fmt.Errorf("key %s: %w", e.Key, err)
		}
	}
	return append(dst, '}'), nil
}

func (n *node) appendObject(dst []byte, values []types.Value) (_ []byte, err error) {
	dst = append(dst, '{')
	for i, child := range n.children {
		f := &n.shape.Fields[i]
		if values[i].IsNull() && f.Required() {
			return nil, fmt.Errorf("field %s: %w", f.Name, shape.ErrMissing)
		}
		if dst, err = child.Append(append(scalar.AppendComma(dst, i), n.labels[i]...), f.Or(values[i])); err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return append(dst, '}'), nil
}

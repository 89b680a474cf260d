package shape

import (
	"errors"
	"fmt"

	"ksqlworkbench/ksql/types"
)

// ErrMissing is a NULL where a schema needs a value.
var ErrMissing = errors.New("the schema allows no NULL here, and has no default")

// Writing returns the conversion from a SQL type to a node that someone else
// wrote. Nothing is coerced, and names must match exactly. Fields that only the
// node has are NULL.
func Writing(from types.Type, to *Node) (Conversion, error) {
	switch {
	case from.Kind != to.Kind:
		return nil, fmt.Errorf("the schema has a %s here, not a %s", to.Kind, from.Kind)
	case to.Kind == types.Decimal:
		return fitDecimal(to.scalarType()), nil
	case to.Kind == types.Struct:
		return writingStruct(from, to)
	case !to.Kind.Nested():
		return nil, nil
	}
	elem, err := Writing(*from.Elem, to.Elem)
	if err != nil || to.Kind == types.Array {
		return convertArray(elem), err
	}
	var key Conversion
	if to.Key.Kind != types.String {
		key = func(v types.Value) (types.Value, error) { return to.Key.parse([]byte(v.Text())) }
	}
	return convertMap(key, elem), nil
}

func writingStruct(from types.Type, to *Node) (Conversion, error) {
	moves := make([]move, len(from.Fields))
	find := to.finder()
	for i, f := range from.Fields {
		place, found := find(f.Name)
		if !found {
			return nil, fmt.Errorf("the schema has no field %s", f.Name)
		}
		if name := to.Fields[place].Name; name != f.Name {
			return nil, fmt.Errorf("the schema has no field %s, only %s: a source with a schema id keeps the letter case", f.Name, name)
		}
		convert, err := Writing(f.Type, to.Fields[place].Type)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		moves[i] = move{name: f.Name, from: i, to: place, convert: convert}
	}
	return convertStruct(moves, len(from.Fields), len(to.Fields)), nil
}

// CheckWritable refuses a node with a number narrower than SQL's, anywhere
// inside. ksqlDB reads such schemas, but will not write with them.
func CheckWritable(n *Node) error { return checkWritable(n, map[*Node]bool{}) }

func checkWritable(n *Node, seen map[*Node]bool) error {
	if n == nil || seen[n] {
		return nil
	}
	seen[n] = true
	if n.Narrow {
		return fmt.Errorf("a number with fewer bits than %s can be read, but not written", n.Kind)
	}
	for _, f := range n.Fields {
		if err := checkWritable(f.Type, seen); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return errors.Join(checkWritable(n.Key, seen), checkWritable(n.Elem, seen))
}

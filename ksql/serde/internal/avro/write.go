package avro

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

// Append implements [shape.Coder].
func (n *node) Append(dst []byte, v types.Value) ([]byte, error) {
	if v.IsNull() && !n.nullable() {
		return nil, shape.ErrMissing
	}
	switch n.wire {
	case booleanType:
		if v.Bool() {
			return append(dst, 1), nil
		}
		return append(dst, 0), nil
	case intType, longType:
		return binary.AppendVarint(dst, v.Int()), nil
	case floatType:
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Float()))), nil
	case doubleType:
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Float())), nil
	case stringType:
		return appendSized(dst, v.Text()), nil
	case bytesType, fixedType:
		return n.appendBlob(dst, v)
	case enumType:
		return n.appendSymbol(dst, v.Text())
	case arrayType, mapType:
		return n.appendCollection(dst, v)
	case recordType:
		return n.appendRecord(dst, v.Fields())
	case unionType:
		return n.appendUnion(dst, v)
	default:
		return dst, nil
	}
}

func appendCount(dst []byte, n int) []byte { return binary.AppendVarint(dst, int64(n)) }

func appendSized[T string | []byte](dst []byte, data T) []byte {
	return append(appendCount(dst, len(data)), data...)
}

func (n *node) appendBlob(dst []byte, v types.Value) ([]byte, error) {
	data := v.Bytes()
	if exact := v.Decimal(); exact != nil {
		scaled, err := types.RoundDecimal(exact, n.shape.Scale, apd.RoundDown)
		if err != nil || scaled != exact && scaled.Cmp(exact) != 0 {
			return nil, fmt.Errorf("%s has more than %d digits after the point", v, n.shape.Scale)
		}
		data = scalar.Unscaled(scaled, n.size)
	}
	if n.wire == bytesType {
		return appendSized(dst, data), nil
	}
	if len(data) != n.size {
		return nil, fmt.Errorf("%s is %d bytes long, not %d", n.name, n.size, len(data))
	}
	return append(dst, data...), nil
}

func (n *node) appendSymbol(dst []byte, symbol string) ([]byte, error) {
	i := slices.Index(n.symbols, symbol)
	if i < 0 {
		return nil, fmt.Errorf("%q is not one of the symbols %v", scalar.Excerpt([]byte(symbol)), n.symbols)
	}
	return appendCount(dst, i), nil
}

// appendCollection writes one block, as Java does.
func (n *node) appendCollection(dst []byte, v types.Value) (_ []byte, err error) {
	if count := len(v.Elems()) + len(v.Entries()); count > 0 {
		dst = appendCount(dst, count)
	}
	for i, elem := range v.Elems() {
		if dst, err = n.items.Append(dst, elem); err != nil {
			return nil, fmt.Errorf("element %d: %w", i+1, err)
		}
	}
	for _, e := range v.Entries() {
		if dst, err = n.appendEntry(dst, e); err != nil {
			return nil, fmt.Errorf("key %s: %w", e.Key, err)
		}
	}
	return append(dst, 0), nil
}

func (n *node) appendEntry(dst []byte, e types.Entry) ([]byte, error) {
	switch {
	case n.wire == arrayType:
		return n.items.appendRecord(dst, []types.Value{e.Key, e.Value})
	case e.Key.IsNull():
		return nil, shape.ErrMissing
	default:
		return n.items.Append(appendSized(dst, e.Key.Text()), e.Value)
	}
}

func (n *node) appendRecord(dst []byte, values []types.Value) (_ []byte, err error) {
	for i, child := range n.children {
		f := &n.shape.Fields[i]
		if dst, err = child.Append(dst, f.Or(values[i])); err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return dst, nil
}

func (n *node) appendUnion(dst []byte, v types.Value) ([]byte, error) {
	i := 0
	if !n.optional() {
		i, v = shape.Chosen(v)
	}
	switch {
	case v.IsNull() && n.null < 0:
		return nil, shape.ErrMissing
	case v.IsNull():
		return appendCount(dst, n.null), nil
	case 0 <= n.null && n.null <= i:
		i++
	}
	return n.children[i].Append(appendCount(dst, i), v)
}

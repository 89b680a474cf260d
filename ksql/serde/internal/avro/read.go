package avro

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

var errShort = errors.New("the record ends before its Avro schema does")

// A reader keeps its first error, and reads zeros from then on.
type reader struct {
	data    []byte
	err     error
	budget  shape.Budget
	discard bool
}

func newReader(body []byte) reader { return reader{data: body, budget: shape.NewBudget(len(body))} }

// Read implements [shape.Coder]. Like Java, it ignores bytes that are left over.
func (n *node) Read(body []byte, row *shape.Row) (types.Value, error) {
	r := newReader(body)
	v := r.value(n, row)
	return v, r.err
}

func (r *reader) value(n *node, row *shape.Row) types.Value {
	switch n.wire {
	case booleanType:
		return types.NewBoolean(r.fixed(1)[0] == 1)
	case intType, longType:
		return r.whole(n)
	case floatType:
		return types.NewDouble(float64(math.Float32frombits(binary.LittleEndian.Uint32(r.fixed(4)))))
	case doubleType:
		return types.NewDouble(math.Float64frombits(binary.LittleEndian.Uint64(r.fixed(8))))
	case stringType:
		return r.text()
	case bytesType:
		return r.blob(n, r.take(r.long()))
	case fixedType:
		return r.blob(n, r.take(int64(n.size)))
	case enumType:
		if i, ok := r.choice(len(n.symbols)); ok {
			return types.NewString(n.symbols[i])
		}
	case arrayType, mapType:
		return r.collection(n)
	case recordType:
		return r.record(n, row)
	case unionType:
		return r.union(n, row)
	}
	return types.Value{}
}

func (r *reader) whole(n *node) types.Value {
	i := r.long()
	if n.wire == intType && i != int64(int32(i)) {
		r.fail(fmt.Errorf("%d is too large for an Avro int", i))
	}
	if n.shape.Kind == types.Time {
		return types.NewTime(i) // Its range matters only if it is read as a TIME.
	}
	v, _ := scalar.Whole(i, n.shape.Kind)
	return v
}

func (r *reader) text() types.Value {
	if text := r.take(r.long()); !r.discard {
		return scalar.Text(text)
	}
	return types.Value{}
}

func (r *reader) blob(n *node, data []byte) types.Value {
	switch {
	case n.shape.Kind == types.Decimal:
		v, err := scalar.FromUnscaled(data, n.shape.Scale)
		r.fail(err)
		return v
	case r.discard:
		return types.Value{}
	default:
		return types.NewBytes(bytes.Clone(data))
	}
}

func (r *reader) collection(n *node) types.Value {
	var elems []types.Value
	var entries []types.Entry
	r.eachItem(func(left int) {
		var key, v types.Value
		switch {
		case n.wire == mapType:
			key, v = r.text(), r.value(n.items, nil)
		case n.shape.Kind == types.Map:
			key, v = r.value(n.items.children[0], nil), r.value(n.items.children[1], nil)
		default:
			v = r.value(n.items, nil)
		}
		switch {
		case r.discard:
		case n.shape.Kind == types.Map:
			entries = append(room(entries, left), types.Entry{Key: key, Value: v})
		default:
			elems = append(room(elems, left), v)
		}
	})
	if n.shape.Kind == types.Map {
		return shape.NewMap(entries)
	}
	return types.NewArray(elems)
}

// room sizes a new slice for the items that a block claims, within reason.
func room[T any](items []T, left int) []T {
	if items == nil {
		return make([]T, 0, min(left, 64))
	}
	return items
}

// eachItem calls read for each item of an array or a map, with how many are left in its block.
func (r *reader) eachItem(read func(left int)) {
	const stepsPerItem = 16 // An item takes memory even if it takes no bytes.
	r.fail(r.budget.Enter())
	for count := r.long(); count != 0; count = r.long() {
		if count < 0 {
			count = -count
			r.long() // the block's size in bytes
		}
		for ; count > 0 && r.err == nil; count-- {
			r.fail(r.budget.Spend(stepsPerItem))
			read(int(min(count, math.MaxInt32)))
		}
	}
	r.budget.Leave()
}

func (r *reader) record(n *node, scratch *shape.Row) types.Value {
	r.fail(r.budget.Enter())
	r.hold(len(n.children))
	row, discard := scratch.Or(len(n.children)), r.discard
	for i := 0; i < len(n.children) && r.err == nil; i++ {
		r.discard = discard || row.Discards(i)
		row.Fields[i] = n.shape.Fields[i].Or(r.value(n.children[i], nil))
	}
	r.discard = discard
	r.budget.Leave()
	return types.NewStruct(row.Fields)
}

func (r *reader) union(n *node, row *shape.Row) types.Value {
	i, ok := r.choice(len(n.children))
	switch {
	case !ok || i == n.null:
		return types.Value{}
	case n.optional():
		return r.value(n.children[i], row)
	}
	v := r.value(n.children[i], nil)
	if 0 <= n.null && n.null < i {
		i--
	}
	r.hold(len(n.shape.Fields))
	return shape.Branch(len(n.shape.Fields), i, v)
}

func (r *reader) hold(fields int) {
	if !r.discard {
		r.fail(r.budget.Hold(fields))
	}
}

// choice reads the place of a union's branch or of an enum's symbol.
func (r *reader) choice(among int) (i int, ok bool) {
	chosen := r.long()
	if chosen < 0 || chosen >= int64(among) {
		r.fail(fmt.Errorf("the record chooses number %d where its Avro schema has %d choices", chosen+1, among))
	}
	return int(chosen), r.err == nil
}

func (r *reader) long() int64 {
	i, size := binary.Varint(r.data)
	if size <= 0 {
		r.fail(errShort)
		return 0
	}
	r.data = r.data[size:]
	return i
}

func (r *reader) take(size int64) []byte {
	if size < 0 || size > int64(len(r.data)) {
		r.fail(errShort)
		return nil
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

// fixed is take for a number, which needs its bytes even after an error.
func (r *reader) fixed(size int64) []byte {
	if taken := r.take(size); taken != nil {
		return taken
	}
	return make([]byte, size)
}

func (r *reader) fail(err error) {
	if err != nil && r.err == nil {
		r.err, r.data = err, nil
	}
}

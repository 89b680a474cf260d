package state

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"ksqlworkbench/ksql/internal/texts"
	"ksqlworkbench/ksql/types"
)

const partitionSize = 4

// AppendPartition appends a partition's number as part of a key.
func AppendPartition(key []byte, partition int) []byte {
	return binary.BigEndian.AppendUint32(key, uint32(partition))
}

// AppendTime appends a time, or another number that is not negative, as part of a key.
func AppendTime(key []byte, time int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(time))
}

// ReadTime reads what AppendTime wrote at the start of key.
func ReadTime(key []byte) int64 { return int64(binary.BigEndian.Uint64(key)) }

// AppendKey appends a row's key so that no key of the same columns is the start
// of another. Text and integers sort as their bytes in the KAFKA format do.
func AppendKey(key []byte, columns []types.Value) []byte {
	for _, v := range columns {
		switch kind := v.Kind(); kind {
		case types.String:
			key = appendTerminated(append(key, byte(kind)), v.Text())
		case types.Integer, types.Bigint:
			key = AppendTime(append(key, byte(kind)), v.Int())
		default:
			key = appendValue(key, v)
		}
	}
	return key
}

func appendTerminated(key []byte, text string) []byte {
	for zero := strings.IndexByte(text, 0); zero >= 0; zero = strings.IndexByte(text, 0) {
		key, text = append(append(key, text[:zero]...), 0, 0xFF), text[zero+1:]
	}
	return append(append(key, text...), 0, 0)
}

// AppendValues appends a count as a uvarint and then each value: the byte of its
// kind, and a varint for a BOOLEAN, an integer or a time; 8 bytes for a DOUBLE;
// a length and the bytes for a STRING, BYTES or a DECIMAL's text; or, for a
// nested value, its parts in this same way, a map's keys and values in turn.
func AppendValues(dst []byte, values []types.Value) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(values)))
	for _, v := range values {
		dst = appendValue(dst, v)
	}
	return dst
}

func appendValue(dst []byte, v types.Value) []byte {
	switch dst = append(dst, byte(v.Kind())); v.Kind() {
	case types.Null:
		return dst
	case types.Boolean:
		if v.Bool() {
			return binary.AppendVarint(dst, 1)
		}
		return binary.AppendVarint(dst, 0)
	case types.Double:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Float()))
	case types.String:
		return appendText(dst, v.Text())
	case types.Decimal:
		return appendText(dst, v.String())
	case types.Bytes:
		return append(binary.AppendUvarint(dst, uint64(len(v.Bytes()))), v.Bytes()...)
	case types.Array:
		return AppendValues(dst, v.Elems())
	case types.Struct:
		return AppendValues(dst, v.Fields())
	case types.Map:
		dst = binary.AppendUvarint(dst, uint64(2*len(v.Entries())))
		for _, e := range v.Entries() {
			dst = appendValue(appendValue(dst, e.Key), e.Value)
		}
		return dst
	default:
		return binary.AppendVarint(dst, v.Int())
	}
}

func appendText(dst []byte, text string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

var errDamaged = errors.New("damaged values")

// A ValueReader reads what AppendValues wrote. Its zero value is ready.
type ValueReader struct {
	data    []byte
	damaged bool
	texts   texts.Maker
}

// Read reuses a slice, which may be nil. The values do not point into data.
func (r *ValueReader) Read(over []types.Value, data []byte) ([]types.Value, error) {
	r.data, r.damaged = data, false
	values := r.values(over)
	if r.damaged || len(r.data) > 0 {
		return nil, errDamaged
	}
	r.data = nil
	return values, nil
}

func (r *ValueReader) take(n int) []byte {
	if n <= 0 || n > len(r.data) {
		r.damaged = r.damaged || n != 0
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// length reads a count of things that each take at least a byte.
func (r *ValueReader) length() int {
	n, size := binary.Uvarint(r.data)
	if r.take(size) == nil || n > uint64(len(r.data)) {
		r.damaged = true
		return 0
	}
	return int(n)
}

func (r *ValueReader) varint() int64 {
	n, size := binary.Varint(r.data)
	r.damaged = r.take(size) == nil || r.damaged
	return n
}

func (r *ValueReader) values(over []types.Value) []types.Value {
	if over == nil {
		over = []types.Value{} // An entry with no values is still an entry.
	}
	count := r.length()
	values := slices.Grow(over[:0], count)[:count]
	for i := range values {
		if kind := r.take(1); kind != nil {
			values[i] = r.value(types.Kind(kind[0]))
		}
	}
	return values
}

func (r *ValueReader) value(kind types.Kind) types.Value {
	switch kind {
	case types.Null:
		return types.Value{}
	case types.Boolean:
		return types.NewBoolean(r.varint() != 0)
	case types.Integer, types.Bigint, types.Time, types.Date, types.Timestamp:
		return types.NewWhole(kind, r.varint())
	case types.String:
		return types.NewString(r.texts.String(r.take(r.length())))
	case types.Bytes:
		return types.NewBytes(append([]byte{}, r.take(r.length())...))
	case types.Array:
		return types.NewArray(r.values(nil))
	case types.Struct:
		return types.NewStruct(r.values(nil))
	case types.Map:
		return mapOf(r.values(nil))
	case types.Double:
		if bits := r.take(8); bits != nil {
			return types.NewDouble(math.Float64frombits(binary.BigEndian.Uint64(bits)))
		}
	case types.Decimal:
		if d, err := types.ParseDecimal(string(r.take(r.length()))); err == nil {
			return types.NewDecimal(d)
		}
	}
	r.damaged = true
	return types.Value{}
}

func mapOf(parts []types.Value) types.Value {
	entries := make([]types.Entry, len(parts)/2)
	for i := range entries {
		entries[i] = types.Entry{Key: parts[2*i], Value: parts[2*i+1]}
	}
	return types.NewMap(entries)
}

package types

import "unsafe"

// MaxSize is the most that a row may take in memory, and so may the values that one expression holds at a time.
const MaxSize = 128 << 20

const valueSize = int(unsafe.Sizeof(Value{}))

// Size returns roughly the bytes that a value takes, if none of its parts were
// shared. It stops counting once that is over [MaxSize].
func (v Value) Size() int {
	if v.data == nil {
		return valueSize
	}
	return valueSize + v.dataSize()
}

func (v Value) dataSize() (size int) {
	switch v.kind {
	case Decimal:
		return int(v.Decimal().Size())
	case Array, Struct:
		return SizeOf(toSlice[Value](v, v.kind))
	case Map:
		for _, e := range v.Entries() {
			if size += e.Key.Size() + e.Value.Size(); size > MaxSize {
				break
			}
		}
		return size
	default:
		return int(v.word)
	}
}

// SizeOf is [Value.Size] for a row.
func SizeOf(values []Value) (size int) {
	for _, v := range values {
		if size += v.Size(); size > MaxSize {
			break
		}
	}
	return size
}

package serde

import (
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// unframedLayout is PROTOBUF_NOSR: only a body, whose schema follows from the columns.
type unframedLayout struct {
	record
	writer writer
}

func newUnframed(format Format, columns types.Schema) (*unframedLayout, error) {
	l := &unframedLayout{record: newRecord(format, columns)}
	derived, err := l.derive(Place{})
	if err != nil {
		return nil, err
	}
	schema, err := registry.Compile(nil, derived)
	if err != nil {
		return nil, err
	}
	l.writer.message = &schema[0]
	return l, nil
}

func (l *unframedLayout) encode(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	if l.role == types.KeyRole && len(row) == 1 && row[0].IsNull() {
		return dst, true, nil // PROTOBUF writes an empty message here.
	}
	return l.writer.append(dst, row)
}

func (l *unframedLayout) decoder(wanted []bool) decodeFunc {
	read, err := l.reader(l.writer.message, wanted)
	if err != nil {
		return func([]byte, []types.Value) (bool, error) { return false, err }
	}
	return decodeFunc(read)
}

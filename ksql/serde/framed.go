package serde

import (
	"fmt"
	"sync/atomic"

	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// framedLayout is AVRO, JSON_SR or PROTOBUF. It reads each record with the
// schema that the record names, and writes all with one.
type framedLayout struct {
	record
	place   Place
	derived registry.Schema // if the format has no schema id
	writer  atomic.Pointer[writer]
}

func newFramed(place Place, format Format, columns types.Schema) (l *framedLayout, err error) {
	l = &framedLayout{record: newRecord(format, columns), place: place}
	if format.SchemaID == 0 {
		l.derived, err = l.derive(place)
	}
	return l, err
}

func (l *framedLayout) encode(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	w := l.writer.Load()
	if w == nil {
		if w, err = l.newWriter(); err != nil {
			return nil, false, err
		}
		l.writer.Store(w) // Two goroutines that race here make the same writer.
	}
	return w.append(dst, row)
}

func (l *framedLayout) newWriter() (*writer, error) {
	if l.format.SchemaID != 0 {
		return l.writerForID()
	}
	version, err := l.place.Registry.Register(l.place.Subject(l.role), l.derived)
	if err != nil {
		return nil, err
	}
	schema, err := registry.Compile(l.place.Registry, version.Schema)
	if err != nil {
		return nil, err
	}
	return &writer{frame: newFrame(version.ID, &schema[0]), message: &schema[0], bare: l.bare}, nil
}

func (l *framedLayout) writerForID() (*writer, error) {
	id, message, err := l.place.message(l.format, l.role)
	if err != nil {
		return nil, err
	}
	w := &writer{frame: newFrame(id, message), message: message, bare: l.bare}
	if err = shape.CheckWritable(message.Shape); err == nil {
		w.convert, err = shape.Writing(l.sqlType(), message.Shape)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write with schema id %d: %w", id, err)
	}
	return w, nil
}

func (l *framedLayout) decoder(wanted []bool) decodeFunc {
	frames := newFrameReader(l.place.Registry, l.format.Name)
	readers := map[*shape.Message]shape.Reader{}
	return func(data []byte, row []types.Value) (bool, error) {
		message, body, err := frames.open(data)
		if err != nil {
			return false, err
		}
		read := readers[message]
		if read == nil {
			if read, err = l.reader(message, wanted); err != nil {
				return false, err
			}
			readers[message] = read
		}
		return read(body, row)
	}
}

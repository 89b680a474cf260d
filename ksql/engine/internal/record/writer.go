package record

import (
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Writer encodes the rows of a stream or table. It belongs to one goroutine.
type Writer struct {
	source               *plan.Source
	key, value           *serde.Codec
	partitions           int
	keyBytes, valueBytes []byte
	record               topic.Record
	readBack             *serde.Decoder // nil for a format that changes no value
}

// NewWriter returns a writer that spreads keys over a number of partitions.
func NewWriter(source *plan.Source, partitions int, schemas registry.Registry) (*Writer, error) {
	key, value, err := codecs(source, Place(source, schemas).Codec)
	w := &Writer{source: source, key: key, value: value, partitions: partitions}
	if err == nil && slices.Contains([]string{serde.Delimited, serde.Protobuf, serde.ProtobufNoSR}, source.Value.Name) {
		w.readBack = value.Decoder(nil)
	}
	return w, err
}

// NewInsertWriter is NewWriter for rows that a client inserts.
func NewInsertWriter(source *plan.Source, partitions int, schemas registry.Registry) (*Writer, error) {
	key, value, err := codecs(source, Place(source, schemas).InsertCodec)
	return &Writer{source: source, key: key, value: value, partitions: partitions}, err
}

// Write returns the record for a row whose Values are the source's value
// columns. It is valid until the next call. A row with no key stays in the
// partition that it came from, as far as there is one, which keeps its order.
func (w *Writer) Write(row *operator.Row, from int) (*topic.Record, error) {
	w.record = topic.Record{Time: row.Time, Partition: from % w.partitions}
	if err := w.writeKey(row); err != nil {
		return nil, fmt.Errorf("the key cannot be written to %s: %w", w.source, err)
	}
	if row.Deleted {
		return &w.record, nil
	}
	data, null, err := w.value.Append(w.valueBytes[:0], row.Values)
	if err != nil {
		return nil, fmt.Errorf("the row cannot be written to %s: %w", w.source, err)
	}
	if !null {
		w.valueBytes, w.record.Value = data, data
	}
	return &w.record, nil
}

// ReadBack returns the values that were last written, as a reader would get
// them: Protobuf has no NULL, and DELIMITED no empty text.
func (w *Writer) ReadBack(written []types.Value) ([]types.Value, error) {
	if w.readBack == nil {
		return written, nil
	}
	values := make([]types.Value, len(written))
	_, err := w.readBack.Decode(w.record.Value, values)
	return values, err
}

func (w *Writer) writeKey(row *operator.Row) error {
	if row.Key == nil {
		return nil
	}
	data, null, err := w.key.Append(w.keyBytes[:0], row.Key)
	if err != nil || null {
		return err
	}
	// The window is left out, so that all windows of a key share a partition.
	w.record.Partition = topic.PartitionOf(data, w.partitions)
	switch w.source.Window.Type {
	case syntax.Session:
		data = serde.AppendSessionWindow(data, row.Window.Start, row.Window.End)
	case syntax.Tumbling, syntax.Hopping:
		data = serde.AppendTimeWindow(data, row.Window.Start)
	}
	w.keyBytes, w.record.Key = data, data
	return nil
}

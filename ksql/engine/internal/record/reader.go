package record

import (
	"errors"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Reader decodes the records of a scan. It belongs to one goroutine.
type Reader struct {
	scan       *plan.Scan
	key, value part
	headers    []int // the columns to fill from headers

	// What Read returns.
	row    operator.Row
	values []types.Value
}

// part decodes a key or a value into its slots of a row.
type part struct {
	decoder *serde.Decoder
	slots   []int
	// spare is where the values go first if others lie between their slots. Without it, each record gets its own.
	spare []types.Value
}

// NewReader decodes the key and the columns that the scan uses or, with all, every column.
func NewReader(scan *plan.Scan, all bool, schemas registry.Registry) (*Reader, error) {
	key, value, err := codecs(scan.Source, Place(scan.Source, schemas).Codec)
	if err != nil {
		return nil, err
	}
	r := &Reader{scan: scan, values: make([]types.Value, len(scan.Row))}
	var wantedValues []bool
	for i, column := range scan.Source.Schema {
		wanted := all || scan.Wanted[i] || scan.Time.Read != nil && scan.Time.Column == i
		switch {
		case column.Role == types.KeyRole:
			r.key.add(i)
		case column.Role == types.ValueRole:
			r.value.add(i)
			wantedValues = append(wantedValues, wanted)
		case wanted:
			r.headers = append(r.headers, i)
		}
	}
	r.key.decoder, r.value.decoder = key.Decoder(nil), value.Decoder(wantedValues)
	r.value.spare = make([]types.Value, len(r.value.slots)) // A row keeps its key's values, so those can share none.
	return r, nil
}

func (p *part) add(column int) { p.slots = append(p.slots, plan.SlotFirstColumn+column) }

// decode also returns the part's own values.
func (p *part) decode(data []byte, row []types.Value) (values []types.Value, null bool, err error) {
	if n := len(p.slots); n > 0 && p.slots[n-1]-p.slots[0] == n-1 {
		values = row[p.slots[0]:][:n:n]
		null, err = p.decoder.Decode(data, values)
		return values, null, err
	}
	if values = p.spare; values == nil {
		values = make([]types.Value, len(p.slots))
	}
	null, err = p.decoder.Decode(data, values)
	for i, slot := range p.slots {
		row[slot] = values[i]
	}
	return values, null, err
}

// Time returns the time of a record's row. A record that makes no row, as a stream's tombstone, gets the
// earliest, so that it holds up no other. It fails only if the registry does.
func (r *Reader) Time(record *topic.Record) (int64, error) {
	if r.scan.Time.Read == nil {
		return record.Time, nil
	}
	switch row, err := r.Read(record); {
	case err == nil && (!row.Deleted || r.scan.Table):
		return row.Time, nil
	case errors.Is(err, registry.ErrUnavailable):
		return 0, err
	default:
		return -1, nil
	}
}

// Read returns a record's row, which is valid until the next call. Any error
// but a *DecodeError is about the row's time.
func (r *Reader) Read(record *topic.Record) (*operator.Row, error) {
	if err := r.fill(&r.row, r.values, record); err != nil {
		return nil, err
	}
	return &r.row, nil
}

// fill makes a row whose values lie in a slice of the scan's width.
func (r *Reader) fill(row *operator.Row, values []types.Value, record *topic.Record) (err error) {
	*row = operator.Row{Values: values}
	if err := r.readKey(row, record.Key); err != nil {
		return &DecodeError{Key, err}
	}
	if _, row.Deleted, err = r.value.decode(record.Value, values); err != nil {
		return &DecodeError{Value, err}
	}
	for _, column := range r.headers {
		values[plan.SlotFirstColumn+column] = serde.HeaderValue(r.scan.Source.Schema[column], record.Headers)
	}
	if row.Time, err = r.rowTime(row, record); err != nil {
		return err
	}
	values[plan.SlotRowTime] = types.NewBigint(row.Time)
	values[plan.SlotRowPartition] = types.NewInteger(int32(record.Partition))
	values[plan.SlotRowOffset] = types.NewBigint(record.Offset)
	return nil
}

func (r *Reader) readKey(row *operator.Row, data []byte) (err error) {
	if window := &r.scan.Source.Window; window.Present() {
		row.Values[plan.SlotWindowStart], row.Values[plan.SlotWindowEnd] = types.Value{}, types.Value{}
		if data != nil {
			if data, row.Window, err = cutWindow(data, *window); err != nil {
				return err
			}
			row.Values[plan.SlotWindowStart], row.Values[plan.SlotWindowEnd] = types.NewBigint(row.Window.Start), types.NewBigint(row.Window.End)
		}
	}
	key, null, err := r.key.decode(data, row.Values)
	if !null {
		row.Key = key
	}
	return err
}

func cutWindow(data []byte, windowing plan.Windowing) (key []byte, w operator.Window, err error) {
	if windowing.Type == syntax.Session {
		key, w.Start, w.End, err = serde.CutSessionWindow(data)
		return key, w, err
	}
	key, w.Start, err = serde.CutTimeWindow(data)
	w.End = w.Start + windowing.Size
	return key, w, err
}

func (r *Reader) rowTime(row *operator.Row, record *topic.Record) (int64, error) {
	switch column := &r.scan.Time; {
	case column.Read != nil && !row.Deleted:
		return column.Read(row.Values[plan.SlotFirstColumn+column.Column])
	case record.Time < 0:
		return 0, errors.New("its timestamp is before 1970")
	default:
		return record.Time, nil
	}
}

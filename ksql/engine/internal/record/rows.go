package record

import (
	"errors"
	"slices"
	"sync"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Rows holds the rows of some records that were decoded together.
type Rows struct {
	rows   []operator.Row
	values []types.Value
}

// Reset empties it, and keeps its memory.
func (r *Rows) Reset() { r.rows, r.values = r.rows[:0], r.values[:0] }

// At returns the row of a record, or nil if it was not decoded. A [Reader] then gives the row, or says why there is none.
func (r *Rows) At(i int) *operator.Row {
	if i >= len(r.rows) || r.rows[i].Values == nil {
		return nil
	}
	return &r.rows[i]
}

func (r *Rows) keep(values []types.Value) []types.Value {
	if values == nil {
		return nil
	}
	start := len(r.values)
	r.values = append(r.values, values...)
	return slices.Clip(r.values[start:])
}

// Readers decodes the records of one scan, on any number of goroutines.
type Readers struct {
	// New is called for each goroutine that finds no reader idle.
	New func() (*Reader, error)

	mu   sync.Mutex
	idle []*Reader
}

// Read fills rows from the first records, until they hold about a number of values.
func (p *Readers) Read(rows *Rows, records []topic.Record, values int) {
	reader, err := p.take()
	if err != nil {
		return
	}
	for i := 0; i < len(records) && len(rows.values) < values && !errors.Is(err, registry.ErrUnavailable); i++ {
		var row *operator.Row
		if row, err = reader.Read(&records[i]); err != nil {
			rows.rows = append(rows.rows, operator.Row{})
			continue
		}
		rows.rows = append(rows.rows, *row)
		rows.rows[i].Key, rows.rows[i].Values = rows.keep(row.Key), rows.keep(row.Values)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, reader)
}

func (p *Readers) take() (*Reader, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return p.New()
	}
	reader := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return reader, nil
}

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

// Some returns up to a number of rows from one on. Those that were not decoded have no values.
func (r *Rows) Some(from, count int) []operator.Row {
	return r.rows[min(from, len(r.rows)):min(from+count, len(r.rows))]
}

// Readers decodes the records of one scan, on any number of goroutines.
type Readers struct {
	// New is called for each goroutine that finds no reader idle.
	New func() (*Reader, error)

	mu   sync.Mutex
	idle []*Reader
}

// Read fills empty rows from the first records, with at most a number of values.
func (p *Readers) Read(rows *Rows, records []topic.Record, values int) {
	reader, err := p.take()
	if err != nil {
		return
	}
	width := len(reader.values)
	count := min(len(records), values/width)
	rows.rows, rows.values = slices.Grow(rows.rows, count)[:count], slices.Grow(rows.values, count*width)[:count*width]
	for i := range rows.rows {
		if !errors.Is(err, registry.ErrUnavailable) {
			err = reader.fill(&rows.rows[i], rows.values[i*width:][:width:width], &records[i])
		}
		if err != nil {
			rows.rows[i].Values = nil
		}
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

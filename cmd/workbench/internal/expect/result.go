package expect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/keying"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/notebooks"
)

// maxRows is the most rows that a checked result may hold.
const maxRows = 100_000

// A result is what a checked SELECT has given so far.
type result struct {
	columns types.Schema
	// rows has nil where a key was deleted. A row may have keys after its columns.
	rows [][]types.Value
	// keys is nil unless rows replace one another. Then positions finds a key's row.
	keys      []keying.Part
	positions map[string]int
	// A table drops the windows that are older than its retention, and sends no delete.
	retention, newest int64
	expiresBy         int

	notices map[string]string // the last of each kind
	// unfit is why the rows cannot be checked.
	unfit error
}

func newResult(columns types.Schema) *result {
	return &result{columns: columns, positions: map[string]int{}, notices: map[string]string{}}
}

func (r *result) refuse(why error) { r.unfit = cmp.Or(r.unfit, why) }

func (r *result) add(batch engine.Batch) {
	for _, notice := range batch.Notices {
		r.notices[notice.Kind] = notice.Message
	}
	for _, row := range batch.Rows {
		switch {
		case len(r.rows) > maxRows:
			r.refuse(fmt.Errorf("the result has more than the limit of %d rows", maxRows))
		case r.keys == nil:
			r.rows = append(r.rows, row.Values)
		default:
			r.put(row)
		}
	}
}

func (r *result) put(row engine.Row) {
	var key []byte
	for _, part := range r.keys {
		if row.Tombstone {
			key = appendKey(key, row.Values[part.InDeletes])
		} else {
			key = appendKey(key, row.Values[part.InRows[0]])
		}
	}
	at, known := r.positions[string(key)]
	if !known {
		at, r.rows = len(r.rows), append(r.rows, nil)
		r.positions[string(key)] = at
	}
	if r.rows[at] = nil; !row.Tombstone {
		r.rows[at], r.newest = row.Values, max(r.newest, row.Values[r.expiresBy].Int())
	}
}

// appendKey spells a value so that no other value of its type has that spelling.
func appendKey(key []byte, v types.Value) []byte {
	switch {
	case v.IsNull():
		return append(key, "null,"...)
	case !v.Kind().Nested():
		return fmt.Appendf(key, "%q,", v.String())
	}
	key = append(key, '[')
	for _, part := range slices.Concat(v.Elems(), v.Fields()) { // A key cannot hold a MAP.
		key = appendKey(key, part)
	}
	return append(key, ']')
}

func (r *result) check(e notebooks.Expectation) error {
	if r.unfit != nil {
		return r.unfit
	}
	err := e.Check(r.columns, slices.DeleteFunc(slices.Clone(r.rows), r.isGone))
	if err == nil {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(r.notices)) {
		err = withNote(err, r.notices[kind])
	}
	return err
}

func (r *result) isGone(row []types.Value) bool {
	return row == nil || r.retention > 0 && row[r.expiresBy].Int() <= r.newest-r.retention
}

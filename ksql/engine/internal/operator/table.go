package operator

import (
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/types"
)

// tableSource reads records as changes to a table.
type tableSource struct {
	outlet
	rows *state.Table // nil if no step needs the row that a change replaces
	key  []byte
	row  Row
}

func (s *tableSource) push(r *Row) error {
	if r.Key == nil {
		return s.drop(nullKey, "a table's record needs a key")
	}
	if s.rows == nil {
		return s.emit(r)
	}
	s.key, s.row = appendRowKey(s.key[:0], r), *r
	if old, ok := upsert(s.rows, s.key, r); ok {
		s.row.Old = padded(old.Values, len(r.Values))
	}
	return s.emit(&s.row)
}

// appendRowKey appends what tells one row of a table from another.
func appendRowKey(dst []byte, r *Row) []byte {
	dst = state.AppendKey(dst, r.Key)
	if r.Window != (Window{}) {
		dst = state.AppendTime(state.AppendTime(dst, r.Window.Start), r.Window.End)
	}
	return dst
}

// upsert applies a change to a table, and returns the entry that was there.
func upsert(table *state.Table, key []byte, r *Row) (old state.Entry, existed bool) {
	old, existed = table.Get(key)
	switch {
	case !r.Deleted:
		table.Put(key, state.Entry{Time: r.Time, Values: r.Values})
	case existed:
		table.Delete(key)
	}
	return old, existed
}

// padded makes up for the columns that were added since a row was stored.
func padded(values []types.Value, width int) []types.Value {
	if len(values) >= width {
		return values
	}
	return slices.Concat(values, make([]types.Value, width-len(values)))
}

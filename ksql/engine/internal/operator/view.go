package operator

import (
	"cmp"
	"math"
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// ViewLayout says how a table's rows are kept for pull queries. It is immutable,
// so readers can share it with the query that writes them.
type ViewLayout struct {
	table      *plan.Source
	partitions int
	retention  int64 // of a window
}

// LayoutOf returns the layout of the table that a query writes.
func LayoutOf(query *plan.Persistent, partitions int) *ViewLayout {
	return &ViewLayout{query.Sink, partitions, cmp.Or(query.WindowRetention(), math.MaxInt64)}
}

// View is the current rows of a table, by partition and key. A stored row is
// its key's columns and then the others.
type View struct {
	*ViewLayout
	partitioner *Partitioner
	rows        *state.Table
	windows     *state.Timeline // in place of rows, for a windowed table
	slots       []int           // where each stored value goes in a row of the table

	// Scratch space.
	key    []byte
	values []types.Value
}

// Open returns the view in a query's state: for that query to apply changes to, or for a glance to read.
func (l *ViewLayout) Open(scope *state.Scope) *View {
	keys := l.table.Schema.Keys()
	v := &View{ViewLayout: l, partitioner: NewPartitioner(l.table.Key, keys, l.partitions)}
	if l.table.Window.Present() {
		v.windows = scope.Timeline("View", l.retention)
		v.windows.WriteOnly()
	} else {
		v.rows = scope.Table("View")
		v.rows.WriteOnly()
	}
	others := slices.DeleteFunc(slices.Clone(l.table.Schema), func(c types.Column) bool { return c.Role == types.KeyRole })
	for _, c := range slices.Concat(keys, others) {
		v.slots = append(v.slots, plan.SlotFirstColumn+l.table.Schema.Index(c.Name))
	}
	return v
}

// Apply takes in a change to the table.
func (v *View) Apply(r *Row) {
	var entry state.Entry
	if !r.Deleted {
		v.values = append(append(v.values[:0], r.Key...), r.Values...)
		entry = state.Entry{Time: r.Time, Values: v.values}
	}
	switch spot := v.spot(r.Key, r.Window); {
	case v.windows != nil && r.Deleted:
		v.windows.Delete(spot)
	case v.windows != nil:
		v.windows.Put(spot, entry)
	case r.Deleted:
		v.rows.Delete(v.key)
	default:
		v.rows.Put(v.key, entry)
	}
}

// spot leaves a row's key in v.key, and returns its place among windows. As in
// ksqlDB, a session expires by its end and other windows by their start.
func (v *View) spot(key []types.Value, window Window) state.Spot {
	partition := v.partitioner.Of(key)
	v.key = state.AppendKey(state.AppendPartition(v.key[:0], partition), key)
	if v.table.Window.Type == syntax.Session {
		return state.Spot{Partition: partition, Key: v.key[4:], Time: window.End, Tie: window.Start}
	}
	return state.Spot{Partition: partition, Key: v.key[4:], Time: window.Start, Tie: window.End}
}

// Lookup returns the rows of one key.
func (v *View) Lookup(key []types.Value) []Row {
	spot := v.spot(key, Window{})
	if v.windows != nil {
		return v.windowRows(slices.Collect(v.windows.Between(spot.Partition, spot.Key, 0, math.MaxInt64)))
	}
	if entry, ok := v.rows.Get(v.key); ok {
		return []Row{v.row(entry, Window{})}
	}
	return nil
}

// Page reads on through all rows from a cursor, which is nil at first. It
// returns a nil cursor at the end.
func (v *View) Page(cursor []byte, limit int) (rows []Row, next []byte) {
	if v.windows != nil {
		events, next := v.windows.Page(cursor, limit)
		return v.windowRows(events), next
	}
	items, next := v.rows.Page(cursor, limit)
	for _, item := range items {
		rows = append(rows, v.row(item.Entry, Window{}))
	}
	return rows, next
}

// SomeKeys spells the keys of the first few rows.
func (v *View) SomeKeys(rows int) (keys []string) {
	page, _ := v.Page(nil, rows)
	for _, row := range page {
		var key []types.Value
		for _, slot := range v.slots[:len(v.table.Schema.Keys())] {
			key = append(key, row.Values[slot])
		}
		keys = append(keys, Literal(key...))
	}
	return slices.Compact(keys)
}

func (v *View) windowRows(events []state.Event) []Row {
	rows := make([]Row, len(events))
	for i, event := range events {
		rows[i] = v.row(event.Entry, Window{min(event.At, event.Tie), max(event.At, event.Tie)})
	}
	return rows
}

// row lays an entry out as a scan of the table would.
func (v *View) row(entry state.Entry, window Window) Row {
	values := make([]types.Value, plan.SlotFirstColumn+len(v.slots))
	values[plan.SlotRowTime] = types.NewBigint(entry.Time)
	values[plan.SlotWindowStart], values[plan.SlotWindowEnd] = types.NewBigint(window.Start), types.NewBigint(window.End)
	for i, value := range entry.Values[:min(len(entry.Values), len(v.slots))] {
		values[v.slots[i]] = value
	}
	return Row{Window: window, Values: values, Time: entry.Time}
}

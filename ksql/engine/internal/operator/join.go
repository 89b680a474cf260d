package operator

import (
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// The sides of a join, as indexes.
const (
	left = iota
	right
)

// pair holds a row of each side of a join. A missing row is nil.
type pair [2][]types.Value

func pairOf(side int, own, other []types.Value) (p pair) {
	p[side], p[1-side] = own, other
	return p
}

// joiner is what every kind of join shares.
type joiner struct {
	outlet
	watch  *joinWatch
	step   *plan.Join
	widths [2]int
	// keeps says of each side whether its rows are emitted when nothing matches them.
	keeps [2]bool

	// Scratch space.
	values, old []types.Value
	key         []byte
	row         Row
}

func newJoiner(step *plan.Join, out outlet) *joiner {
	full := step.Type == syntax.FullJoin
	return &joiner{
		outlet: out, watch: watchJoin(step, out), step: step,
		widths: [2]int{len(step.Left.Output().Row), len(step.Right.Output().Row)},
		keeps:  [2]bool{full || step.Type == syntax.LeftJoin, full || step.Type == syntax.RightJoin},
	}
}

// joins reports whether a pair makes a row.
func (j *joiner) joins(p pair) bool {
	return p[left] != nil && (p[right] != nil || j.keeps[left]) || p[right] != nil && j.keeps[right]
}

// merge lays a pair out as one row, with NULLs for a missing side.
func (j *joiner) merge(dst []types.Value, p pair, key []types.Value) []types.Value {
	dst = append(dst[:0], make([]types.Value, len(j.step.Row))...)
	copy(dst, p[left])
	copy(dst[j.widths[left]:], p[right])
	copy(dst[j.widths[left]+j.widths[right]:], key)
	return dst
}

// emitPair emits the row of a pair, or a deletion if it makes none. Key, window and time come from r.
func (j *joiner) emitPair(r *Row, current, old pair) error {
	j.values = j.merge(j.values, current, r.Key)
	j.row = Row{Key: r.Key, Window: r.Window, Time: r.Time, Values: j.values, Deleted: !j.joins(current)}
	if !j.row.Deleted {
		j.watch.joined(current)
	}
	if j.joins(old) {
		j.old = j.merge(j.old, old, r.Key)
		j.row.Old = j.old
	}
	return j.emit(&j.row)
}

func (j *joiner) dropKeyless() error { return j.drop(nullKey, "the key to join by is NULL") }

// lookupJoin joins each row of a stream to what a table holds at that moment.
type lookupJoin struct {
	*joiner
	table *state.Table
}

func (j *lookupJoin) inputs() (stream, table Push) { return j.pushEvent, j.pushChange }

func (j *lookupJoin) pushChange(r *Row) error {
	j.key = appendRowKey(j.key[:0], r)
	upsert(j.table, j.key, r)
	if j.stored++; !r.Deleted {
		j.watch.took(right, r.Key)
		j.watch.arrived(j.key, r)
	}
	return nil
}

func (j *lookupJoin) pushEvent(r *Row) error {
	if r.Deleted {
		return j.dropTombstone()
	}
	j.watch.took(left, r.Key)
	var match state.Entry
	if r.hasKey() {
		j.key = appendRowKey(j.key[:0], r)
		if match, _ = j.table.Get(j.key); match.Values == nil {
			j.watch.lookedUp(j.key, r.Key, j.keeps[left])
		}
	} else if !j.keeps[left] {
		return j.dropKeyless()
	}
	if p := (pair{r.Values, match.Values}); j.joins(p) {
		return j.emitPair(r, p, pair{})
	}
	return nil
}

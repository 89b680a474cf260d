package operator

import (
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/types"
)

// tableJoin joins two tables on their primary keys.
type tableJoin struct {
	*joiner
	tables [2]*state.Table
}

func newTableJoin(j *joiner, scope *state.Scope, name string) *tableJoin {
	return &tableJoin{j, [2]*state.Table{scope.Table(name + "-left"), scope.Table(name + "-right")}}
}

func (j *tableJoin) inputs() (Push, Push) {
	return func(r *Row) error { return j.push(left, r) }, func(r *Row) error { return j.push(right, r) }
}

func (j *tableJoin) push(side int, r *Row) error {
	j.key = appendRowKey(j.key[:0], r)
	old, existed := upsert(j.tables[side], j.key, r)
	other, matched := j.tables[1-side].Get(j.key)
	if !r.Deleted {
		j.note(side, r.Key, matched)
	}
	if !matched && (!j.keeps[side] || r.Deleted && !existed) {
		return j.passOver(r)
	}
	change := Row{Key: r.Key, Window: r.Window, Time: max(r.Time, other.Time)}
	return j.emitPair(&change, pairOf(side, r.current(), other.Values), pairOf(side, old.Values, other.Values))
}

// note tells the watch of a row with a value.
func (j *tableJoin) note(side int, key []types.Value, matched bool) {
	if j.watch.took(side, key); !matched {
		j.watch.alone(key, j.keeps[side])
	}
}

// passOver gives up a change that makes no row. One with a value has been counted by note.
func (j *tableJoin) passOver(r *Row) error {
	if r.Deleted {
		return j.dropTombstone()
	}
	return nil
}

// foreignKeyJoin joins each row of a table to the row of another that it refers to.
type foreignKeyJoin struct {
	*tableJoin
	// referrers holds the left keys, by the right key that they refer to and then themselves.
	referrers *state.Table
}

func newForeignKeyJoin(j *joiner, scope *state.Scope, name string) *foreignKeyJoin {
	return &foreignKeyJoin{newTableJoin(j, scope, name), scope.Table(name + "-referrers")}
}

func (j *foreignKeyJoin) inputs() (Push, Push) { return j.pushLeft, j.pushRight }

// referent returns the key that a left row refers to, as a value and encoded, and the right row there. Each may be missing.
func (j *foreignKeyJoin) referent(values []types.Value) (foreignKey types.Value, key []byte, row []types.Value) {
	if values != nil {
		foreignKey = j.step.ForeignKey(values)
	}
	if foreignKey.IsNull() {
		return foreignKey, nil, nil
	}
	key = state.AppendKey(nil, []types.Value{foreignKey})
	entry, _ := j.tables[right].Get(key)
	return foreignKey, key, slices.Clone(entry.Values)
}

func (j *foreignKeyJoin) pushLeft(r *Row) error {
	j.key = appendRowKey(j.key[:0], r)
	old, existed := upsert(j.tables[left], j.key, r)
	_, oldKey, oldMatch := j.referent(old.Values)
	foreignKey, key, match := j.referent(r.current())
	if oldKey != nil {
		j.referrers.Delete(append(oldKey, j.key...))
	}
	if key != nil {
		j.referrers.Put(append(key, j.key...), state.Entry{Values: r.Key})
	}
	current := pair{r.current(), match}
	if !r.Deleted {
		// A row that has lost its match is emitted as a deletion.
		j.note(left, []types.Value{foreignKey}, match != nil || existed && !j.keeps[left])
	}
	if !j.joins(current) && !existed {
		return j.passOver(r)
	}
	return j.emitPair(r, current, pair{old.Values, oldMatch})
}

func (j *foreignKeyJoin) pushRight(r *Row) error {
	key := appendRowKey(nil, r)
	old, _ := upsert(j.tables[right], key, r)
	if !r.Deleted {
		j.watch.took(right, r.Key)
	}
	referred := false
	for referrer := range j.referrers.Each(store.Prefix(key)) {
		referred = true
		row, _ := j.tables[left].Get(referrer.Key[len(key):])
		change := Row{Key: referrer.Values, Time: r.Time}
		if err := j.emitPair(&change, pair{row.Values, r.current()}, pair{row.Values, old.Values}); err != nil {
			return err
		}
	}
	if !referred {
		j.stored++
	}
	return nil
}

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
	if !matched && (!j.keeps[side] || r.Deleted && !existed) {
		return j.drop(NoMatch)
	}
	change := Row{Key: r.Key, Window: r.Window, Time: max(r.Time, other.Time)}
	return j.emitPair(&change, pairOf(side, r.current(), other.Values), pairOf(side, old.Values, other.Values))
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

// referent returns the key that a left row refers to and the right row there. Either may be nil.
func (j *foreignKeyJoin) referent(values []types.Value) (key []byte, row []types.Value) {
	if values == nil {
		return nil, nil
	}
	foreignKey := j.step.ForeignKey(values)
	if foreignKey.IsNull() {
		return nil, nil
	}
	key = state.AppendKey(nil, []types.Value{foreignKey})
	entry, _ := j.tables[right].Get(key)
	return key, entry.Values
}

func (j *foreignKeyJoin) pushLeft(r *Row) error {
	j.key = appendRowKey(j.key[:0], r)
	old, existed := upsert(j.tables[left], j.key, r)
	oldKey, oldMatch := j.referent(old.Values)
	key, match := j.referent(r.current())
	if oldKey != nil {
		j.referrers.Delete(append(oldKey, j.key...))
	}
	if key != nil {
		j.referrers.Put(append(key, j.key...), state.Entry{Values: slices.Clone(r.Key)})
	}
	current := pair{r.current(), match}
	if !j.joins(current) && !existed {
		return j.drop(NoMatch)
	}
	return j.emitPair(r, current, pair{old.Values, oldMatch})
}

func (j *foreignKeyJoin) pushRight(r *Row) error {
	key := appendRowKey(nil, r)
	old, _ := upsert(j.tables[right], key, r)
	for _, referrer := range j.referrers.Scan(store.Prefix(key), state.All) {
		row, _ := j.tables[left].Get(referrer.Key[len(key):])
		change := Row{Key: referrer.Values, Time: r.Time}
		if err := j.emitPair(&change, pair{row.Values, r.current()}, pair{row.Values, old.Values}); err != nil {
			return err
		}
	}
	return nil
}

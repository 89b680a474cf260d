package operator

import (
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/types"
)

// grouping is what every kind of aggregation shares. A group's stored values
// are its key's columns, and then a state for each call.
type grouping struct {
	outlet
	step     *plan.Aggregate
	needsOld bool

	// Scratch space.
	groupKey, group, args, values, old []types.Value
	stateKey                           []byte
	row                                Row
}

func newGrouping(step *plan.Aggregate, out outlet, needsOld bool) *grouping {
	return &grouping{outlet: out, step: step, needsOld: needsOld}
}

// keyOf returns the key of a row's group, or nil if it belongs to none.
func (g *grouping) keyOf(values []types.Value) []types.Value {
	if values == nil {
		return nil
	}
	if g.groupKey = evaluate(g.groupKey[:0], g.step.Keys, values); anyNull(g.groupKey) {
		return nil
	}
	return g.groupKey
}

// dropUngrouped gives up a row for which keyOf has found no group.
func (g *grouping) dropUngrouped(r *Row) error {
	if r.Deleted {
		return g.dropTombstone()
	}
	return g.drop(nullKey, "a value of GROUP BY is NULL")
}

// continued returns a copy of a group that can be changed, or a new group. It is valid until the next call.
func (g *grouping) continued(group, key []types.Value) []types.Value {
	if g.group = append(g.group[:0], group...); group == nil {
		g.group = append(g.group, key...)
		for i := range g.step.Calls {
			g.group = append(g.group, g.step.Calls[i].Initial)
		}
	}
	return g.group
}

func (g *grouping) states(group []types.Value) []types.Value { return group[len(g.step.Keys):] }

// fold adds a row to a group or, with remove, takes it back.
func (g *grouping) fold(group, values []types.Value, remove bool) (err error) {
	states := g.states(group)
	for i := range g.step.Calls {
		call := &g.step.Calls[i]
		apply := call.Add
		if remove {
			apply = call.Remove
		}
		g.args = evaluate(g.args[:0], call.Args, values)
		if states[i], err = apply(states[i], g.args); err != nil {
			return fmt.Errorf("%s: %w", call.Text, err)
		}
	}
	return nil
}

// emitChange emits a group that replaces another. Either may be nil.
func (g *grouping) emitChange(window Window, time int64, old, group []types.Value) error {
	g.row = Row{Window: window, Time: time, Deleted: group == nil}
	if old != nil && g.needsOld {
		g.old = g.appendResults(g.old[:0], old, window)
		g.row.Old = g.old
	}
	if group == nil {
		group = old
	}
	g.values = g.appendResults(g.values[:0], group, window)
	g.row.Key, g.row.Values = g.values[:len(g.step.Keys)], g.values
	return g.emit(&g.row)
}

func (g *grouping) appendResults(dst, group []types.Value, window Window) []types.Value {
	dst = append(append(dst, group[:len(g.step.Keys)]...), types.NewBigint(window.Start), types.NewBigint(window.End))
	for i, s := range g.states(group) {
		dst = append(dst, g.step.Calls[i].Result(s))
	}
	return dst
}

// update changes the group stored at g.stateKey, and returns it before and after.
func (g *grouping) update(table *state.Table, key []types.Value, time int64, removed, added []types.Value) (old []types.Value, entry state.Entry, err error) {
	stored, _ := table.Get(g.stateKey)
	entry = state.Entry{Time: max(time, stored.Time), Values: g.continued(stored.Values, key)}
	if removed != nil && stored.Values != nil {
		err = g.fold(entry.Values, removed, true)
	}
	if added != nil && err == nil {
		err = g.fold(entry.Values, added, false)
	}
	table.Update(g.stateKey, entry)
	return stored.Values, entry, err
}

// groups aggregates without a WINDOW clause.
type groups struct {
	*grouping
	table *state.Table
}

// pushEvent adds a row of a stream to its group.
func (g *groups) pushEvent(r *Row) error { return g.apply(r, g.keyOf(r.current()), nil, r.current()) }

// pushChange moves a row of a table out of the group that it was in, and into its new one.
func (g *groups) pushChange(r *Row) error {
	oldKey := slices.Clone(g.keyOf(r.Old))
	key := g.keyOf(r.current())
	if oldKey != nil && slices.EqualFunc(oldKey, key, types.Equal) {
		return g.apply(r, key, r.Old, r.Values)
	}
	if oldKey != nil {
		if err := g.apply(r, oldKey, r.Old, nil); err != nil || r.Deleted {
			return err
		}
	}
	return g.apply(r, key, nil, r.current())
}

func (g *groups) apply(r *Row, key, removed, added []types.Value) error {
	if key == nil {
		return g.dropUngrouped(r)
	}
	grouped := Row{Key: key}
	if g.step.Window.Present() {
		grouped.Window = r.Window
	}
	g.stateKey = appendRowKey(g.stateKey[:0], &grouped)
	old, entry, err := g.update(g.table, key, r.Time, removed, added)
	if err != nil {
		return err
	}
	return g.emitChange(grouped.Window, entry.Time, old, entry.Values)
}

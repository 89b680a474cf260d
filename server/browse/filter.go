package browse

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

const maxFilterLength = 10_000

// A filter judges records by a condition, and decodes only what that names. A nil one passes all.
type filter struct {
	holds   plan.Evaluator
	row     []types.Value
	fillers []func(*topic.Record) error
	failure error // of the condition, for this record
	view    *view
}

func (t *Topic) filter(ctx context.Context, v *view, where string) (*filter, error) {
	if strings.TrimSpace(where) == "" {
		return nil, nil
	}
	if len(where) > maxFilterLength {
		return nil, mistake("A filter can have at most %d bytes, and this one has %d.", maxFilterLength, len(where))
	}
	condition, err := syntax.ParseExpr(where)
	if err != nil {
		return nil, explain(err, where)
	}
	groups, err := t.groups(ctx, v)
	if err := cmp.Or(err, v.outage()); err != nil {
		return nil, err
	}
	source := &plan.Source{Name: cmp.Or(v.source, t.Name()), Type: syntax.Stream}
	if v.key.window != NoWindow {
		source.Window.Type = syntax.Tumbling // Any kind gives WINDOWSTART and WINDOWEND.
	}
	for _, g := range groups {
		for _, column := range g.columns {
			column.Name = profile.FreeName(column.Name, source.Schema)
			source.Schema = append(source.Schema, column)
		}
	}
	query, holds, err := plan.Where(condition, source)
	if err != nil {
		return nil, explain(err, where)
	}
	f := &filter{view: v, holds: holds, row: make([]types.Value, len(query.Scans[0].Row))}
	query.OnFailure = func(err error) { f.failure = err }
	return f, f.bind(v.key, groups, query.Scans[0].Wanted)
}

// explain turns an error in a condition into a sentence that says where it is.
func explain(err error, where string) error {
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	message := fault.Msg
	if _, column, ok := strings.Cut(message, " has no column "); ok && fault.Reason == plan.UnknownColumn {
		message = "the records have no column " + column // The planner calls the topic a stream.
	}
	if fault.Hint != "" {
		message += "; " + fault.Hint
	}
	return mistake("At character %d: %s", syntax.Locate(where, fault.Span.Start).Column, message)
}

// bind gives each group that has a wanted column its part of the row.
func (f *filter) bind(key *side, groups []group, wanted []bool) error {
	if key.window != NoWindow {
		f.fillers = append(f.fillers, func(r *topic.Record) error {
			_, window, _ := key.cutWindow(r.Key, key.window) // A key with no window has NULL bounds.
			f.setWindow(window)
			return nil
		})
	}
	row := f.row[plan.SlotFirstColumn:]
	for _, g := range groups {
		n := len(g.columns)
		if slots := row[:n]; slices.Contains(wanted[:n], true) {
			fill, err := g.open(wanted[:n])
			if err != nil {
				return Mistake(err.Error())
			}
			f.fillers = append(f.fillers, func(r *topic.Record) error { return fill(r, slots) })
		}
		row, wanted = row[n:], wanted[n:]
	}
	return nil
}

func (f *filter) setWindow(window *Window) {
	f.row[plan.SlotWindowStart], f.row[plan.SlotWindowEnd] = types.Value{}, types.Value{}
	if window != nil {
		f.row[plan.SlotWindowStart] = types.NewBigint(window.Start)
	}
	if window != nil && window.End != nil {
		f.row[plan.SlotWindowEnd] = types.NewBigint(*window.End)
	}
}

// passes fails for a record that cannot be decoded, or on which the condition fails.
func (f *filter) passes(r *topic.Record) (bool, error) {
	if f == nil {
		return true, nil
	}
	f.row[plan.SlotRowTime] = types.NewBigint(r.Time)
	f.row[plan.SlotRowPartition] = types.NewInteger(int32(r.Partition))
	f.row[plan.SlotRowOffset] = types.NewBigint(r.Offset)
	for _, fill := range f.fillers {
		if err := cmp.Or(fill(r), f.view.outage()); err != nil {
			return false, err
		}
	}
	f.failure = nil
	if f.holds(f.row).Bool() {
		return true, nil
	}
	return false, f.failure
}

package operator

import (
	"fmt"
	"slices"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/types"
)

func filter(step *plan.Filter, out *filterWatch) Push {
	matching := func(values []types.Value) []types.Value {
		if values == nil || !step.Condition(values).Bool() {
			return nil
		}
		return values
	}
	var row Row
	return func(r *Row) error {
		row = *r
		row.Deleted, row.Old = matching(r.current()) == nil, matching(r.Old)
		switch {
		case !row.Deleted || row.Old != nil:
			return out.emit(&row)
		case r.Deleted:
			return out.dropTombstone()
		default:
			out.reject(r.Values)
			return nil
		}
	}
}

func project(step *plan.Project, out outlet, watch func([]types.Value), rowsOnly bool) Push {
	values := make([]types.Value, 0, len(step.Columns))
	var row Row
	return func(r *Row) (err error) {
		row = Row{Key: r.Key, Window: r.Window, Deleted: r.Deleted, Time: r.Time}
		if !r.Deleted {
			if row.Values, err = evaluateRow(values, step.Columns, r.Values); err != nil {
				return err
			}
			watch(row.Values)
		} else if rowsOnly {
			return out.dropTombstone()
		}
		return out.emit(&row)
	}
}

func rekey(step *plan.Rekey, out outlet) Push {
	values := make([]types.Value, 0, len(step.Row))
	var row Row
	return func(r *Row) error {
		row = *r
		values = append(values[:0], r.Values...)
		for i, key := range step.Keys {
			var v types.Value
			if !r.Deleted || !step.NeedsValue[i] {
				v = key(r.Values)
			}
			values = append(values, v)
		}
		if row.Values, row.Key = values, values[len(r.Values):]; len(row.Key) == 0 || r.Deleted && !row.hasKey() {
			row.Key = nil
		}
		return out.emit(&row)
	}
}

func flatMap(step *plan.FlatMap, out outlet) Push {
	values, scratch := make([]types.Value, 0, len(step.Row)), make([]types.Value, 0, len(step.Arrays))
	var row Row
	return func(r *Row) error {
		if r.Deleted {
			return out.dropTombstone()
		}
		arrays, err := evaluateRow(scratch, step.Arrays, r.Values)
		if err != nil {
			return err
		}
		longest := 0
		for _, array := range arrays {
			longest = max(longest, len(array.Elems()))
		}
		if longest == 0 {
			return out.drop(filteredOut, "its table function gave no rows, as for an array that is empty or NULL")
		}
		for i := range longest {
			row = *r
			row.Values = appendElements(append(values, r.Values...), arrays, i)
			if err := out.emit(&row); err != nil {
				return err
			}
		}
		return nil
	}
}

// appendElements appends element i of each array, or NULL if it is shorter.
func appendElements(dst, arrays []types.Value, i int) []types.Value {
	for _, array := range arrays {
		var elem types.Value
		if i < len(array.Elems()) {
			elem = array.Elems()[i]
		}
		dst = append(dst, elem)
	}
	return dst
}

func evaluate(dst []types.Value, evaluators []plan.Evaluator, row []types.Value) []types.Value {
	for _, evaluator := range evaluators {
		dst = append(dst, evaluator(row))
	}
	return dst
}

var errRowTooLarge = fmt.Errorf("a row is larger than the limit of %d MiB", types.MaxSize>>20)

// evaluateRow is evaluate for any number of columns, each of which may be large.
func evaluateRow(dst []types.Value, evaluators []plan.Evaluator, row []types.Value) ([]types.Value, error) {
	size := 0
	for _, evaluator := range evaluators {
		v := evaluator(row)
		if size += v.Size(); size > types.MaxSize {
			return nil, errRowTooLarge
		}
		dst = append(dst, v)
	}
	return dst, nil
}

func anyNull(values []types.Value) bool { return slices.ContainsFunc(values, types.Value.IsNull) }

package functions_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func evaluate(sql string) (types.Value, types.Type, error) {
	return plan.Evaluate(must(syntax.ParseExpr(sql)))
}

// An aggregation is a call of an aggregate or table function, with its rows of arguments.
type aggregation struct {
	functions.Bound
	rows [][]types.Value
}

// prepare reads an example such as "TOPK(x, y, 1) -- x: 3, 9; y: 'a', 'b'".
func prepare(example string, properties map[string]string) (aggregation, error) {
	sql, comment, _ := strings.Cut(example, " -- ")
	columns, height := map[string]string{}, 1
	for column := range strings.SplitSeq(comment, "; ") {
		name, values, _ := strings.Cut(column, ": ")
		columns[strings.ToUpper(name)] = "ARRAY[" + values + "]"
	}
	call := must(syntax.ParseExpr(sql)).(*syntax.Call)
	args, values := make([]functions.Arg, len(call.Args)), make([][]types.Value, len(call.Args))
	for i, e := range call.Args {
		source, isColumn := columns[syntax.Format(e)]
		if !isColumn {
			source = "ARRAY[" + syntax.Format(e) + "]"
		}
		array, t, err := evaluate(source)
		if err != nil {
			return aggregation{}, err
		}
		args[i].Type, values[i], height = *t.Elem, array.Elems(), max(height, len(array.Elems()))
		if literal, ok := e.(*syntax.Literal); ok {
			args[i].Literal = &literal.Value
		}
	}
	a := aggregation{rows: make([][]types.Value, height)}
	for row := range a.rows {
		for _, column := range values {
			a.rows[row] = append(a.rows[row], column[row%len(column)])
		}
	}
	f, _ := functions.Lookup(call.Name.Text)
	var err error
	a.Bound, err = f.Resolve(args, properties)
	return a, err
}

// fold returns the state after some rows.
func (a aggregation) fold(rows [][]types.Value) types.Value {
	state := a.Aggregator.Initial
	for _, row := range rows {
		state = must(a.Aggregator.Add(state, row))
	}
	return state
}

func (a aggregation) result() types.Value { return a.Aggregator.Result(a.fold(a.rows)) }

// A result is an expression and what it gives. A Want that starts with "error: "
// is a part of the message with which it is refused, or fails.
type result struct{ SQL, Want string }

func checkResults(t *testing.T, results []result) {
	t.Helper()
	for _, r := range results {
		v, _, err := evaluate(r.SQL)
		checkOutcome(t, r, v.String(), err)
	}
}

func checkOutcome(t *testing.T, r result, got string, err error) {
	t.Helper()
	message, wantsError := strings.CutPrefix(r.Want, "error: ")
	switch {
	case err != nil && (!wantsError || !strings.Contains(err.Error(), message)):
		t.Errorf("%.200s fails with %q, want %s", r.SQL, err, r.Want)
	case err == nil && got != r.Want:
		t.Errorf("%.200s = %.200s, want %s", r.SQL, got, r.Want)
	}
}

package functions_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/types"
)

func TestExamples(t *testing.T) {
	for _, f := range functions.All() {
		if len(f.Examples) == 0 {
			t.Errorf("%s has no example", f.Name)
		}
		for _, example := range f.Examples {
			if !strings.Contains(example.SQL, f.Name+"(") {
				t.Errorf("the example %s does not call %s", example.SQL, f.Name)
			}
			got, err := run(f.Kind, example.SQL)
			checkOutcome(t, result(example), got.String(), err)
		}
	}
}

func run(kind functions.Kind, sql string) (types.Value, error) {
	if kind == functions.Scalar {
		v, _, err := evaluate(sql)
		return v, err
	}
	switch a, err := prepare(sql, nil); {
	case err != nil:
		return types.Value{}, err
	case kind == functions.Table:
		return a.Body(a.rows[0])
	default:
		return a.result(), nil
	}
}

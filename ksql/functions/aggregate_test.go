package functions_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/types"
)

const numbers = " -- x: 4, NULL, 1, 4, 10, -2; y: 1, 2, 3, NULL, 9, 0"

// aggregations has each aggregate, and says whether it can take a row back.
var aggregations = []struct {
	sql, want string
	undoes    bool
}{
	{"ATTR(x) -- x: 'a', 'a', 'b', NULL", "NULL", true},
	{"AVG(x)" + numbers, "3.4", true},
	{"COLLECT_LIST(x)" + numbers, "[4, NULL, 1, 4, 10, -2]", true},
	{"COLLECT_SET(x)" + numbers, "[4, NULL, 1, 10, -2]", false},
	{"CORRELATION(x, y)" + numbers, "0.8836321976964515", true},
	{"COUNT(x)" + numbers, "5", true},
	{"COUNT_DISTINCT(x)" + numbers, "4", false},
	{"COUNT_DISTINCT(x) -- x: MAP('a' := 1, 'b' := 2), MAP('b' := 2, 'a' := 1), MAP('a' := 2)", "2", false},
	{"EARLIEST_BY_OFFSET(x, 2)" + numbers, "[4, 1]", false},
	{"HISTOGRAM(x) -- x: 'a', 'b', NULL, 'a', 'c'", "{a=2, b=1, c=1}", true},
	{"LATEST_BY_OFFSET(y, 3, false)" + numbers, "[NULL, 9, 0]", false},
	{"MAX(x)" + numbers, "10", false},
	{"MIN(x)" + numbers, "-2", false},
	{"STDDEV_SAMP(x)" + numbers, "19.8", true},
	{"STDDEV_SAMPLE(x)" + numbers, "4.449719092257398", true},
	{"SUM(x)" + numbers, "17", true},
	{"SUM(x) -- x: 10.50, NULL, -0.25", "10.25", true},
	{"SUM_LIST(x) -- x: ARRAY[1, NULL], NULL, ARRAY[2, 3]", "6", true},
	{"TOPK(x, y, 3)" + numbers, "[(10, 9), (4, 1), (4, NULL)]", false},
	{"TOPKDISTINCT(x, 3)" + numbers, "[10, 4, 1]", false},
}

func TestEveryAggregateIsTested(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range aggregations {
		name, _, _ := strings.Cut(c.sql, "(")
		tested[name] = true
	}
	for _, f := range functions.All() {
		if f.Kind == functions.Aggregate && !tested[f.Name] {
			t.Errorf("%s is not among the aggregations", f.Name)
		}
	}
}

// same allows for the rounding that depends on the order of sums.
func same(a, b types.Value) bool {
	return types.Equal(a, b) || a.Kind() == types.Double && math.Abs(a.Float()-b.Float()) < 1e-9
}

func TestAdd(t *testing.T) {
	for _, c := range aggregations {
		a := must(prepare(c.sql, nil))
		state := a.Aggregator.Initial
		for _, row := range a.rows {
			earlier, before := state, state.String()
			if state = must(a.Aggregator.Add(state, row)); earlier.String() != before {
				t.Errorf("%s changed the earlier state %s to %s", c.sql, before, earlier)
			}
		}
		if got := a.Aggregator.Result(state).String(); got != c.want {
			t.Errorf("%s = %s, want %s", c.sql, got, c.want)
		}
	}
}

func TestRemoveUndoesAdd(t *testing.T) {
	for _, c := range aggregations {
		a := must(prepare(c.sql, nil))
		if undoes := a.Aggregator.Remove != nil; undoes != c.undoes {
			t.Fatalf("%s can take a row back: %v, want %v", c.sql, undoes, c.undoes)
		}
		state := a.fold(a.rows)
		for kept := len(a.rows) - 1; kept >= 0 && c.undoes; kept-- {
			state = must(a.Aggregator.Remove(state, a.rows[kept]))
			if got, want := a.Aggregator.Result(state), a.Aggregator.Result(a.fold(a.rows[:kept])); !same(got, want) {
				t.Errorf("%s, back to %d rows, = %s, want %s", c.sql, kept, got, want)
			}
		}
	}
}

func TestMergeEqualsOnePass(t *testing.T) {
	for _, c := range aggregations {
		a := must(prepare(c.sql, nil))
		for split := range len(a.rows) + 1 {
			merged := must(a.Aggregator.Merge(a.fold(a.rows[:split]), a.fold(a.rows[split:])))
			if got := a.Aggregator.Result(merged); !same(got, a.result()) {
				t.Errorf("%s, merged after %d rows, = %s, want %s", c.sql, split, got, c.want)
			}
		}
	}
}

func TestMergeGoesByArrivalForTheLatest(t *testing.T) {
	a := must(prepare("LATEST_BY_OFFSET(x) -- x: 'first', 'second'", nil))
	laterSession, earlierSession := a.fold(a.rows[:1]), a.fold(a.rows[1:])
	if got := a.Aggregator.Result(must(a.Aggregator.Merge(earlierSession, laterSession))); got.Text() != "second" {
		t.Errorf("the latest is %s, want second", got)
	}
}

func TestDecimalSumOverflows(t *testing.T) {
	a := must(prepare("SUM(x) -- x: 9.5, 0.5", nil))
	if state, err := a.Aggregator.Add(a.fold(a.rows[:1]), a.rows[1]); err == nil {
		t.Errorf("the sum is %s, which a DECIMAL(2, 1) cannot hold", state)
	}
}

func differentTexts(count int) (rows [][]types.Value) {
	for i := range count {
		rows = append(rows, []types.Value{types.NewString(fmt.Sprint("user", i))})
	}
	return rows
}

func TestCollectionsStopGrowing(t *testing.T) {
	for _, c := range []struct {
		name, limit string
		want        int
	}{
		{"COLLECT_LIST", "", 1000},
		{"COLLECT_LIST", "2", 2},
		{"COLLECT_LIST", "-1", 1010},
		{"COLLECT_SET", "", 1000},
		{"COLLECT_SET", "2", 2},
		{"HISTOGRAM", "", 1000},
	} {
		properties := map[string]string{}
		if c.limit != "" {
			properties["ksql.functions."+strings.ToLower(c.name)+".limit"] = c.limit
		}
		a, rows := must(prepare(c.name+"(x) -- x: 'a'", properties)), differentTexts(1010)
		for _, state := range []types.Value{a.fold(rows), must(a.Aggregator.Merge(a.fold(rows[:600]), a.fold(rows[600:])))} {
			if got := len(state.Elems()) + len(state.Entries()); got != c.want {
				t.Errorf("%s with the limit %q keeps %d, want %d", c.name, c.limit, got, c.want)
			}
		}
	}
}

func TestAttrIsNullWhileUntrackedValuesRemain(t *testing.T) {
	a, rows := must(prepare("ATTR(x) -- x: 'a'", nil)), differentTexts(1001)
	state := a.fold(rows)
	for _, row := range rows[1:1000] {
		state = must(a.Aggregator.Remove(state, row))
	}
	if got := a.Aggregator.Result(state); !got.IsNull() {
		t.Errorf("ATTR of two different values = %s", got)
	}
}

func TestCountDistinctIsClose(t *testing.T) {
	a := must(prepare("COUNT_DISTINCT(x) -- x: 'a'", nil))
	for _, count := range []int{30, 3000, 60000} {
		rows := differentTexts(count)
		overlapping := must(a.Aggregator.Merge(a.fold(rows[:count/3*2]), a.fold(rows[count/3:])))
		if got := a.Aggregator.Result(overlapping).Int(); math.Abs(float64(got)/float64(count)-1) > 0.025 {
			t.Errorf("%d values are counted as %d", count, got)
		}
	}
}

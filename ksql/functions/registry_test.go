package functions_test

import (
	"maps"
	"strings"
	"testing"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/types"
)

func TestRegistryHasWhatKsqlDBLists(t *testing.T) {
	counts, overloads := map[functions.Kind]int{}, 0
	for _, f := range functions.All() {
		counts[f.Kind]++
		overloads += len(f.Overloads)
		if found, _ := functions.Lookup(strings.ToLower(f.Name)); found != f {
			t.Errorf("looking up %s finds %v", f.Name, found)
		}
	}
	want := map[functions.Kind]int{functions.Scalar: 129, functions.Aggregate: 18, functions.Table: 2}
	if !maps.Equal(counts, want) || overloads != 316 {
		t.Errorf("there are %v with %d signatures, want %v with 316", counts, overloads, want)
	}
}

// awkward holds values of each parameter type that are apt to be mishandled.
var awkward = map[string][]string{
	"BOOLEAN":         {"true"},
	"INT":             {"0", "-1", "2", "-2147483648", "2147483647"},
	"BIGINT":          {"CAST(1 AS BIGINT)", "-9223372036854775808", "9223372036854775807"},
	"DECIMAL":         {"0.00", "-99.95"},
	"DOUBLE":          {"0e0", "-1e308", "CAST('NaN' AS DOUBLE)"},
	"VARCHAR":         {"''", "'😀é'", "'UTC'", "'[1]'"},
	"BYTES":           {"TO_BYTES('', 'hex')", "TO_BYTES('ff00ff80', 'hex')"},
	"TIME":            {"CAST('23:59:59.999' AS TIME)"},
	"DATE":            {"FROM_DAYS(-2147483648)"},
	"TIMESTAMP":       {"FROM_UNIXTIME(-9223372036854775808)"},
	"T":               {"1", "STRUCT(a := MAP('b' := ARRAY[1.5]))"},
	"ARRAY<T>":        {"ARRAY[1, NULL]", "SLICE(ARRAY[1], 1, 0)", "ARRAY[STRUCT(a := MAP('b' := ARRAY[1.5])), NULL]"},
	"ARRAY<VARCHAR>":  {"ARRAY['a', NULL]"},
	"MAP<VARCHAR, T>": {"MAP('a' := 1, 'b' := NULL)"},
	"INTERVAL UNIT":   {"DAYS"},
}

func TestAwkwardArgumentsGiveTheDeclaredType(t *testing.T) {
	for _, f := range functions.All() {
		for _, o := range f.Overloads {
			if f.Kind != functions.Scalar || len(o.Params) > 4 {
				continue
			}
			for _, args := range combinations(o.Params) {
				sql := f.Name + "(" + strings.TrimPrefix(args, ", ") + ")"
				if v, declared, _ := evaluate(sql); !v.IsNull() && v.Kind() != declared.Kind || declared.Kind.Nested() && declared.Contains(types.Null) {
					t.Errorf("%s is declared as %s and gives a %s", sql, declared, v.Kind())
				}
			}
		}
	}
}

func combinations(params []functions.Param) []string {
	lists := []string{""}
	for _, p := range params {
		var longer []string
		for _, list := range lists {
			for _, value := range append(awkward[p.Type.String()], "NULL") {
				longer = append(longer, list+", "+value)
			}
		}
		lists = longer
	}
	return lists
}

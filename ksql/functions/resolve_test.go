package functions_test

import "testing"

func TestResultTypes(t *testing.T) {
	for _, r := range []result{
		{"ABS(1)", "INTEGER"},
		{"ABS(-1.50)", "DECIMAL(3, 2)"},
		{"ROUND(1)", "BIGINT"},
		{"ROUND(1e0)", "BIGINT"},
		{"ROUND(123.45)", "DECIMAL(3, 0)"},
		{"ROUND(123.45, 1)", "DECIMAL(5, 2)"},
		{"GREATEST(123.4, 0.567, NULL)", "DECIMAL(6, 3)"},
		{"GENERATE_SERIES(1, 2)", "ARRAY<INTEGER>"},
		{"ENTRIES(MAP('a' := true), false)", "ARRAY<STRUCT<`K` STRING, `V` BOOLEAN>>"},
		{"TRANSFORM(MAP('a' := 1), (k, v) => v, (k, v) => ARRAY[k])", "MAP<INTEGER, ARRAY<STRING>>"},
		{"COALESCE(NULL, NULL, 1.5)", "DECIMAL(2, 1)"},
		{"CONCAT(TO_BYTES('a', 'utf8'), NULL)", "BYTES"},

		// Widening is tried only if nothing fits without it.
		{"SQRT(2.25)", "DOUBLE"},
		{"GENERATE_SERIES(1, 3000000000, 2000000000)", "ARRAY<BIGINT>"},
		{"GREATEST(1, 2e0)", "DOUBLE"},
		{"GREATEST('2024-01-01', '2024-01-02')", "STRING"},
		{"GREATEST(FROM_DAYS(1), '2024-01-02')", "DATE"},

		{"GREATEST(1, 3000000000)", "error: is ambiguous"},
		{"ABS(NULL)", "error: is ambiguous"},
		{"SUBSTRING('a', 3000000000)", "error: SUBSTRING does not take (STRING, BIGINT)"},
		{"UCASE()", "error: UCASE does not take ()"},
		{"UCASE(x => x)", "error: UCASE does not take (LAMBDA)"},
		{"IFNULL(3000000000, 0)", "error: argument 2 must be exactly BIGINT"},
		{"COALESCE(NULL)", "error: CAST(NULL AS type)"},
		{"FILTER(ARRAY[1], x => x + 1)", "error: the lambda gives INTEGER and must give BOOLEAN"},
		{"REDUCE(ARRAY[1], 0, x => x)", "error: the lambda has 1 parameters and needs 2"},
		{"TIMESTAMPADD(1, 1, '2024')", "error: does not take (INTEGER, INTEGER, STRING)"},
	} {
		_, got, err := evaluate(r.SQL)
		checkOutcome(t, r, got.String(), err)
	}
}

func TestAggregateResultTypes(t *testing.T) {
	for _, r := range []result{
		{"SUM(x) -- x: 1.50", "DECIMAL(3, 2)"},
		{"TOPK(x, 2) -- x: 'a'", "ARRAY<STRING>"},
		{"TOPK(x, y, y, 2) -- x: 1; y: true", "ARRAY<STRUCT<`sort_col` INTEGER, `col0` BOOLEAN, `col1` BOOLEAN>>"},
		{"TOPKDISTINCT(x, 2) -- x: 1.5", "ARRAY<DECIMAL(2, 1)>"},
		{"LATEST_BY_OFFSET(x, false) -- x: 1", "INTEGER"},
		{"LATEST_BY_OFFSET(x, 2) -- x: 1", "ARRAY<INTEGER>"},
		{"EXPLODE(ARRAY[1.5])", "DECIMAL(2, 1)"},

		{"AVG(x) -- x: 1.5", "error: AVG does not take (DECIMAL(2, 1))"},
		{"TOPK(x, x) -- x: 1", "error: k must be a literal"},
		{"TOPK(x, 0) -- x: 1", "error: must be 1 or more"},
		{"EARLIEST_BY_OFFSET(x, -1) -- x: 1", "error: must be 1 or more"},
	} {
		a, err := prepare(r.SQL, nil)
		checkOutcome(t, r, a.Result.String(), err)
	}
}

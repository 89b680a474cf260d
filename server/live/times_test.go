package live

import "testing"

func TestColumnsOfInstantsAreMarked(t *testing.T) {
	bench := newEngineBench(t, fleet)
	const byWindow = " FROM rides WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY id EMIT CHANGES"
	for sql, want := range map[string][]string{
		"SELECT ROWTIME, CAST(km AS BIGINT) FROM rides":                            {"ROWTIME"},
		"SELECT r.ROWTIME AS seen, ROWTIME + 1 AS later FROM rides r EMIT CHANGES": {"SEEN"},
		"SELECT * FROM shifts":               {"WINDOWSTART", "WINDOWEND"},
		"SELECT km FROM shifts EMIT CHANGES": {"WINDOWSTART", "WINDOWEND"},
		"SELECT *, ROWTIME FROM rides":       {"ROWTIME"},
		"SELECT r.ROWTIME, r.*, v.ROWTIME FROM rides r JOIN vans v ON r.id = v.id EMIT CHANGES": {"R_ROWTIME", "V_ROWTIME"},
		"SELECT MAX(ROWTIME), COUNT(ROWTIME), LATEST_BY_OFFSET(ROWTIME) AS seen" + byWindow:     {"KSQL_COL_0", "SEEN", "WINDOWSTART", "WINDOWEND"},
		"SELECT id, LATEST_BY_OFFSET(ROWTIME, 2), WINDOWEND AS ends" + byWindow:                 {"ENDS", "WINDOWSTART", "WINDOWEND"},
	} {
		var marked []string
		for _, column := range bench.openTab().run(Request{SQL: sql}).first(TypeHeader).Header.Columns {
			if column.Time {
				marked = append(marked, column.Name)
			}
		}
		t.Run(sql, func(t *testing.T) { wantLines(t, marked, want...) })
	}
}

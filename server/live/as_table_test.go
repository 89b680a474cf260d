package live

import "testing"

func TestAnAggregateOffersATableThatCanBeCreated(t *testing.T) {
	tab := newEngineBench(t, createS).openTab()
	for sql, want := range map[string]string{
		"SELECT * FROM s": "",
		"SELECT k, WINDOWSTART, WINDOWEND AS ends, COUNT(*) AS c FROM s WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY k": "CREATE TABLE s_by_k AS\n" +
			"SELECT k, WINDOWEND AS ends, COUNT(*) AS c\nFROM s WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY k EMIT CHANGES;",
		"SELECT s.k, COUNT(k IS DISTINCT FROM 'a') FROM s GROUP BY k, n": "CREATE TABLE s_by_k_n WITH (KEY_FORMAT = 'JSON') AS\n" +
			"SELECT N, s.k, COUNT(k IS DISTINCT FROM 'a')\nFROM s GROUP BY k, n EMIT CHANGES;",
		"SELECT SUM(n) FROM s GROUP BY 1": "CREATE TABLE s_totals AS\nSELECT 1, SUM(n)\nFROM s GROUP BY 1 EMIT CHANGES;",
	} {
		got := tab.finish(Request{SQL: sql + " EMIT CHANGES LIMIT 0;"}).first(TypeHeader).Header.AsTable
		if created := tab.finish(Request{SQL: got}); got != want || created.first(TypeDone).Status != StatusOK {
			t.Errorf("%s\n got %s\nwant %s\n%q", sql, got, want, created.lines())
		}
	}
}

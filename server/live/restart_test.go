package live

import (
	"slices"
	"testing"

	"ksqlworkbench/notebooks"
)

func withN(request Request, n string) Request {
	request.Params = []notebooks.Param{{Name: "N", Type: notebooks.Number, Value: n}}
	return request
}

func restarting(request Request, run string, statement int) Request {
	request.Restart = &QueryRef{Run: run, Statement: statement}
	return request
}

// untilRows returns the run and the values of the next rows.
func (b *tab) untilRows() string {
	for {
		if m := b.next(); m.Type == TypeRows {
			return m.Run + ": " + transcript{m}.lines()[0]
		} else if m.Type == TypeError || m.Type == TypeResult {
			b.t.Fatalf("got %q", transcript{m}.lines())
		}
	}
}

func TestAQueryIsRestartedAlone(t *testing.T) {
	var ran []string
	bench := newEngineBench(t, createS+"INSERT INTO s VALUES ('one', 1); INSERT INTO s VALUES ('two', 2);",
		func(c *Connection, _ *timing) {
			c.Ran = func(statement string, _ bool) { ran = append(ran, statement) }
		})
	tab, other := bench.openTab(), bench.openTab()
	cell := Request{From: earliest, SQL: `SELECT k FROM s WHERE n = ${n} EMIT CHANGES; SELECT k FROM s WHERE n = ${n};
		SELECT k FROM s WHERE n = 3 /* ${n} */ EMIT CHANGES; INSERT INTO s VALUES ('other', 9);`}
	run := tab.start(withN(cell, "0"))
	started := tab.until(TypeLive).only(TypeStarted)
	if !slices.Equal(started[0].Uses, []string{"n"}) || started[2].Uses != nil {
		t.Errorf("got %+v", started)
	}
	before := len(ran)

	tab.start(restarting(withN(cell, "1"), run, 0))
	wantLines(t, []string{tab.untilRows()}, run+`: 0 rows ["one"]`)
	pull := tab.start(restarting(withN(cell, "2"), run, 1))
	wantLines(t, []string{tab.untilRows()}, pull+`: 1 rows ["two"]`)
	if len(ran) != before {
		t.Errorf("restarts count as run by the user: %q", ran[before:])
	}
	other.finish(Request{SQL: "INSERT INTO s VALUES ('three', 3);"})
	wantLines(t, []string{tab.untilRows()}, run+`: 2 rows ["three"]`)

	for _, index := range []int{3, 4, -1} {
		got := bench.openTab().finish(restarting(withN(cell, "1"), run, index)).first(TypeError).Error.Message
		wantLines(t, []string{got}, "only a SELECT or a PRINT can be restarted")
	}
}

func TestARestartedQueryStillHoldsBackTheRest(t *testing.T) {
	tab := newEngineBench(t, createS+"INSERT INTO s VALUES ('one', 1);").openTab()
	cell := Request{SQL: "SELECT k FROM s EMIT CHANGES LIMIT 1; INSERT INTO s VALUES ('two', 2);"}
	run := tab.start(cell)
	tab.until(TypeHeader)
	cell.From = earliest
	tab.start(restarting(cell, run, 0))
	got := slices.DeleteFunc(append(tab.until(), tab.until()...), func(m Message) bool { return m.Run != run })
	wantLines(t, got.lines(), "0 started push", "0 header feed", `0 rows ["one"]`, "0 ended limit",
		"1 started insert", "1 result 1 row inserted into S", "done ok")
}

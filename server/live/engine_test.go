package live

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
)

// fleet has updates and deletes in every table. The newest rows are about "z", so those come last in any result.
const fleet = `
CREATE TABLE vans (id STRING PRIMARY KEY, depot STRING, seats INT) WITH (KAFKA_TOPIC='vans', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM scrapped (id STRING KEY, nothing STRING) WITH (KAFKA_TOPIC='vans', VALUE_FORMAT='KAFKA');
CREATE TABLE plates (id STRING PRIMARY KEY, plate STRING) WITH (KAFKA_TOPIC='plates', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE TABLE depots (depot STRING PRIMARY KEY, city STRING) WITH (KAFKA_TOPIC='depots', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM rides (id STRING KEY, km INT) WITH (KAFKA_TOPIC='rides', VALUE_FORMAT='JSON', PARTITIONS=1);
SET 'auto.offset.reset' = 'earliest';
CREATE TABLE shifts AS SELECT id, SUM(km) AS km FROM rides WINDOW SESSION (10 MILLISECONDS) GROUP BY id;
CREATE TABLE legs WITH (KEY_FORMAT='JSON') AS SELECT id, km, COUNT(*) AS n FROM rides GROUP BY id, km HAVING COUNT(*) < 2;
INSERT INTO depots (ROWTIME, depot, city) VALUES (1, 'north', 'Oslo');
INSERT INTO plates (ROWTIME, id, plate) VALUES (2, 'a', 'A1');
INSERT INTO plates (ROWTIME, id, plate) VALUES (3, 'b', 'B1');
INSERT INTO vans (ROWTIME, id, depot, seats) VALUES (4, 'a', 'north', 2);
INSERT INTO vans (ROWTIME, id, depot, seats) VALUES (5, 'b', 'north', 2);
INSERT INTO vans (ROWTIME, id, depot, seats) VALUES (6, 'c', 'south', 2);
INSERT INTO vans (ROWTIME, id, depot, seats) VALUES (7, 'a', 'north', 9);
INSERT INTO scrapped (ROWTIME, id) VALUES (8, 'b');
INSERT INTO rides (ROWTIME, id, km) VALUES (10, 'a', 5);
INSERT INTO rides (ROWTIME, id, km) VALUES (30, 'a', 5);
INSERT INTO rides (ROWTIME, id, km) VALUES (20, 'a', -20);
INSERT INTO rides (ROWTIME, id, km) VALUES (31, 'c', 5);
INSERT INTO depots (ROWTIME, depot, city) VALUES (90, 'z', 'z');
INSERT INTO vans (ROWTIME, id, depot, seats) VALUES (91, 'z', 'z', 1);
INSERT INTO plates (ROWTIME, id, plate) VALUES (92, 'z', 'z');
INSERT INTO rides (ROWTIME, id, km) VALUES (93, 'z', 1);`

// newEngineBench returns a bench on an engine that has run a script.
func newEngineBench(t *testing.T, script string, adjust ...func(*Connection, *timing)) *bench {
	e, err := engine.Open(engine.Config{})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	bench := newBench(t, restapi.New(e), adjust...)
	if setup := bench.openTab().finish(Request{SQL: script}); setup.first(TypeDone).Status != StatusOK {
		t.Fatal(setup.lines())
	}
	return bench
}

func TestTheEnginesTablesShowOneRowAKey(t *testing.T) {
	bench := newEngineBench(t, fleet)
	for sql, want := range map[string][]string{
		"SELECT * FROM vans":                                                               {"a north 9", "c south 2"},
		"SELECT depot FROM vans":                                                           {"north", "south"},
		"SELECT depot AS id FROM vans WHERE seats < 5":                                     {"south"},
		"SELECT seats, id AS van FROM vans":                                                {"2 c", "9 a"},
		"SELECT * FROM legs":                                                               {"a -20 1", "c 5 1"},
		"SELECT AS_VALUE(id) AS van, km FROM shifts":                                       {"a -10", "c 5"},
		"SELECT depot, SUM(seats) FROM vans GROUP BY depot":                                {"north 9", "south 2"},
		"SELECT MAX(id), SUM(km) FROM rides GROUP BY id HAVING SUM(km) > 0":                {"c 5"},
		"SELECT MAX(id), COUNT(*) FROM rides GROUP BY id, km":                              {"a 1", "a 2", "c 1"},
		"SELECT id, SUM(km) FROM rides WINDOW SESSION (10 MILLISECONDS) GROUP BY id":       {"a -10", "c 5"},
		"SELECT id, SUM(km) FROM rides WINDOW TUMBLING (SIZE 25 MILLISECONDS) GROUP BY id": {"a -15", "a 5", "c 5"},
		"SELECT plate, seats FROM vans v JOIN plates p ON v.id = p.id":                     {"A1 9"},
		"SELECT p.id, seats FROM vans v LEFT JOIN plates p ON v.id = p.id":                 {" 2", "a 9"},
		"SELECT plate, seats FROM vans v RIGHT JOIN plates p ON v.id = p.id":               {"A1 9", "B1 "},
		"SELECT plate, seats FROM vans v FULL JOIN plates p ON v.id = p.id":                {" 2", "A1 9", "B1 "},
		"SELECT city, seats FROM vans v JOIN depots d ON v.depot = d.depot":                {"Oslo 9"},
	} {
		t.Run(sql, func(t *testing.T) {
			tab := bench.openTab()
			tab.t = t
			tab.start(Request{SQL: sql + " EMIT CHANGES;", From: "earliest"})
			wantLines(t, tab.tableBeforeZ(), want...)
		})
	}
}

// tableBeforeZ folds a keyed view as the page does, and returns its visible rows in order.
func (b *tab) tableBeforeZ() []string {
	header := b.until(TypeHeader).first(TypeHeader).Header
	if header.View != ViewKeyed {
		b.t.Fatalf("the view is %s: %s", header.View, header.WhyNotKeyed)
	}
	visible := len(slices.DeleteFunc(header.Columns, func(c Column) bool { return c.Hidden }))
	table := map[string]string{}
	for {
		last := false
		for _, row := range b.until(TypeRows).first(TypeRows).Batch.Rows {
			var values []string
			must(b.t, json.Unmarshal([]byte(row.Values.String()), &values))
			switch {
			case slices.Contains(values, "z"):
				last = true
			case row.Deleted:
				delete(table, row.Key)
			default:
				table[row.Key] = strings.Join(values[:visible], " ")
			}
		}
		if last {
			return slices.Sorted(maps.Values(table))
		}
	}
}

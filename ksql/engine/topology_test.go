package engine_test

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/store"
)

// Each stream has a row that matches and one that does not, so that every store is written to.
const topologySources = `
CREATE STREAM a (k STRING KEY, v STRING) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM b (k STRING KEY, v STRING) WITH (KAFKA_TOPIC='b', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE TABLE t (k STRING PRIMARY KEY, v STRING) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON');
CREATE TABLE u (k STRING PRIMARY KEY, v STRING) WITH (KAFKA_TOPIC='b', VALUE_FORMAT='JSON');
INSERT INTO a (ROWTIME, k, v) VALUES (1, 'x', 'x');
INSERT INTO b (ROWTIME, k, v) VALUES (2, 'x', 'x');
INSERT INTO a (ROWTIME, k, v) VALUES (3, 'y', 'y');
INSERT INTO b (ROWTIME, k, v) VALUES (4, 'z', 'z');`

func TestTopologyNamesTheStoresThatAQueryWrites(t *testing.T) {
	const within = " b WITHIN 1 HOUR GRACE PERIOD 1 HOUR ON a.k = b.k"
	for _, statement := range []string{
		"STREAM o AS SELECT * FROM a WHERE v > '' PARTITION BY v",
		"STREAM o AS SELECT * FROM a JOIN u ON a.v = u.k",
		"STREAM o AS SELECT * FROM a JOIN" + within,
		"STREAM o AS SELECT * FROM a LEFT JOIN" + within,
		"STREAM o AS SELECT * FROM a RIGHT JOIN" + within,
		"STREAM o AS SELECT * FROM a FULL JOIN" + within,
		"STREAM o AS SELECT * FROM a LEFT JOIN b WITHIN 1 HOUR ON a.k = b.k",
		"TABLE o AS SELECT * FROM t",
		"TABLE o AS SELECT * FROM t JOIN u ON t.k = u.k WHERE t.v > ''",
		"TABLE o AS SELECT * FROM t JOIN u ON t.v = u.k",
		"TABLE o AS SELECT v, COUNT(*) FROM t GROUP BY v",
		"TABLE o AS SELECT k, COUNT(*) FROM a WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k",
		"TABLE o AS SELECT k, COUNT(*) FROM a WINDOW SESSION (1 HOUR) GROUP BY k",
		"TABLE o AS SELECT k, COUNT(*) FROM a WINDOW SESSION (1 MILLISECOND) GROUP BY k EMIT FINAL",
		"SOURCE TABLE o (k STRING PRIMARY KEY, v STRING) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON')",
	} {
		t.Run(statement, func(t *testing.T) {
			r := newRig(t, engine.Config{Stepped: true})
			r.exec(topologySources + "CREATE " + statement + ";")
			_, err := r.StepOnlyQuery([]int{100})
			r.check(err)
			q := r.Queries()[0]
			var named []string
			for _, match := range regexp.MustCompile(`stores: \[(.+)\]`).FindAllStringSubmatch(q.Plan.Topology(q.Sink, true), -1) {
				named = append(named, strings.Split(match[1], ", ")...)
			}
			if slices.Sort(named); !slices.Equal(named, r.writtenStores()) {
				t.Errorf("the topology names %q, and the query wrote %q", named, r.writtenStores())
			}
		})
	}
}

// writtenStores leaves out the clocks, which hold a number for each partition.
func (r *rig) writtenStores() []string {
	clock, names := regexp.MustCompile(`-(time|now|serial)$`), map[string]bool{}
	r.check(r.Store().Scan(store.State, store.Range{}, func(key, _ []byte) error {
		if name, _, _ := bytes.Cut(key[8:], []byte{0}); !clock.Match(name) {
			names[string(name)] = true
		}
		return nil
	}))
	return slices.Sorted(maps.Keys(names))
}

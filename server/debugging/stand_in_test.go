package debugging_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/debugging"
)

func TestUDFWithAStandInIsNoObstacle(t *testing.T) {
	b := newBench(t)
	b.check(b.run(b.server, `CREATE STREAM raw (n INT) WITH (KAFKA_TOPIC='raw', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE STREAM scored AS SELECT SIGN(n) AS score FROM raw;`))
	b.retell = []string{"SIGN(", "RISK_SCORE("}
	for name, held := range map[string]bool{"RISK_SCORE": false, "OTHER": true} {
		markdown, err := b.notebook(debugging.Request{Source: "SCORED", Functions: map[string]ksql.Function{name: {Name: name}}})
		if b.check(err); strings.Contains(markdown, "run=manual") != held || !strings.Contains(markdown, "RISK_SCORE(n)") {
			t.Errorf("with the local function %s:\n%s", name, markdown)
		}
	}
}

package live

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAPausedQueryReadsAsPausedInEveryAnswer(t *testing.T) {
	tab := newEngineBench(t, `
		CREATE STREAM a (n INT) WITH (KAFKA_TOPIC='a', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE STREAM b (n INT) WITH (KAFKA_TOPIC='b', VALUE_FORMAT='JSON', PARTITIONS=1);
		INSERT INTO b WITH (QUERY_ID='copier') SELECT * FROM a;
		PAUSE copier;`).openTab()
	for _, sql := range []string{"SHOW QUERIES;", "SHOW QUERIES EXTENDED;", "EXPLAIN copier;", "DESCRIBE b EXTENDED;"} {
		shown, err := json.Marshal(tab.finish(Request{SQL: sql}).first(TypeResult).Result.Tables)
		must(t, err)
		if !strings.Contains(string(shown), "PAUSED") || strings.Contains(string(shown), "RUNNING") {
			t.Errorf("%s shows %s", sql, shown)
		}
	}
}

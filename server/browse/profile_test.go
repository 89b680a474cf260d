package browse_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/server/browse"
)

func statementOf(t *testing.T, sample *profile.Sample) string {
	t.Helper()
	p, err := sample.Profile(plan.Env{}, profile.Options{Name: "S"})
	check(t, err)
	equal(t, p.Problem, "")
	if p.Trial != nil {
		equal(t, p.Rows, len(sample.Records))
	}
	spelled := strings.Join(strings.Fields(p.Statement), " ")
	return strings.NewReplacer("CREATE STREAM S ", "", "KAFKA_TOPIC = '"+sample.Topic+"', ", "", " = ", "=", "( ", "(", " )", ")").Replace(spelled)
}

func TestStatementsFromRecordedPrints(t *testing.T) {
	const text, json = "(ROWKEY STRING KEY, ROWVAL STRING) WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='KAFKA');", " WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='JSON');"
	const empty = ", ROWVAL MAP<STRING, STRING>) WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='JSON', WRAP_SINGLE_VALUE=FALSE);"
	for name, want := range map[string]string{
		"json/s":                 "(ROWKEY STRING KEY, V BIGINT)" + json,
		"guessing-values/csv":    "(ROWKEY STRING KEY, COL1 BIGINT, COL2 STRING, COL3 DOUBLE) WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='DELIMITED');",
		"guessing-values/binary": strings.Replace(text, "ROWVAL STRING", "ROWVAL BYTES", 1),
		"guessing-values/mixed":  text,
		"guessing-keys/four":     "(ROWKEY STRING KEY" + empty, // PRINT shows these three as numbers, or with a window.
		"guessing-keys/eight":    "(ROWKEY STRING KEY" + empty,
		"guessing-keys/twenty":   "(ROWKEY STRING KEY" + empty,
		"guessing-keys/int":      "(ROWKEY INTEGER KEY" + empty,
		"guessing-keys/bigint":   "(ROWKEY BIGINT KEY" + empty,
		"windowed/WIN":           "(ROWKEY STRING KEY, N BIGINT) WITH (KEY_FORMAT='KAFKA', WINDOW_TYPE='TUMBLING', WINDOW_SIZE='10 SECONDS', VALUE_FORMAT='JSON');",
		"registry/avro":          "(ROWKEY STRING KEY) WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='AVRO');",
		"registry/protobuf":      "(ROWKEY STRING KEY) WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='PROTOBUF');",
	} {
		t.Run(name, func(t *testing.T) {
			file, topic, _ := strings.Cut(name, "/")
			reply := http.NotFoundHandler()
			for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), "print", file+".json")).Steps {
				if step.Request != nil && strings.HasPrefix(step.Request.SQL(), "PRINT '"+topic+"'") {
					reply = step.Reply
				}
			}
			client := ksql.NewInProcess(reply)
			defer client.Close()
			sample, err := browse.PrintedSample(t.Context(), client, topic)
			check(t, err)
			equal(t, statementOf(t, sample), want)
		})
	}
}

func TestAMissingTopicIsNotPrinted(t *testing.T) {
	if _, err := browse.PrintedSample(t.Context(), newSite(t, "").client, "nope"); err == nil || !strings.Contains(err.Error(), "nope") {
		t.Errorf("the error is %v", err)
	}
}

func TestASampleIsReadAsItsSourceDeclares(t *testing.T) {
	s := newSite(t, `SET 'auto.offset.reset' = 'earliest';
		CREATE STREAM csv (k INT KEY, a STRING, n INT) WITH (KAFKA_TOPIC='csv', VALUE_FORMAT='DELIMITED', VALUE_DELIMITER='^', PARTITIONS=2);
		CREATE TABLE hops WITH (FORMAT='PROTOBUF_NOSR') AS
			SELECT k, COUNT(*) AS n FROM csv WINDOW HOPPING (SIZE 2 MINUTES, ADVANCE BY 1 MINUTE) GROUP BY k;
		INSERT INTO csv VALUES (1, 'a,b', 2);`)
	s.pull("SELECT * FROM hops;")
	for name, want := range map[string]string{
		"csv": "(ROWKEY INTEGER KEY, COL1 STRING, COL2 BIGINT) WITH (KEY_FORMAT='KAFKA', VALUE_FORMAT='DELIMITED', VALUE_DELIMITER='^');",
		"HOPS": "(K INTEGER KEY, N BIGINT) WITH (KEY_FORMAT='PROTOBUF_NOSR', WINDOW_TYPE='HOPPING', WINDOW_SIZE='2 MINUTES', " +
			"VALUE_FORMAT='PROTOBUF_NOSR');",
	} {
		topic := s.open(name)
		choices, err := topic.Choices(t.Context())
		check(t, err)
		sample, err := topic.Sample(t.Context(), choices.Declared[0])
		check(t, err)
		equal(t, statementOf(t, sample), want)
	}
}

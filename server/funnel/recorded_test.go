package funnel

import (
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/server/overview"
)

// recorded is a real server's replies, by the statements that they answer. It refuses any other.
type recorded map[string]http.Handler

func plain(sql string) string { return strings.Trim(strings.ReplaceAll(sql, "`", ""), "; ") }

func (r recorded) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	sql := plain(recording.Request{Body: string(body)}.SQL())
	if reply := r[sql]; reply != nil {
		reply.ServeHTTP(w, request)
		return
	}
	http.Error(w, `{"error_code":40001,"message":"not recorded"}`, http.StatusBadRequest)
}

// load adds the first reply to each statement of a recording.
func (r recorded) load(t *testing.T, name string) recorded {
	for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), name+".json")).Steps {
		if step.Request != nil && r[plain(step.Request.SQL())] == nil {
			r[plain(step.Request.SQL())] = *step.Reply
		}
	}
	return r
}

func (r recorded) entity(t *testing.T, sql string) ksql.Entity {
	var entities ksql.Entities
	must(t, json.Unmarshal([]byte(r[sql].(recording.Reply).Body()), &entities))
	return entities[0]
}

func (r recorded) answer(t *testing.T, sql string, entity ksql.Entity) {
	body, err := json.Marshal(ksql.Entities{entity})
	must(t, err)
	r[sql] = recording.Reply{Status: http.StatusOK, Chunks: []string{string(body)}, End: recording.Clean}
}

func (r recorded) client(t *testing.T) *ksql.Client {
	client := ksql.NewInProcess(r)
	t.Cleanup(client.Close)
	return client
}

func (r recorded) expect(t *testing.T, subject Subject, want ...string) {
	t.Helper()
	client := r.client(t)
	report, err := Look(t.Context(), client, overview.NewReader(client, nil, 0), subject)
	must(t, err)
	got := []string{spellVerdict(report.Verdict)}
	for _, fact := range report.Reported {
		got = append(got, fact.Label+": "+either(fact.Value == nil, "not reported", steady(fact.Value)))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := spellStages(report); got != "read=? undecodable=? filtered=? late=? emitted=?" || report.Since != 0 {
		t.Errorf("got the counts %s since %d, but the server gave none", got, report.Since)
	}
}

const recordedPush = "transient_S_2261180256065392901"

func TestAPushQueryOnARealServer(t *testing.T) {
	server := recorded{}.load(t, "catalog/show-queries").load(t, "catalog/show-extended")
	const start = "Start offset: Not set, so the server's default: usually `latest` for a stream and `earliest` for a table"
	server.expect(t, Subject{ID: recordedPush}, "fromNow from-beginning",
		"The query started from now, so it sees only what arrives from here on.",
		start, "Lag: not reported", "Failed messages: not reported")

	// No recording has this metric, which is named as the server's documentation has it.
	streams := server.entity(t, "SHOW STREAMS EXTENDED").(*ksql.SourceDescriptionList)
	for i := range streams.Sources {
		streams.Sources[i].ClusterErrorStats = []ksql.Metric{{Name: ksql.MetricFailed, Value: 12}}
	}
	server.answer(t, "SHOW STREAMS EXTENDED", streams)
	server.expect(t, Subject{ID: recordedPush}, "undecodable from-beginning",
		"The server counts 12 failed messages on the topic `s`, over all queries, and the processing log says whether this one skipped them.",
		start, "Lag: not reported", "Failed messages: 12 failed messages on the topic `s`, over all queries")
}

func TestAPausedQueryOnARealServer(t *testing.T) {
	server := recorded{}.load(t, "catalog/describe-lag")
	const id = "CTAS_AGG_311"
	table := server.entity(t, "DESCRIBE agg EXTENDED").(*ksql.DescribedSource).Source
	query := server.entity(t, "EXPLAIN "+id).(*ksql.ExplainedQuery).Query
	server.answer(t, "SHOW QUERIES", &ksql.QueryList{Queries: table.WriteQueries})
	server.answer(t, "SHOW QUERIES EXTENDED", &ksql.QueryDescriptionList{Queries: []ksql.QueryDescription{query}})
	server.answer(t, "SHOW STREAMS EXTENDED", &ksql.SourceDescriptionList{})
	server.answer(t, "SHOW TABLES EXTENDED", &ksql.SourceDescriptionList{Sources: []ksql.SourceDescription{table}})

	server.expect(t, Subject{ID: id}, "halted", "The query is paused, and reads nothing until it is resumed.",
		"Start offset: `earliest`", "Lag: 5 records", "Failed messages: not reported", "Written: 3 messages to `AGG`")
	server.expect(t, Subject{ID: "query_1", Sources: []string{"AGG"}}, "upstream",
		"Nothing new can come while the query CTAS_AGG…, which writes `AGG`, is paused, and reads nothing until it is resumed.",
		"Start offset: not reported", "Lag: not reported", "Failed messages: not reported")
	server.expect(t, Subject{ID: "query_1"}, "unknown", "The query has ended, and the server has no counts for it.",
		"Start offset: not reported", "Lag: not reported", "Failed messages: not reported")
}

func TestTheProcessingLogOfARealServer(t *testing.T) {
	log, err := ReadLog(t.Context(), recorded{}.load(t, "push/bad-record").client(t), "transient_S_1866304571561162783")
	must(t, err)
	if len(log.Entries) != 1 || log.Entries[0].At != 1798712769497 || !strings.HasPrefix(log.Entries[0].Message, "Failed to deserialize value from topic: s.") {
		t.Errorf("got %+v, want the one record that was not JSON", log)
	}
}

package overview

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

// replies returns what a real server answered in a recording, in order, by statement.
func replies(t *testing.T, name string) map[string][]recording.Reply {
	all := map[string][]recording.Reply{}
	for _, step := range recording.Load(t, filepath.Join(recording.Folder(t), name+".json")).Steps {
		if step.Request != nil && step.Reply != nil {
			all[step.Request.SQL()] = append(all[step.Request.SQL()], *step.Reply)
		}
	}
	return all
}

// replaying has no log, and answers each statement as the recordings first did.
func replaying(t *testing.T, names ...string) *bench {
	b := newBench(t, "")
	b.log = nil
	for _, name := range names {
		for sql, recorded := range replies(t, name) {
			b.answer(sql, recorded[0])
		}
	}
	return b
}

func decode[E ksql.Entity](t *testing.T, reply recording.Reply) E {
	var entities ksql.Entities
	must(t, json.Unmarshal([]byte(reply.Body()), &entities))
	return entities[0].(E)
}

func TestARealServerReportsLessAndNoneOfItReadsAsZero(t *testing.T) {
	b := replaying(t, "catalog/show-extended", "catalog/show-queries", "connectors/failed-task")
	b.answer("SHOW TOPICS;", entity(&ksql.TopicList{}))
	b.after(0)
	o := b.after(time.Second)

	wantJSON(t, o.Topics, `[
		{"name":"AGG","partitions":1,"rate":0,"activeAt":1798706295727,"sources":["AGG"]},
		{"name":"WIN","partitions":1,"rate":0,"activeAt":1798706296627,"sources":["WIN"]},
		{"name":"default_ksql_processing_log","partitions":1,"sources":["KSQL_PROCESSING_LOG"]},
		{"name":"s","partitions":1,"records":3,"rate":0,"failed":0,"sources":["S"]},
		{"name":"t","partitions":1,"sources":["T"]}]`)
	wantJSON(t, o.Sources[2].Readers, `["CTAS_AGG_271","CTAS_WIN_273"]`)
	wantJSON(t, []any{o.Sources[4].Window, o.Sources[4].Derived, o.Sources[3].Derived}, `["tumbling",true,false]`)
	aggregate := o.Queries[0]
	aggregate.SQL = ""
	wantJSON(t, aggregate, `{"id":"CTAS_AGG_271","sql":"","state":"running","inputs":[{"source":"S","rate":0,"lag":0}],"sink":"AGG",
		"written":3,"inRate":0,"outRate":0,"lag":0}`)
	wantJSON(t, o.Queries[2], `{"id":"transient_S_2261180256065392901","push":true,"sql":"SELECT * FROM s WHERE v \u003e 100 EMIT CHANGES;",
		"state":"running","inputs":[{"source":"S"}]}`)
	wantJSON(t, []any{o.Connectors[0].State, o.Connectors[0].Topics}, `["failed",null]`)
}

func TestARealServersPausedQuery(t *testing.T) {
	recorded := replies(t, "catalog/describe-lag")
	b := replaying(t)
	query := decode[*ksql.ExplainedQuery](t, recorded["EXPLAIN CTAS_AGG_311;"][0]).Query
	b.answer("SHOW QUERIES EXTENDED;", entity(&ksql.QueryDescriptionList{Queries: []ksql.QueryDescription{query}}))
	for i, want := range []string{
		`["paused",0,[{"topic":"s","partition":0,"next":"3","end":"8","lag":5}]]`,
		`["running",2.5,[{"topic":"s","partition":0,"next":"8","end":"8","lag":0}]]`,
	} {
		sink := decode[*ksql.DescribedSource](t, recorded["DESCRIBE agg EXTENDED;"][i]).Source
		b.answer("SHOW QUERIES;", entity(&ksql.QueryList{Queries: sink.WriteQueries}))
		b.answer("SHOW TABLES EXTENDED;", entity(&ksql.SourceDescriptionList{Sources: []ksql.SourceDescription{sink}}))
		q := b.after(2 * time.Second).Queries[0]
		wantJSON(t, []any{q.State, q.OutRate, q.Detail.Partitions}, want)
	}
}

func TestAClusterWithoutConnectIsAskedOnceAMinute(t *testing.T) {
	b := replaying(t, "connectors/connect-down")
	for _, wait := range []time.Duration{0, connectRest / 2, connectRest / 2} {
		if o := b.after(wait); !strings.Contains(o.ConnectorsError, "Connection refused") || len(o.Sources) == 0 {
			t.Errorf("got %+v", o)
		}
	}
	wantJSON(t, b.times("SHOW CONNECTORS;"), "2")
}

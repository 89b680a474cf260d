package overview

import (
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/topic"
)

const big = "CREATE STREAM big AS SELECT * FROM clicks WHERE n > 1;"

func inserts(n int) string {
	return strings.Repeat("INSERT INTO clicks VALUES ('a', 1); INSERT INTO clicks VALUES ('a', 2);", n/2)
}

func TestLinksCountsAndRates(t *testing.T) {
	b := newBench(t, clicks+big)
	first := b.after(0)
	for first.Queries[0].Since == 0 { // It has no counts until it has started.
		first = b.after(0)
	}
	if first.Measured || first.Topics[1].Rate != nil || first.Queries[0].InRate != nil {
		t.Errorf("the first read has rates: %+v", first)
	}

	log, err := b.engine.Log().Topic(t.Context(), "clicks")
	must(t, err)
	must(t, log.Append(t.Context(), topic.Record{Value: []byte("{not JSON")}, topic.Record{Value: []byte(`{"N":0}`)}))
	b.execute(inserts(8))
	b.drain("big")
	o := b.after(2 * time.Second)

	wantJSON(t, o.Topics[:2], `[
		{"name":"BIG","partitions":2,"records":4,"rate":2,"activeAt":1800000002000,"sources":["BIG"]},
		{"name":"clicks","partitions":2,"records":10,"rate":5,"activeAt":1800000002000,"failed":1,"sources":["CLICKS"]}]`)
	id := o.Queries[0].ID
	wantJSON(t, o.Sources[1], `{"name":"CLICKS","kind":"stream","topic":"clicks","keyFormat":"KAFKA","valueFormat":"JSON","columns":2,
		"partitions":2,"records":10,"rate":5,"activeAt":1800000002000,"failed":1,"readers":["`+id+`"]}`)
	wantJSON(t, o.Sources[0].Writers, `["`+id+`"]`)
	q := o.Queries[0]
	q.SQL, q.Since = "", 0
	wantJSON(t, q, `{"id":"`+id+`","sql":"","state":"running","inputs":[{"source":"CLICKS","rate":5,"lag":0}],"sink":"BIG",
		"read":10,"written":4,"inRate":5,"outRate":2,"lag":0}`)

	b.execute("CREATE STREAM other (n INT) WITH (KAFKA_TOPIC='other', VALUE_FORMAT='JSON', PARTITIONS=1);")
	wantJSON(t, []bool{o.Measured, b.after(time.Second).Measured, b.after(time.Second).Measured}, "[true,false,true]")

	wantJSON(t, b.after(rateSpan).Topics[1].Traffic, `{"partitions":2,"records":10,"rate":0,"activeAt":1800000002000,"failed":1}`)
	if late := b.after(longestGap + time.Second); late.Measured || late.Topics[1].Rate != nil {
		t.Errorf("a read after a long gap has rates: %+v", late)
	}
}

func TestAPausedQueryFallsBehindAndCatchesUp(t *testing.T) {
	b := newBench(t, clicks+big+"PAUSE ALL;"+inserts(6))
	check := func(wait time.Duration, want string) {
		t.Helper()
		q := b.after(wait).Queries[0]
		wantJSON(t, []any{q.State, q.Lag, q.BehindMillis}, want)
	}
	check(0, `["paused",6,0]`)
	check(behindAfter-time.Second, `["paused",6,0]`)
	check(31*time.Second, `["paused",6,40000]`)
	b.execute("RESUME ALL;")
	b.drain("big")
	check(time.Second, `["running",0,0]`)
}

func TestAGeneratorIsLinkedToItsTopic(t *testing.T) {
	b := newBench(t, `CREATE SOURCE CONNECTOR views WITH ('connector.class'='io.confluent.kafka.connect.datagen.DatagenConnector',
		'kafka.topic'='pageviews', 'quickstart'='pageviews', 'value.converter'='org.apache.kafka.connect.json.JsonConverter',
		'value.converter.schemas.enable'='false', 'key.converter'='org.apache.kafka.connect.storage.StringConverter');`)
	b.after(0)
	wantJSON(t, b.after(time.Second).Connectors, `[{"name":"VIEWS","kind":"source","class":"io.confluent.kafka.connect.datagen.DatagenConnector",
		"state":"running","status":"RUNNING (1/1 tasks RUNNING)","topics":["pageviews"]}]`)
	if n := b.times("DESCRIBE CONNECTOR `VIEWS`;"); n != 1 {
		t.Errorf("it was described %d times", n)
	}
}

package server

import (
	"net/url"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic/builtin"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

func withLog(t *testing.T) func(*Config) {
	t.Helper()
	memory, err := store.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = memory.Close() })
	log, err := builtin.Open(memory)
	if err != nil {
		t.Fatal(err)
	}
	return func(c *Config) { c.Connections[0].Topics = log }
}

func TestATopicFromItsCreationToItsDeletion(t *testing.T) {
	const (
		topics  = "/connections/embedded/topics"
		orders  = topics + "/orders"
		formats = `{"key":"STRING","value":"JSON"}`
	)
	exportOf := func(where string) string {
		return "GET " + orders + "/export?as=csv&selection=" + url.QueryEscape(`{"formats":`+formats+`,"where":"`+where+`"}`)
	}
	s := newServer(t, withLog(t))
	for _, e := range []exchange{
		{request: "POST " + topics, body: `{"name":"a b","partitions":1,"replicas":1}`, status: 400, want: []string{"use only a-z"}},
		{request: "POST " + topics, body: `{"name":"orders","partitions":1001,"replicas":1}`, status: 400, want: []string{"at most 1000"}},
		{request: "POST " + topics, body: `{"name":"orders","partitions":1,"replicas":1}`, status: 201},
		{request: "POST " + topics, body: `{"name":"orders","partitions":2,"replicas":1}`, status: 409},
		{request: "PUT " + orders + "/cleanup", body: `{"retentionMs":-1}`, status: 400},
		{request: "PUT " + orders + "/cleanup", body: `{"compacted":true,"retentionMs":5}`, status: 200, want: []string{`"compacted":true,"retentionMs":5`}},
		{request: "POST " + orders + "/records", body: `{"formats":` + formats + `,"value":"{"}`, status: 400, want: []string{"not well-formed JSON"}},
		{request: "POST " + orders + "/records", body: `{"formats":` + formats + `,"value":"{\"n\":1}"}`, status: 201, want: []string{`"offset":0`}},
		{request: "GET " + orders + "/formats", status: 200, want: []string{`"value":"JSON"`}},
		{request: "POST " + orders + "/scan", body: `{"formats":` + formats + `,"limit":1}`, status: 200, want: []string{jsonLines, `"done":true`}},
		{request: "GET " + orders + "/records/0/0?formats=" + url.QueryEscape(formats), status: 200, want: []string{`"size":7`}},
		{request: "GET " + orders + "/records/0/0/value", status: 200, want: []string{"filename=orders-0-0-value.bin", "octet-stream", `{"n":1}`}},
		{request: "GET " + orders + "/records/0/0/key", status: 404},
		{request: "GET " + orders + "/records/0/1/value", status: 404},
		{request: "GET " + orders + "/records/0/x/value", status: 400},
		{request: exportOf("n = 1"), status: 200, want: []string{"filename=orders.csv", `"{""n"":1}"`}},
		{request: exportOf("m = 1"), status: 400, want: []string{"no column M"}, wantNot: []string{"attachment"}},
		{request: "DELETE " + orders + "?id=earlier", status: 404, want: []string{"another has its name"}},
		{request: "DELETE " + orders, status: 204},
		{request: "GET " + orders + "/state", status: 404},
	} {
		t.Run(e.request, func(t *testing.T) { e.check(t, s) })
	}
}

func TestWhatAClusterRefuses(t *testing.T) {
	const events = "/connections/embedded/topics/events"
	const record = `{"formats":{"key":"STRING","value":"STRING"},"value":"a"}`
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, "events"))
	s := newServer(t, func(c *Config) { c.Connections[0].Topics = cluster.Log() })
	exchange{request: "POST " + events + "/records", body: record, status: 201}.check(t, s)

	for key, refusal := range map[kmsg.Key]*kerr.Error{
		kmsg.Fetch: kerr.TopicAuthorizationFailed, kmsg.DescribeConfigs: kerr.TopicAuthorizationFailed,
		kmsg.Produce: kerr.InvalidRecord, kmsg.DeleteTopics: kerr.RequestTimedOut,
	} {
		cluster.Fault(kfake.Fault{Keys: []kmsg.Key{key}, Err: refusal, Count: -1})
	}
	s = newServer(t, func(c *Config) { c.Connections[0].Topics = cluster.Log() })
	for _, e := range []exchange{
		{request: "GET " + events + "/state", status: 200, want: []string{`"ends":[1]`, `"cleanupHidden":true`}},
		{request: "GET " + events + "/formats", status: 200, want: []string{`"value":"MIXED"`}},
		{request: "GET " + events + "/groups", status: 200, want: []string{`"groups":[]`}},
		{request: "GET " + events + "/records/0/0/value", status: 403, want: []string{"denies"}},
		{request: "POST " + events + "/records", body: record, status: 422, want: []string{"INVALID_RECORD"}},
		{request: "DELETE " + events, status: 502, want: []string{"may or may not"}},
	} {
		t.Run(e.request, func(t *testing.T) { e.check(t, s) })
	}
	cluster.Close()
	exchange{request: "GET " + events + "/state", status: 503, want: []string{"unavailable"}}.check(t, s)
}

func TestTopicPagesOfferOnlyWhatTheConnectionCanDo(t *testing.T) {
	const page = "GET /connections/embedded/topics/orders"
	writes := []string{"Write a record", "Delete the topic", "New topic"}
	direct := withLog(t)
	checkExchanges(t, []exchange{
		{name: "with the topics", with: direct, request: page, status: 200, want: writes, wantNot: []string{"PRINT", "data-ask-before-write"}},
		{name: "read-only", with: func(c *Config) { direct(c); readOnly(c) }, request: page, status: 200, want: []string{"Filter records"}, wantNot: writes[1:]},
		{name: "a cluster", with: func(c *Config) { direct(c); c.Connections[0].AskBeforeWrite = true }, request: page, status: 200, want: []string{"data-ask-before-write"}},
		{name: "only ksqlDB", request: page, status: 200, want: []string{"from PRINT", "Access to Kafka would add"}, wantNot: writes[1:]},
		{name: "its routes say why not", request: page + "/state", status: 501, want: []string{"access to Kafka"}},
		{name: "a name that PRINT would have to escape", request: page + "'$%7Bx%7D", status: 400},
	})
}

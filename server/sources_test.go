package server

import (
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/server/rerun"
)

func TestSourceRoutes(t *testing.T) {
	e, err := engine.Open(engine.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	s := newServer(t, answering(t, restapi.New(e).ServeHTTP))
	if _, err := s.connections.first().Client.Execute(t.Context(), `
		CREATE TABLE t (id INT PRIMARY KEY, v STRING) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE STREAM s (v STRING) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);`); err != nil {
		t.Fatal(err)
	}
	const insert = "INSERT"
	s.config.Inserts = new(rerun.Inserts)
	topics := map[string]rerun.Topic{}
	for _, name := range []string{"S", "T"} {
		if topics[name], err = rerun.TopicOf(t.Context(), s.connections.first().Client, name); err != nil {
			t.Fatal(err)
		}
		s.config.Inserts.Add(topics[name], insert)
	}
	const get, post = "GET /connections/embedded/sources/", "POST /connections/embedded/sources/"
	for _, e := range []exchange{
		{name: "a name stays text", request: get + "%3Cmark%3E", status: 200, want: []string{"&lt;mark&gt;"}, wantNot: []string{"<mark>"}},
		{name: "a missing source", request: get + "t/description", status: 200, want: []string{"null"}},
		{name: "an unknown zone", request: post + "S/query?zone=Mars", body: `{}`, status: 400, want: []string{"Mars"}},
		{name: "a mistake in a form", request: post + "T/insert", body: `{"values":{"ID":"x"}}`, status: 200, want: []string{`"problem"`, "not a number"}},
		{name: "a key of the wrong type", request: post + "T/tombstones", body: `{"values":{"ID":"x"}}`, status: 422, want: []string{"not a number"}},
		{name: "a stream has no key to delete", request: post + "S/tombstones", body: `{}`, status: 422, want: []string{"only a table"}},
		{name: "a drop that was not shown", request: post + "S/drop", body: `{}`, status: 409, want: []string{"nothing was dropped"}},
		{name: "a drop", request: post + "S/drop", body: `{"steps":["DROP STREAM S;"],"deleteTopics":["s"]}`, status: 204},
		{name: "is in the history", request: "GET /history", status: 200, want: []string{"DROP STREAM S DELETE TOPIC;"}},
	} {
		t.Run(e.name, func(t *testing.T) { e.check(t, s) })
	}
	for name, want := range map[string]bool{"S": false, "T": true} {
		if got := s.config.Inserts.Has(topics[name], insert); got != want {
			t.Errorf("after the topic of S is deleted, an insert into %s is remembered: %t, want %t", name, got, want)
		}
	}
}

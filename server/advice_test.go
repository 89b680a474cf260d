package server

import "testing"

func TestAdvice(t *testing.T) {
	const findings, fixed = "POST /connections/embedded/findings", "POST /connections/embedded/fixed"
	const above = `"above":["CREATE STREAM s (a INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);"]`
	checkExchanges(t, []exchange{
		{name: "a good cell has no findings", request: findings, body: `{"text":"SHOW STREAMS"}`, status: 200, want: []string{"[]"}},
		{
			name: "places are counted in UTF-16", request: findings, body: `{"text":"/* 🙂é */ SHOW REGISTERED TOPICS;"}`, status: 200,
			want: []string{`{"from":15,"to":25,"statement":{"from":10,"to":33},"level":"error"`, `"edits":[{"from":14,"to":25,"insert":""}]`},
		},
		{
			name: "a cell above counts before it has run", request: findings, body: `{"text":"SELECT b FROM s EMIT CHANGES;",` + above + `}`,
			status: 200, want: []string{"Stream S has no column B"},
		},
		{
			name: "a fix copies a parameter, not its value", request: fixed, status: 200,
			body: `{"text":"SELECT TOP ${n} a FROM s;","params":[{"name":"n","type":"number","value":"7"}],` + above + `}`,
			want: []string{`"text":"SELECT a FROM s LIMIT ${n};"`, `"fixes":1`},
		},
		{
			name: "read-only mode formats", with: readOnly, request: "POST /formatted", body: `{"text":"show streams; show  it;"}`,
			status: 200, want: []string{`"text":"SHOW STREAMS; show  it;"`, `"skipped":1`},
		},
	})
}

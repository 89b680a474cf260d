package ksql_test

import (
	"net/http"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

func TestErrorsPointIntoTheCallersText(t *testing.T) {
	withSpan := recording.Reply{Status: 400, Chunks: []string{`{"error_code":40001,"message":"no column","span":{"start":18,"end":23}}`}}
	for _, c := range []struct {
		name, sql string
		reply     recording.Reply
		message   string
		marked    string
	}{
		{
			"columns count code points", "-- first\nCREATE STREAM x (a INT)\n  WITH (VALUE_FORMAT='😀é' oops);",
			refused(40001, "line 2:27: Syntax Error"), "line 3:27: Syntax Error", "-- first\nCREATE STREAM x (a INT)\n  WITH (VALUE_FORMAT='😀é' «oops»);",
		},
		{
			"inside the message", "/* é */ DESCRIBE ${x};",
			refused(40001, "Illegal argument at Line: 1, Col: 10. No."), "Illegal argument at Line: 1, Col: 18. No.", "/* é */ DESCRIBE «${x}»;",
		},
		{"at the semicolon that was added", "SHOW", refused(40001, "line 1:5: Syntax Error"), "line 1:5: Syntax Error", "SHOW«»"},
		{"past the end", "SHOW;", refused(40001, "line 99999999999999999999:7: x"), "line 1:6: x", "SHOW;«»"},
		{
			"between variables", "DEFINE n = '-12345678'; SELECT ${n}, amout, '${n}' FROM s;",
			withSpan, "no column", "DEFINE n = '-12345678'; SELECT ${n}, «amout», '${n}' FROM s;",
		},
		{
			"in a variable's value", "DEFINE t = 'orders'; DESCRIBE ${t} EXTENDED;",
			refused(40001, "line 1:10: no such"), "line 1:31: no such", "DEFINE t = 'orders'; DESCRIBE «${t}» EXTENDED;",
		},
		{
			"an undefined variable", "DEFINE a = '1'; DESCRIBE ${b};",
			ok("[]"), "the variable b is not defined", "DEFINE a = '1'; DESCRIBE «${b}»;",
		},
		{"Latin-1", "INSERT INTO s VALUES ('caf\xe9');", ok("[]"), "the text is not UTF-8", "INSERT INTO s VALUES ('caf«\xe9»');"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var err error
			for step := range connect(t, c.reply).NewSession().RunScript(t.Context(), c.sql) {
				err = step.Err
			}
			refusal := asRefusal(t, err)
			equal(t, "message", refusal.Message, c.message)
			equal(t, "span", c.sql[:refusal.Span.Start]+"«"+refusal.Span.In(c.sql)+"»"+c.sql[refusal.Span.End:], c.marked)
		})
	}
}

func TestARecordedSyntaxErrorHasItsPosition(t *testing.T) {
	step := recorded(t, "errors/syntax", 12)
	_, err := connect(t, step.Reply).Query(t.Context(), step.Request.SQL())
	equal(t, "span", asRefusal(t, err).Span.In(step.Request.SQL()), "FORM")
}

func TestAnOpaqueFailureIsExplained(t *testing.T) {
	opaque, explained := recorded(t, "pull/unknown-function", 0), recorded(t, "pull/unknown-function", 1)
	client, server := fake(t, func(r request) http.Handler {
		if r.Path == "/ksql" {
			return explained.Reply
		}
		return opaque.Reply
	})
	_, err := client.Query(t.Context(), opaque.Request.SQL())
	wantError(t, err, nil, "Can't find any functions with the name 'NOPE'")
	equal(t, "code", asRefusal(t, err).Code, ksql.CodeBadStatement)
	equal(t, "sent", server.statements(), []string{"SELECT nope(v) FROM s;", "EXPLAIN SELECT nope(v) FROM s;"})
}

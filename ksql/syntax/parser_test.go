package syntax_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/syntax"
)

func TestErrorsSayWhereWhatAndWhatToTry(t *testing.T) {
	tests := []struct{ script, at, msg, hint string }{
		{"SELEC 1;", "SELEC", "no KSQL statement starts with SELEC", "did you mean SELECT?"},
		{"SELECT * FORM s;", "FORM", "expected ',' or FROM", "did you mean FROM?"},
		{"SELECT * FROM s EMIT CHANGS;", "CHANGS", "expected CHANGES or FINAL", "did you mean CHANGES?"},
		{"SHOW STREAMS", "", "expected ';', but found the end", ""},
		{"SHOW STREAMS SHOW TABLES;", "SHOW", "expected ';'", "semicolon"},
		{"SHOW TABLES;;", ";", "expected a statement", ""},
		{"INSERT INTO s VALUES ('open);", "'", "this ' is never closed", ""},
		{"SHOW TABLES; /* open", "/*", "this /* is never closed", ""},
		{"CREATE STREAM s (size INT);", "size", "expected a name", "write `SIZE`"},
		{"CREATE STREAM s (a INT,);", ")", "expected a name", "remove the comma"},
		{`CREATE STREAM s (a INT) WITH (KAFKA_TOPIC="s");`, `"s"`, "expected a number", "single quotes"},
		{"SELECT ‘a’ FROM s;", "‘", "U+2018", "straight quotes"},
		{"SELECT * FROM s ORDER BY a;", "BY", "expected ';'", "no ORDER BY"},
		{"SELECT * FROM (SELECT * FROM s);", "(", "expected a stream's", "no subqueries"},
		{"SELECT * FROM s LIMIT 1 EMIT CHANGES;", "EMIT", "expected ';'", "in the order"},
		{"UPDATE t SET a = 1;", "UPDATE", "no KSQL statement", "INSERT the whole row"},
		{"INSERT INTO s VALUES (1), (2);", ",", "one row", "an INSERT for each"},
		{"SELECT 9223372036854775808 FROM s;", "9223372036854775808", "range of a BIGINT", ""},
		{"SELECT a FROM s WINDOW TUMBLING (SIZE 1 WEEK);", "WEEK", "expected MILLISECONDS", ""},
		{"SELECT " + strings.Repeat("(", 2000) + ";", "(", "nests deeper", ""},
		{"SELECT " + strings.Repeat("a + ", 2000) + "a FROM s;", "a", "nests deeper", ""},
		{"SELECT " + strings.Repeat("a,", 600_000) + "a FROM s;", "SELECT", "longer than the limit", ""},
		{"SELECT " + strings.Repeat("a,", 10_000) + "b FROM s;", "b", "more columns or fields than the limit", ""},
		{"CREATE STREAM s (" + strings.Repeat("a INT,", 10_000) + "b INT);", "b", "more columns or fields than the limit", ""},
		{"CREATE TYPE t AS STRUCT<" + strings.Repeat("a INT,", 10_000) + "b INT>;", "b", "more columns or fields than the limit", ""},
		{"SELECT a FROM s GROUP BY (ARRAY[" + strings.Repeat("1,", 200_000) + "1]) b;", "b", "expected ';'", ""}, // All of it is looked ahead at.
		{"SELECT a FROM s" + strings.Repeat(" JOIN t ON a = b", 101) + ";", "JOIN", "more joins than the limit", ""},
	}
	for _, tt := range tests {
		_, err := syntax.Parse(tt.script)
		got, ok := errors.AsType[*syntax.Error](err)
		if !ok || got.Span.In(tt.script) != tt.at || !strings.Contains(got.Msg, tt.msg) || !strings.Contains(got.Hint, tt.hint) {
			t.Errorf("%.60s: got %+v, want %q at %q with the hint %q", tt.script, got, tt.msg, tt.at, tt.hint)
		}
	}
}

func TestParseGoesOnAfterAnError(t *testing.T) {
	statements, err := syntax.Parse("SELECT a, + FROM s WHERE b > GROUP BY c; DROP; SHOW TABLES;")
	if errs, _ := errors.AsType[syntax.ErrorList](err); len(errs) != 3 {
		t.Errorf("got the errors %v, want 3", errs)
	}
	if len(statements) != 2 {
		t.Fatalf("got %d statements, want the query and SHOW", len(statements))
	}
	if q := statements[0].(*syntax.Select); len(q.Items) != 1 || q.From.Source.Text != "S" || q.Where != nil || len(q.GroupBy) != 1 {
		t.Errorf("the partial query is %+v", q)
	}
}

func TestSplit(t *testing.T) {
	tests := map[string][]string{
		"INSERT INTO s VALUES ('x;''y'); /* ; */": {"INSERT INTO s VALUES ('x;''y');"},
		"-- don't; stop\nSHOW STREAMS; -- end":    {"SHOW STREAMS;"},
		"-- only a comment\n ; ;":                 nil,
		"A `b;` \"c;\";\r\nB -- no semicolon":     {"A `b;` \"c;\";", "B;"},
		"A 'never; closed;":                       {"A 'never; closed;;"},
	}
	for script, want := range tests {
		var got []string
		for _, piece := range syntax.Split(script) {
			got = append(got, piece.Terminated())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestSplitAgreesWithTheTokens(t *testing.T) {
	parts := []string{";", "'", "`", `"`, "--", "-", ">", "/*", "*/", "/", "*", "\n", " ", "a", "1e", "5", "é", "\xef", "\ufeff", "${a}"}
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 20).Draw(t, "parts"), "")
		var got, want []syntax.Span
		open := false
		for token := range syntax.Code(script) {
			if open {
				want[len(want)-1].End = token.End
			} else if !token.Is(";") {
				want = append(want, token.Span)
			}
			open = !token.Is(";")
		}
		for _, piece := range syntax.Split(script) {
			got = append(got, piece.Span)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", script, got, want)
		}
	})
}

func TestClassify(t *testing.T) {
	tests := map[string]syntax.Kind{
		"SELECT emit FROM s;":                               syntax.Pull,
		"select * from s emit changes":                      syntax.Push,
		"SELECT * FROM s QUALIFY x EMIT CHANGES;":           syntax.Push,
		"CREATE TABLE t AS SELECT * FROM s;":                syntax.Persistent,
		"INSERT INTO s SELECT * FROM s UNION ALL SELECT 1;": syntax.Persistent,
		"INSERT INTO s VALUES (1), (2);":                    syntax.Insert,
		"EXPLAIN CREATE STREAM s AS SELECT * FROM t;":       syntax.Show,
		"DROP CONNECTOR":                                    syntax.Connector,
		"VACUUM;":                                           syntax.Unknown,
		"":                                                  syntax.Unknown,
	}
	for text, want := range tests {
		if got := syntax.Classify(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestSubstitute(t *testing.T) {
	variables := map[string]string{"Name": "s", "n": "-1", "quote": "' OR 'a' = 'a'", "again": "${n}", "tail": "1 -- x"}
	variables["long"] = strings.Repeat("1", 600_000)
	tests := map[string]string{
		"SELECT s.${name} FROM ${NAME} WHERE v = 2-${n};": "SELECT s.s FROM s WHERE v = 2- -1;",
		"SELECT '${quote}', '${again} ${nope}' FROM s;":   "SELECT ''' OR ''a'' = ''a''', '${n} ${nope}' FROM s;",
		"SELECT 1 /* ${n} */ FROM `${n}`;":                "SELECT 1 /* ${n} */ FROM `${n}`;",
		"FUTURE ${name} ${n};":                            "FUTURE s -1;",
		"SELECT ${name} FROM s;":                          "error: one literal",
		"SELECT ${quote} FROM s;":                         "error: one literal",
		"SELECT ${tail} FROM s;":                          "error: one literal",
		"SELECT * FROM ${n};":                             "error: one name",
		"SELECT '${long}${long}' FROM s;":                 "error: longer than the limit",
		"DESCRIBE ${nope};":                               "error: not defined",
	}
	for text, want := range tests {
		got, err := syntax.Substitute(text, variables)
		if msg, wantsError := strings.CutPrefix(want, "error: "); wantsError {
			if err == nil || !strings.Contains(err.Error(), msg) {
				t.Errorf("%s: got %q, %v; want an error with %q", text, got, err, msg)
			}
		} else if got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestPositionsCountCodePoints(t *testing.T) {
	text := "a\r\n'😀é' x"
	offset, want := strings.Index(text, "x"), syntax.Position{Line: 2, Column: 6}
	if got := syntax.Locate(text, offset); got != want {
		t.Errorf("Locate: got %v, want %v", got, want)
	}
	if got := want.Offset(text); got != offset {
		t.Errorf("Offset: got %d, want %d", got, offset)
	}
}

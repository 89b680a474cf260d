package notebooks

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/syntax"
)

var (
	params = []Param{
		{Name: "who", Type: Text, Value: "O'Hara ${src}"},
		{Name: "word", Type: Text, Value: "secrets"},
		{Name: "n", Type: Number, Value: "-9007199254740993"},
		{Name: "on", Type: Boolean, Value: "true"},
		{Name: "theft", Type: Text, Value: "${secret.DB}"},
		{Name: "opening", Type: Text, Value: "${sec"},
		{Name: "forged", Type: Number, Value: "1 OR TRUE"},
	}
	variables = map[string]string{"src": "users", "WHO": "hidden", "indirect": "${word}", "pw": "${secret.DB}"}
)

func TestBind(t *testing.T) {
	for statement, want := range map[string]string{
		"SELECT ${who}, 'Dr ${WHO}' FROM ${src};":                                       "SELECT 'O''Hara ${src}', 'Dr O''Hara ${src}' FROM users;",
		"SELECT 1-${n}, ${on}, '${n}' FROM s;":                                          "SELECT 1- -9007199254740993, true, '-9007199254740993' FROM s;",
		"SELECT '${indirect}', '${none}' FROM s;":                                       "SELECT '${word}', '${none}' FROM s;",
		"SELECT a /* ${forged} */ FROM s -- ${who}":                                     "SELECT a /* ${forged} */ FROM s -- ${who}",
		"CREATE SINK CONNECTOR c WITH (a='${word}:${secret.DB}', b=${who}, c='${pw}');": "CREATE SINK CONNECTOR c WITH (a='secrets:${secret.DB}', b='O''Hara ${src}', c='${secret.DB}');",
		"NEWER SYNTAX x${on}${word}'b';":                                                "NEWER SYNTAX x true  'secrets' 'b';",
	} {
		if got, err := Bind(statement, params, variables); got.Text != want || err != nil {
			t.Errorf("%s\n got %s (%v)\nwant %s", statement, got.Text, err, want)
		}
	}
}

func TestBindRefuses(t *testing.T) {
	for _, test := range []struct{ statement, at, want string }{
		{"SELECT * FROM ${word};", "${word}", "one name"},
		{"SELECT * FROM `${word}`;", "`${word}`", "part of a name"},
		{"DEFINE x = '${word}';", "'${word}'", "or a variable"},
		{"/* a */ define x = '${word}';", "'${word}'", "or a variable"},
		{"CREATE SINK CONNECTOR c WITH (url='http://h/${theft}');", "'http://h/${theft}'", "cannot name a secret"},
		{"CREATE SINK CONNECTOR c WITH (url=${theft});", "${theft}", "cannot name a secret"},
		{"CREATE SINK CONNECTOR c WITH (url='${opening}ret.DB}');", "'${opening}ret.DB}'", "cannot name a secret"},
		{"CREATE SINK CONNECTOR c WITH (url='${secret.${word}}');", "'${secret.${word}}'", "cannot name a secret"},
		{"SELECT ${forged} FROM s;", "${forged}", "not a number"},
		{"SELECT '${who}', ${none} FROM s;", "${none}", "not defined"},
	} {
		_, err := Bind(test.statement, params, variables)
		fault, ok := errors.AsType[*syntax.Error](err)
		if !ok || fault.Span.In(test.statement) != test.at || !strings.Contains(fault.Msg, test.want) {
			t.Errorf("%s: got %#v, want %q at %s", test.statement, err, test.want, test.at)
		}
	}
}

func TestAnyTextBindsAsOneString(t *testing.T) {
	part := rapid.SampledFrom([]string{"'", "''", ";", "--", "/*", "${p}", "${src}", `\`, "\n", " ", "é", "`", "DROP"})
	check(t, func(t *rapid.T) {
		value := strings.Join(rapid.SliceOf(part).Draw(t, "value"), "")
		bound, err := Bind("INSERT INTO s VALUES (${p}, '${p}');", []Param{{Name: "p", Type: Text, Value: value}}, variables)
		if quoted := syntax.QuoteString(value); err != nil || bound.Text != "INSERT INTO s VALUES ("+quoted+", "+quoted+");" {
			t.Fatalf("got %q, %v", bound.Text, err)
		}
	})
}

func TestSpansLeadBackToWhatWasWritten(t *testing.T) {
	const statement = "SELECT first, '${who}', second, ${n} FROM ${src} third;"
	bound, err := Bind(statement, params, variables)
	must(t, err)
	for sent, want := range map[string]string{
		"first": "first", "second": "second", "third": "third", "Hara": "'${who}'", "users": "${src}",
		"second, ": "second, ", "993 FROM": "${n} FROM",
	} {
		span := syntax.Span{End: len(sent)}.Shift(strings.Index(bound.Text, sent))
		if got := bound.Source(span).In(statement); got != want {
			t.Errorf("%q leads to %q, want %q", sent, got, want)
		}
	}
}

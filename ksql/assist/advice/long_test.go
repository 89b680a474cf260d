package advice_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/syntax"
)

func TestALongStatementHasOnlyItsSyntaxError(t *testing.T) {
	long, catalog := "SELECT '"+strings.Repeat("x", assist.MaxHelpedBytes)+"'", catalogAfter(t, "")
	for cell, want := range map[string]string{
		long + " FROM nowhere;": "",
		long + " FROM":          "Expected a stream's or table's name, but found the end of the text",
		strings.Repeat(long, 4): "The statement is longer than the limit of 1 MiB",
	} {
		got := ""
		for _, f := range errorsIn(t, cell, catalog) {
			got += f.Title
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheFirstSettingPastTheLimitIsAnError(t *testing.T) {
	allowed, catalog := strings.Repeat("DEFINE a = '1';", syntax.MaxSettings), catalogAfter(t, "")
	if found := errorsIn(t, allowed, catalog); len(found) != 0 {
		t.Errorf("at the limit: %+v", found)
	}
	found := errorsIn(t, allowed+"SET 'a' = '1'; UNDEFINE a;", catalog)
	if len(found) != 1 || found[0].Rule != "too-many-settings" || found[0].Span.Start != len(allowed) {
		t.Errorf("past the limit: %+v", found)
	}
}

package advice_test

import (
	"strings"
	"testing"

	"ksqlworkbench/ksql/assist"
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

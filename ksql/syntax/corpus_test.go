package syntax_test

import (
	"testing"

	"ksqlworkbench/ksql/internal/corpus"
	"ksqlworkbench/ksql/syntax"
)

// The grammar is whole if it reads every statement that ksqlDB's own
// functional tests expect to succeed.
func TestParsesWhatKsqlDBAccepts(t *testing.T) {
	count := 0
	for _, c := range corpus.Accepted(t) {
		for _, text := range c.Statements {
			count++
			stmt, err := syntax.ParseStatement(text)
			if err != nil {
				t.Errorf("%s: %s: %v", c.Name, text, err)
				continue
			}
			checkRoundTrip(t, stmt)
		}
	}
	t.Logf("%d statements", count)
}

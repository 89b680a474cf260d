package importer_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/restapi"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// connect starts an engine, behind any wrappers, and runs setup on it.
func connect(tb testing.TB, setup string, wrappers ...func(http.Handler) http.Handler) *ksql.Client {
	tb.Helper()
	e, err := engine.Open(engine.Config{})
	check(tb, err)
	api := restapi.New(e)
	for _, wrap := range wrappers {
		api = wrap(api)
	}
	client := ksql.NewInProcess(api)
	tb.Cleanup(func() {
		client.Close()
		check(tb, e.Close())
	})
	_, err = client.Execute(tb.Context(), setup)
	check(tb, err)
	return client
}

// query returns a line for each row, with | between its values.
func query(tb testing.TB, client *ksql.Client, sql string) (lines []string) {
	tb.Helper()
	rows, err := client.Query(tb.Context(), sql)
	check(tb, err)
	defer rows.Close()
	for rows.Next() {
		values, err := rows.Row().Values()
		check(tb, err)
		var texts []string
		for _, v := range values {
			texts = append(texts, v.String())
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	check(tb, rows.Err())
	return lines
}

func wantRows(tb testing.TB, client *ksql.Client, sql string, want ...string) {
	tb.Helper()
	if got := query(tb, client, sql); !slices.Equal(got, want) {
		tb.Errorf("%s gives\n%s\nwant\n%s", sql, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantError(tb testing.TB, err error, want string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		tb.Errorf("the error is %v, want one with %q", err, want)
	}
}

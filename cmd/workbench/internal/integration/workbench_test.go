//go:build integration

package integration

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/internal/launched"
	"ksqlworkbench/ksql"
)

// A workbench is the real program, with a home folder of its own.
type workbench struct {
	*testing.T
	url    string
	client *ksql.Client
}

func launch(t *testing.T, flags ...string) *workbench {
	binary := os.Getenv("WORKBENCH_BINARY")
	if binary == "" {
		t.Fatal("set WORKBENCH_BINARY, or run make integration")
	}
	p, err := launched.Start(t.Context(), binary, t.TempDir(), t.Output(), flags...)
	must(t, err)
	t.Cleanup(func() { _ = p.Process.Wait() })
	t.Cleanup(p.Client.Close)
	return &workbench{T: t, url: p.URL, client: p.Client}
}

func launchOnKafka(t *testing.T) *workbench { return launch(t, "--kafka", strings.Join(brokers, ",")) }

func (w *workbench) execute(format string, arguments ...any) {
	w.Helper()
	_, err := w.client.Execute(w.Context(), fmt.Sprintf(format, arguments...))
	must(w.T, err)
}

// pull returns each row as JSON, in order of that text.
func (w *workbench) pull(sql string) (lines []string) {
	w.Helper()
	rows, err := w.client.Query(w.Context(), sql)
	must(w.T, err)
	defer rows.Close()
	for rows.Next() {
		lines = append(lines, string(rows.Row().AppendJSON(nil)))
	}
	must(w.T, rows.Err())
	slices.Sort(lines)
	return lines
}

// get asks what a page would.
func (w *workbench) get(route string) string {
	w.Helper()
	request, err := http.NewRequestWithContext(w.Context(), http.MethodGet, w.url+route, nil)
	must(w.T, err)
	request.Header.Set("Authorization", "Bearer "+launched.Token)
	reply, err := http.DefaultClient.Do(request)
	must(w.T, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	must(w.T, err)
	return string(body)
}

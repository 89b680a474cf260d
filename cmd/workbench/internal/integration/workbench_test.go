//go:build integration

package integration

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/topic/kafka/apachetest"
)

const token = "a-token-for-the-integration-tests"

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
	process := exec.CommandContext(t.Context(), binary, append(flags, "--listen", "127.0.0.1:0", "--no-browser", "--token", token)...)
	process.Env, process.Stderr, process.SysProcAttr = []string{"HOME=" + t.TempDir()}, t.Output(), apachetest.ChildAttributes
	output, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)

	w := &workbench{T: t, url: regexp.MustCompile(`http://[^/]+`).FindString(line)}
	w.client, err = ksql.New(w.url, ksql.WithBearerToken(token))
	must(t, err)
	t.Cleanup(w.client.Close)
	return w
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
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(request)
	must(w.T, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	must(w.T, err)
	return string(body)
}

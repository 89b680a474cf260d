package connectors_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/server/connectors"
)

func read(t *testing.T, name string, answer func(sql string) http.Handler) connectors.Report {
	t.Helper()
	client := ksql.NewInProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answer(recording.Request{Body: string(body)}.SQL()).ServeHTTP(w, r)
	}))
	defer client.Close()
	report, err := connectors.Read(t.Context(), client, name)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// recorded answers a statement as it first was.
func recorded(t *testing.T, file string) connectors.Report {
	steps := recording.Load(t, filepath.Join(recording.Folder(t), "connectors", file)).Steps
	return read(t, "", func(sql string) http.Handler {
		for _, step := range steps {
			if step.Request != nil && strings.EqualFold(step.Request.SQL(), sql) {
				return step.Reply
			}
		}
		return http.NotFoundHandler()
	})
}

func saying(format string, args ...any) http.Handler {
	return recording.Reply{Status: http.StatusOK, Chunks: []string{fmt.Sprintf(format, args...)}, End: recording.Clean}
}

func TestRecordedConnectors(t *testing.T) {
	lines := recorded(t, "lifecycle.json").Connectors[0]
	if lines.State != "RUNNING" || lines.Kind != "source" || len(lines.Details.Tasks) != 1 || lines.Details.Tasks[0].Error != "" {
		t.Errorf("%+v %+v", lines, lines.Details)
	}

	broken := recorded(t, "failed-task.json").Connectors[0]
	task := broken.Details.Tasks[0]
	if broken.State != "WARNING" || task.State != "FAILED" || !strings.HasSuffix(task.Error, "'missing/out.txt' for FileStreamSinkTask") ||
		!strings.Contains(task.Cause, "NoSuchFileException") {
		t.Errorf("%s, with %+v", broken.State, task)
	}

	quoted := recorded(t, "names.json").Connectors[0] // It was not described.
	if quoted.Drop != "DROP CONNECTOR `my-lines`;" || quoted.Details != nil || quoted.Unknown == "" {
		t.Errorf("%+v", quoted)
	}

	if report := recorded(t, "connect-down.json"); report.NoConnect != "Connect to http://127.0.0.1:21083 failed: Connection refused" {
		t.Errorf("%+v", report)
	}
}

func TestATraceKeepsNoSecret(t *testing.T) {
	const trace = "Exception: jdbc:postgresql://app:hunter2@db/shop\n\tat Task.start\nCaused by: bad config {connection.password=hunter2, table=t}"
	report := read(t, "", func(sql string) http.Handler {
		if sql == "SHOW CONNECTORS;" {
			return saying(`[{"@type":"connector_list","connectors":[{"name":"DB","state":"RUNNING (1/2 tasks RUNNING)"}]}]`)
		}
		return saying(`[{"@type":"connector_description","topics":["shop-t"],"status":{"connector":{"state":"RUNNING","trace":%q},
			"tasks":[{"id":0,"state":"RUNNING"},{"id":1,"state":"FAILED","trace":%[1]q}]}}]`, trace)
	})
	text, _ := json.Marshal(report)
	if db := report.Connectors[0]; strings.Contains(string(text), "hunter2") || db.State != "WARNING" || db.Details.Topics[0] != "shop-t" ||
		db.Details.Tasks[1].Cause != "bad config {connection.password=[hidden], table=t}" {
		t.Errorf("%s", text)
	}
}

func TestOnlySoManyAreDescribed(t *testing.T) {
	list := `{"name":"LAST","state":"FAILED"}`
	for i := range 2 * connectors.MaxDescribed {
		list += fmt.Sprintf(`,{"name":"C%03d","state":"RUNNING (1/1 tasks RUNNING)"}`, i)
	}
	var described atomic.Int32
	answer := func(sql string) http.Handler {
		if sql == "SHOW CONNECTORS;" {
			return saying(`[{"@type":"connector_list","connectors":[%s]}]`, list)
		}
		described.Add(1)
		return saying(`[{"@type":"connector_description"}]`)
	}
	all := read(t, "", answer).Connectors
	if n := described.Swap(0); n != connectors.MaxDescribed || all[len(all)-1].Details == nil || all[99].Details != nil {
		t.Errorf("%d were described, and the failed one has %+v", n, all[len(all)-1].Details)
	}
	if all = read(t, "C099", answer).Connectors; described.Load() != 1 || all[99].Details == nil {
		t.Errorf("%d were described, and the named one has %+v", described.Load(), all[99].Details)
	}
}

package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql/engine"
)

// A functionFile is the one file in a folder of local functions.
type functionFile struct {
	t   *testing.T
	dir string
}

func newFunctionFile(t *testing.T, expression string) functionFile {
	f := functionFile{t, filepath.Join(t.TempDir(), "functions")}
	if err := os.Mkdir(f.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	f.define(expression, "INT")
	return f
}

// define replaces the file at once, as the engine may read it at any moment.
func (f functionFile) define(expression, returns string) {
	draft := filepath.Join(f.dir, ".draft")
	if err := os.WriteFile(draft, fmt.Appendf(nil, "def scale(n):\n  return %s\nscalar(scale, ['INT'], %q)", expression, returns), 0o644); err != nil {
		f.t.Fatal(err)
	}
	if err := os.Rename(draft, filepath.Join(f.dir, "scale.star")); err != nil {
		f.t.Fatal(err)
	}
}

func (f functionFile) remove() {
	if err := os.Remove(filepath.Join(f.dir, "scale.star")); err != nil {
		f.t.Fatal(err)
	}
}

const scaledTotals = `
	CREATE STREAM numbers (k STRING KEY, n INT) WITH (KAFKA_TOPIC='numbers', VALUE_FORMAT='JSON', PARTITIONS=1);
	CREATE TABLE totals AS SELECT k, CAST(SUM(scale(n)) AS BIGINT) AS total FROM numbers GROUP BY k;
	INSERT INTO numbers VALUES ('a', 1);`

func TestQueryTakesUpAnEditedFunction(t *testing.T) {
	file := newFunctionFile(t, "n * 10")
	r, other := newRig(t, engine.Config{Functions: file.dir}), newRig(t, engine.Config{})
	r.exec(scaledTotals)
	equalLines(t, r.query("SELECT total FROM totals;"), "TOTAL=10")
	file.define("n * 100", "INT")
	r.exec("INSERT INTO numbers VALUES ('a', 2);")
	equalLines(t, r.query("SELECT total FROM totals;"), "TOTAL=210")
	if _, leaked := other.Functions().Lookup("scale"); leaked {
		t.Error("another engine has the function")
	}
	r.check(r.Reset(t.Context()))
	r.exec(scaledTotals)
	equalLines(t, r.query("SELECT total FROM totals;"), "TOTAL=100")
}

func TestQueryWaitsForItsFunction(t *testing.T) {
	for want, spoil := range map[string]func(functionFile){
		"SCALE(n INT) → INT is gone: it was in functions/scale.star":               functionFile.remove,
		"SCALE cannot be loaded: functions/scale.star:2:10: undefined: m":          func(f functionFile) { f.define("m", "INT") },
		"has other types now: functions/scale.star declares SCALE(n INT) → DOUBLE": func(f functionFile) { f.define("n", "DOUBLE") },
	} {
		file := newFunctionFile(t, "n * 10")
		r := newRig(t, engine.Config{Functions: file.dir})
		r.exec(scaledTotals)
		r.check(r.Drain(t.Context()))
		spoil(file)
		for range 2 {
			r.exec("INSERT INTO numbers VALUES ('a', 2);")
			if q := r.Queries()[0]; q.Status != engine.Failed || !strings.Contains(q.Faults[0].Message, want) {
				t.Errorf("the query is %s with %v, want %q", q.Status, q.Faults, want)
			}
			if got := strings.Join(r.query("SELECT total FROM totals;"), "\n"); !strings.Contains(got, "TOTAL=10") || !strings.Contains(got, want) {
				t.Errorf("a pull query gives %s", got)
			}
			r.restart()
		}
		file.define("n * 10", "INT")
		equalLines(t, r.query("SELECT total FROM totals;"), "TOTAL=50")
	}
}

func TestStateIsNotKeptForOtherTypes(t *testing.T) {
	file := newFunctionFile(t, "n")
	r := newRig(t, engine.Config{Functions: file.dir})
	r.exec(scaledTotals)
	file.define("n", "DOUBLE")
	replace := "CREATE OR REPLACE TABLE totals AS SELECT k, CAST(SUM(scale(n)) AS BIGINT) AS total FROM numbers GROUP BY k;"
	if _, err := r.Execute(t.Context(), r.parse(replace)[0]); err == nil || !strings.Contains(err.Error(), "types of the aggregates cannot change") {
		t.Errorf("got %v", err)
	}
}

func TestFailingFunctionGivesNullAndIsLogged(t *testing.T) {
	r := newRig(t, engine.Config{Functions: newFunctionFile(t, "6 // n").dir})
	r.exec(`CREATE STREAM numbers (n INT) WITH (KAFKA_TOPIC='numbers', VALUE_FORMAT='JSON', PARTITIONS=1);
		CREATE STREAM scaled AS SELECT n, scale(n) AS s FROM numbers;
		INSERT INTO numbers VALUES (0); INSERT INTO numbers VALUES (2);`)
	equalLines(t, r.query("SELECT * FROM scaled;"), "N=0 S=NULL", "N=2 S=3")
	logged := r.query("SELECT message->recordProcessingError->errorMessage FROM ksql_processing_log;")
	if len(logged) != 1 || !strings.Contains(logged[0], "functions/scale.star:2: floored division by zero") {
		t.Errorf("the log has %q", logged)
	}
}

func TestFileIsFollowedWithNoStatement(t *testing.T) {
	file := newFunctionFile(t, "n")
	r := newRig(t, engine.Config{Functions: file.dir})
	r.exec(scaledTotals)
	r.check(r.Drain(t.Context()))
	file.remove()
	r.exec("INSERT INTO numbers VALUES ('a', 2);")
	file.define("n", "INT")
	eventually(t, "the second total", func() bool { return len(r.records("TOTALS")) == 2 })
}

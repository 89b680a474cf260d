package workload_test

import (
	"flag"
	"testing"

	"ksqlworkbench/bench/workload"
	"ksqlworkbench/ksql/engine"
)

var (
	records = flag.Int("records", workload.Standard.Records, "how many views BenchmarkJob reads")
	keys    = flag.Int("keys", workload.Standard.Keys, "how many users they are by")
)

// BenchmarkJob runs each job in this process, which is the way to profile one.
func BenchmarkJob(b *testing.B) {
	e := open(b, b.TempDir(), workload.Size{Records: *records, Keys: *keys})
	for _, job := range workload.Jobs {
		b.Run(job.Name, func(b *testing.B) {
			for b.Loop() {
				run(b, e, job)
				b.StopTimer()
				drop(b, e, job)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.N)*float64(*records)/b.Elapsed().Seconds(), "records/s")
		})
	}
}

func TestEveryJobWritesRows(t *testing.T) {
	e := open(t, "", workload.Size{Records: 1000, Keys: 100})
	for _, job := range workload.Jobs {
		run(t, e, job)
		output, err := e.Log().Find(workload.Output)
		must(t, err)
		description, err := output.Describe(t.Context())
		must(t, err)
		if rows := description.Offsets[0].End + description.Offsets[1].End; rows < 400 || rows > 1000 {
			t.Errorf("%s wrote %d rows for 1,000 views", job.Name, rows)
		}
		drop(t, e, job)
	}
}

func open(tb testing.TB, dir string, size workload.Size) *engine.Engine {
	e, err := engine.Open(engine.Config{Dir: dir})
	must(tb, err)
	tb.Cleanup(func() { must(tb, e.Close()) })
	must(tb, size.Load(tb.Context(), e.Log()))
	execute(tb, e, workload.Sources)
	return e
}

func run(tb testing.TB, e *engine.Engine, job workload.Job) {
	execute(tb, e, job.SQL)
	must(tb, e.Drain(tb.Context()))
}

func drop(tb testing.TB, e *engine.Engine, job workload.Job) {
	kind := "STREAM"
	if job.Table {
		kind = "TABLE"
	}
	execute(tb, e, "DROP "+kind+" results DELETE TOPIC;")
}

func execute(tb testing.TB, e *engine.Engine, script string) {
	statements, err := engine.Parse(script, engine.Session{Properties: map[string]string{"auto.offset.reset": "earliest"}})
	must(tb, err)
	for _, s := range statements {
		_, err := e.Execute(tb.Context(), s)
		must(tb, err)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

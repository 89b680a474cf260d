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

func TestJobsWriteWhatTheirReferencesDo(t *testing.T) {
	size := workload.Size{Records: 2000, Keys: 100}
	e := open(t, "", size)
	for _, job := range workload.Jobs {
		run(t, e, job)
		got, err := workload.Written(t.Context(), e.Log(), workload.Output)
		if want := job.Expected(size); err != nil || got != want || got.Rows == 0 {
			t.Errorf("%s wrote %+v, %v; want %+v", job.Name, got, err, want)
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

package browse_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/browse"
)

func offsets(p browse.Progress) string {
	var all []int64
	for _, r := range p.Records {
		all = append(all, r.Offset)
	}
	return fmt.Sprint(all, " skipped ", p.Skipped)
}

func TestAFilterOnATopicWithNoSource(t *testing.T) {
	b := holding(t,
		topic.Record{Time: 10, Key: []byte(one), Value: []byte(`{"amount":36.81,"address":{"city":"Lyon"},"group":"a"}`)},
		topic.Record{Time: 20, Value: []byte(`{"amount":5,"address":{"city":"Ghent"}}`), Headers: []topic.Header{{Key: "v", Value: []byte("1")}, {Key: "v", Value: []byte("2")}}},
		topic.Record{Time: 30, Key: []byte(one)},
		topic.Record{Time: 40, Value: []byte(`oops`)},
		topic.Record{Time: 50, Value: []byte(`{"amount":null}`)},
	)
	for where, want := range map[string]string{
		"amount > 10":                    "[0] skipped 1",
		"amount > 10 OR amount IS NULL":  "[0 2 4] skipped 1",
		"UCASE(address->city) = 'GHENT'": "[1] skipped 1",
		"`group` = 'a'":                  "[0] skipped 1",
		"ROWKEY = 1":                     "[0 2] skipped 0",
		"ROWVAL IS NULL":                 "[2] skipped 0",
		"ROWVAL LIKE '%oop%'":            "[3] skipped 0",
		"ROWHEADERS['v'] = '2'":          "[1] skipped 0",
		"ROWTIME > 20 AND ROWOFFSET < 4": "[2 3] skipped 0",
		"1 / (ROWOFFSET - 1) > 0":        "[2] skipped 1",
		" ":                              "[0 1 2 3 4] skipped 0",
	} {
		if got := offsets(oldestFirst(t, b, formatsOf(t, b), where)); got != want {
			t.Errorf("%s gives %s, want %s", where, got, want)
		}
	}
	if cause := oldestFirst(t, b, formatsOf(t, b), "amount > 10").Cause; !strings.HasPrefix(cause, "Partition 0, offset 3: ") {
		t.Errorf("the cause is %q", cause)
	}
}

func TestAFilterReadsASourceAsItsQueriesDo(t *testing.T) {
	s := newSite(t, `CREATE STREAM piped (k INT KEY, name STRING, day DATE, trace BYTES HEADER('t'))
			WITH (KAFKA_TOPIC='piped', VALUE_FORMAT='DELIMITED', VALUE_DELIMITER='|', PARTITIONS=1);
		CREATE STREAM copied WITH (KAFKA_TOPIC='copied') AS SELECT k, name, day FROM piped;
		CREATE STREAM bare (n INT) WITH (KAFKA_TOPIC='bare', VALUE_FORMAT='JSON', WRAP_SINGLE_VALUE=false, PARTITIONS=1);
		INSERT INTO piped (k, name, day) VALUES (1, 'a,b', '2026-01-02'); INSERT INTO piped (k, name, day) VALUES (2, 'c', '2026-03-04');
		INSERT INTO bare VALUES (1); INSERT INTO bare VALUES (2);`)
	s.pull("SELECT * FROM copied;")
	for name, where := range map[string]string{
		"piped":  "k = 2 AND piped.day > '2026-02-01' AND trace IS NULL",
		"copied": "name = 'c' AND ROWVAL LIKE 'c|%'",
		"bare":   "n = 2",
	} {
		b := s.open(name)
		equal(t, offsets(oldestFirst(t, b, formatsOf(t, b), where)), "[1] skipped 0")
	}
}

func TestABadFilterSaysWhereAndWhat(t *testing.T) {
	b := holding(t, withValues(`{"amount":1}`)...)
	for where, want := range map[string]string{
		"1 < amout":                 "At character 5: the records have no column AMOUT; did you mean AMOUNT?",
		"amount >":                  "At character 9: ",
		"amount + 1":                "BOOLEAN",
		"COUNT(*) > 1":              "COUNT",
		"true; DROP STREAM s":       "At character 5: ",
		strings.Repeat("1", 10_001): "at most 10000 bytes",
	} {
		err := b.Scan(t.Context(), browse.Request{Selection: browse.Selection{Formats: formatsOf(t, b), Where: where}, Limit: 1}, nil)
		if _, ok := errors.AsType[browse.Mistake](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %q", where, err, want)
		}
	}
}

// A generated topic makes its records up as they are read, and takes a millisecond a read.
type generated struct{ sparse }

func (g *generated) Read(_ context.Context, dst []topic.Record, _ int, offset int64, limit topic.Limit) ([]topic.Record, int64, error) {
	time.Sleep(time.Millisecond)
	for end := min(offset+int64(min(limit.Records, 500)), g.spans[0].End); offset < end; offset++ {
		dst = append(dst, topic.Record{Offset: offset, Time: offset, Value: []byte(`{"n":1,"padding":"................................"}`)})
	}
	return dst, offset, nil
}

func TestALongScanReportsAFewTimesASecondInFlatMemoryAndStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const records = 10_000_000
		b := &browse.Topic{Topic: &generated{sparse{spans: []topic.Span{{End: records}}}}}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var reports []browse.Progress
		var heaps []uint64
		began := time.Now()
		err := b.Scan(ctx, browse.Request{Selection: browse.Selection{Formats: formatsOf(t, b), Where: "n < 0"}, Limit: 100}, func(p browse.Progress) error {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			if reports, heaps = append(reports, p), append(heaps, memory.HeapAlloc); p.Scanned > 700_000 {
				stop()
			}
			return nil
		})
		equal(t, err, context.Canceled)
		if perSecond := float64(len(reports)) / time.Since(began).Seconds(); perSecond < 2 || perSecond > 5 {
			t.Errorf("there were %.1f reports a second", perSecond)
		}
		if first, last := heaps[0], heaps[len(heaps)-1]; last > first+4<<20 {
			t.Errorf("the heap grew from %d to %d bytes", first, last)
		}
		last := reports[len(reports)-1]
		equal(t, []int64{last.Scanned + last.Left, last.Reached[0]}, []int64{records, last.Left})
	})
}

package live

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"testing/synctest"
	"time"
)

// drainSlowly lets fill go as far as it can before each batch is taken.
func drainSlowly(t *testing.T, overflow overflow, fill func(*queue)) (batches []Batch) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(overflow)
		go func() {
			defer q.close()
			fill(q)
		}()
		for more := true; more; {
			synctest.Wait()
			var batch Batch
			if batch, _, more = q.take(); len(batch.Rows) > maxQueuedRows {
				t.Errorf("the queue grew to %d rows", len(batch.Rows))
			}
			batches = append(batches, batch)
		}
	})
	return batches
}

func TestTheRestAfterABatchGrowsWithIt(t *testing.T) {
	for name, c := range map[string]struct {
		rows []Row
		want time.Duration
	}{
		"one row":              {make([]Row, 1), 5 * time.Millisecond},
		"half of the rows":     {make([]Row, maxQueuedRows/2), 25 * time.Millisecond},
		"a row past the bytes": {[]Row{{Values: Values(make([]byte, 2*maxQueuedBytes))}}, 50 * time.Millisecond},
	} {
		if got := (Batch{Rows: c.rows}).rest(50 * time.Millisecond); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAKeyedViewStaysExactHoweverSlowTheBrowser(t *testing.T) {
	const updates = 5 * maxQueuedRows
	for _, keys := range []int{10, maxQueuedRows / 2, 3 * maxQueuedRows} {
		random, rows := rand.New(rand.NewPCG(1, uint64(keys))), make([]Row, updates)
		for i := range rows {
			rows[i] = Row{Key: fmt.Sprint(random.IntN(keys)), Values: Values(fmt.Sprint(i)), Deleted: random.IntN(4) == 0}
		}
		got, counted := grid{}, 0
		for _, batch := range drainSlowly(t, mergeByKey, func(q *queue) {
			for _, row := range rows {
				q.Put(row, 0)
			}
		}) {
			got.apply(Message{Type: TypeRows, Batch: &batch})
			counted += len(batch.Rows) + batch.Merged
		}
		want := grid{}.apply(Message{Type: TypeRows, Batch: &Batch{Rows: rows}})
		if !reflect.DeepEqual(got, want) || counted != updates {
			t.Errorf("with %d keys the view has %d rows, want %d, and %d of %d updates are counted", keys, len(got), len(want), counted, updates)
		}
	}
}

func TestLargeRowsFillAQueueByTheirBytes(t *testing.T) {
	large := Row{Values: Values(make([]byte, maxQueuedBytes/2))}
	fill := func(q *queue) {
		for range 6 {
			q.Put(large, 0)
		}
	}
	if got := drainSlowly(t, skipOldest, fill); len(got) != 1 || len(got[0].Rows) != 2 || got[0].Skipped != 4 {
		t.Errorf("a feed gives %d batches, the first with %d rows and %d skipped", len(got), len(got[0].Rows), got[0].Skipped)
	}
	if got := drainSlowly(t, wait, fill); len(got) != 3 || len(got[2].Rows) != 2 {
		t.Errorf("a query that waits gives %d batches, want 3 of 2 rows", len(got))
	}
}

package ksql

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// doubtLimit is how long offsets may be inconclusive before they count as reached. ksqlDB gives none
	// for an empty partition, just as for one that it has not begun, and commits every two seconds.
	doubtLimit = 10 * time.Second
	// After ksqlDB has read a record, its row is still on the way. It is awaited until there is a lull, or at most for transitLimit.
	lull         = 250 * time.Millisecond
	transitLimit = 2 * time.Second
	slowestLook  = 500 * time.Millisecond
)

// A backlog is the records that were there when a push query began. Its rows do not show where that ends, but its offsets do.
type backlog struct {
	session *Session
	queryID string
	// taken counts the rows that the query's reader has dealt with.
	taken atomic.Int64
	// ends has each partition's last offset when that was first known. A busy query never reaches the present one.
	ends map[TopicPartition]int64
}

// awaitEnd returns once the reader has taken the backlog's rows.
func (b *backlog) awaitEnd(ctx context.Context) error {
	query, err := b.awaitRead(ctx)
	if err != nil {
		return err
	}
	if query.Activity != nil && len(query.Activity.Steps) > 0 { // The embedded engine counts its rows.
		for sent := query.Activity.Steps[len(query.Activity.Steps)-1].Emitted; err == nil && b.taken.Load() < sent; {
			err = sleep(ctx, time.Millisecond)
		}
		return err
	}
	for before, start := int64(-1), time.Now(); err == nil && before != b.taken.Load() && time.Since(start) < transitLimit; {
		before, err = b.taken.Load(), sleep(ctx, lull)
	}
	return err
}

// awaitRead returns the query's description once the server has read the backlog.
func (b *backlog) awaitRead(ctx context.Context) (QueryDescription, error) {
	b.ends = map[TopicPartition]int64{}
	doubtSince, taken := time.Now(), int64(0)
	for pause := time.Millisecond; ; pause = min(2*pause, slowestLook) {
		query, err := b.look(ctx)
		if err != nil {
			return query, err
		}
		behind, doubtful := b.compare(query.Tasks)
		onlyRowsTell := len(b.ends) == 0 && taken != b.taken.Load()
		switch taken = b.taken.Load(); {
		case behind || onlyRowsTell || query.Waiting != "":
			doubtSince = time.Now()
		case !doubtful || time.Since(doubtSince) >= doubtLimit:
			return query, nil
		}
		if err := sleep(ctx, pause); err != nil {
			return query, err
		}
	}
}

// look returns an empty description for a query that is not listed yet.
func (b *backlog) look(ctx context.Context) (QueryDescription, error) {
	list, err := Ask[*QueryDescriptionList](ctx, b.session, "SHOW QUERIES EXTENDED;")
	if err != nil {
		return QueryDescription{}, fmt.Errorf("ask how far the query has read: %w", err)
	}
	if i := slices.IndexFunc(list.Queries, func(q QueryDescription) bool { return q.ID == b.queryID }); i >= 0 {
		return list.Queries[i], nil
	}
	return QueryDescription{}, nil
}

func (b *backlog) compare(tasks []QueryTask) (behind, doubtful bool) {
	doubtful = len(tasks) == 0
	for _, task := range tasks {
		for _, at := range task.Offsets {
			if _, known := b.ends[at.Partition]; !known && (at.EndOffset >= 0 || at.CommittedOffset == 0) {
				b.ends[at.Partition] = at.EndOffset
			}
			end, known := b.ends[at.Partition]
			behind = behind || known && at.CommittedOffset < end
			// The last offset may be a transaction's marker, which is never read.
			doubtful = doubtful || !known || at.CommittedOffset == end
		}
	}
	return behind, doubtful
}

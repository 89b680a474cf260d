package browse

import (
	"context"
	"math"
	"slices"
)

// seekReach is how many records are looked through for the one nearest to a time that is not exact.
const seekReach = 10_000

// A Seek finds the record at an offset or a time, or else the first after it.
type Seek struct {
	Offset *int64 `json:"offset"`
	// Times are the instants that the user's clock time stands for, the earliest
	// first. There are two in the hour that is repeated when summer time ends.
	Times []int64 `json:"times"`
	// Exact says that some record should have just that time, so the search goes on until it is found.
	Exact bool `json:"exact"`
}

// seek returns the cut just below the record, and its place if it is known.
func (t *Topic) seek(ctx context.Context, r Range, s Seek, progress *reporter) (Cut, *Place, error) {
	if s.Offset != nil {
		return slices.Repeat(Cut{*s.Offset}, t.Partitions()), nil, nil
	}
	if len(s.Times) == 0 {
		return nil, nil, mistake("A seek needs an offset or a time.")
	}
	from, err := t.cutAt(ctx, func(int) int64 { return s.Times[0] })
	if err != nil {
		return nil, nil, err
	}
	found, time, err := t.nearest(ctx, Range{ID: r.ID, Partition: r.Partition, Newer: true, From: from}, s, progress)
	if found == nil || err != nil {
		return from, nil, err
	}
	cut, err := t.cutAt(ctx, func(p int) int64 {
		if p < found.Partition && time < math.MaxInt64 {
			return time + 1 // On a tie, its records are the older.
		}
		return time
	})
	cut[found.Partition] = found.Offset
	return cut, found, err
}

func (t *Topic) cutAt(ctx context.Context, timeIn func(partition int) int64) (Cut, error) {
	cut := make(Cut, t.Partitions())
	err := t.eachPartition(func(p int) (err error) {
		cut[p], err = t.OffsetAt(ctx, p, timeIn(p))
		return err
	})
	return cut, err
}

// nearest looks past the first record that is late enough, since one with just the time can come after it.
func (t *Topic) nearest(ctx context.Context, r Range, s Seek, progress *reporter) (found *Place, time int64, err error) {
	w, err := t.walk(ctx, r)
	if err != nil {
		return nil, 0, err
	}
	for looked := 0; w.more() && (s.Exact || looked < seekReach); looked++ {
		record, err := w.next(ctx)
		if err != nil {
			return nil, 0, err
		}
		if slices.Contains(s.Times, record.Time) {
			return &Place{record.Partition, record.Offset}, record.Time, nil
		}
		if record.Time > s.Times[0] && (found == nil || record.Time < time) {
			found, time = &Place{record.Partition, record.Offset}, record.Time
		}
		if progress.Scanned++; progress.due() {
			_, progress.Left = w.position()
			if err := progress.flush(); err != nil {
				return nil, 0, err
			}
		}
	}
	return found, time, nil
}

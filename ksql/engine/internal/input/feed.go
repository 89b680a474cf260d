package input

import (
	"cmp"
	"context"

	"ksqlworkbench/ksql/topic"
)

// pageLimit is roughly how much of one input is read at a time. A backlog has twice that in memory.
var pageLimit = topic.Limit{Records: 4096, Bytes: 2 << 20}

// foreseen is how many rows are shown to Foresee at a time.
const foreseen = 32

// feed reads one partition.
type feed struct {
	*source
	partition int

	offset, end int64
	shrunk      bool

	page, spare *page
	head        int   // the next record of page
	time        int64 // of that record
	// backlog says that the last page stopped short of the end. If the next does too, the one after is read ahead.
	backlog bool
	ahead   <-chan struct{} // closed once spare is filled, and nil unless it is being
}

func (f *feed) empty() bool { return f.head == len(f.page.records) }

// load reports whether there is a record before the end, and finds its time.
func (f *feed) load(ctx context.Context) (_ bool, err error) {
	if f.empty() && f.offset < f.end {
		if err := f.read(ctx); err != nil {
			return false, err
		}
	}
	if f.empty() {
		f.rest()
		return false, nil
	}
	r, row := f.page.at(f.head)
	switch f.offset = r.Offset; {
	case f.offset >= f.end:
		return false, nil
	case row != nil && !row.Deleted:
		if f.time = row.Time; f.head%foreseen == 0 {
			f.Foresee(f.page.rows.Some(f.head, foreseen))
		}
	case f.ordered:
		f.time, err = f.Time(r)
	}
	return err == nil, err
}

// rest frees the pages once all has been read, since a query may then be idle for days.
func (f *feed) rest() {
	if f.ahead == nil {
		f.page.free()
		f.spare.free()
		f.head = 0
	}
}

func (f *feed) limit() topic.Limit {
	share := f.share()
	return topic.Limit{Records: max(64, pageLimit.Records/share), Bytes: pageLimit.Bytes / share}
}

func (f *feed) read(ctx context.Context) error {
	if err := f.fillSpare(ctx); err != nil {
		return err
	}
	records, next := f.spare.records, f.spare.next
	if len(records) > 0 {
		next = records[0].Offset
	}
	// A read passes in silence over what retention has removed, as over what was compacted or aborted.
	if next > f.offset {
		description, err := f.Topic.Describe(ctx)
		if err != nil {
			return err
		}
		f.expire(min(next, description.Offsets[f.partition].Start))
	}
	f.page, f.spare, f.head, f.offset = f.spare, f.page, 0, max(f.offset, next)
	more := len(records) > 0 && records[len(records)-1].Offset+1 < f.end
	if more && f.backlog {
		f.readAhead(records[len(records)-1].Offset + 1)
	}
	f.backlog = more
	return nil
}

func (f *feed) fillSpare(ctx context.Context) error {
	if f.ahead != nil {
		select {
		case <-f.ahead:
			f.ahead = nil
		case <-ctx.Done():
			return ctx.Err()
		}
		if f.spare.err != nil || len(f.spare.records) > 0 {
			return cmp.Or(ctx.Err(), f.spare.err)
		}
	}
	f.spare.read(ctx, f.Topic, f.partition, f.offset, f.limit())
	return f.spare.err
}

// expire passes over the offsets before a partition's start.
func (f *feed) expire(start int64) {
	if f.offset < start {
		f.Expired(start - f.offset)
		f.offset = start
	}
}

func (f *feed) pop() {
	f.offset = f.page.records[f.head].Offset + 1
	f.head++
}

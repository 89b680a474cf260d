package input

import (
	"context"

	"ksqlworkbench/ksql/topic"
)

// readAhead is roughly how much of one input is held in memory.
var readAhead = topic.Limit{Records: 4096, Bytes: 4 << 20}

// feed reads one partition.
type feed struct {
	*source
	partition int

	offset, end   int64
	shrunk        bool
	buffer, queue []topic.Record
	time          int64 // of the first record in the queue
}

// load reports whether there is a record before the end, and finds its time.
func (f *feed) load(ctx context.Context) (_ bool, err error) {
	if len(f.queue) == 0 && f.offset < f.end {
		if err := f.read(ctx); err != nil {
			return false, err
		}
	}
	if len(f.queue) == 0 {
		return false, nil
	}
	if f.offset = f.queue[0].Offset; f.ordered && f.offset < f.end {
		f.time, err = f.Time(&f.queue[0])
	}
	return f.offset < f.end && err == nil, err
}

func (f *feed) read(ctx context.Context) error {
	share := len(f.feeds)
	records, next, err := f.Topic.Read(ctx, f.buffer[:0], f.partition, f.offset,
		topic.Limit{Records: max(64, readAhead.Records/share), Bytes: readAhead.Bytes / share})
	if err != nil {
		return err
	}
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
	f.buffer, f.queue, f.offset = records, records, max(f.offset, next)
	return nil
}

// expire passes over the offsets before a partition's start.
func (f *feed) expire(start int64) {
	if f.offset < start {
		f.Expired(start - f.offset)
		f.offset = start
	}
}

func (f *feed) pop() { f.queue, f.offset = f.queue[1:], f.queue[0].Offset+1 }

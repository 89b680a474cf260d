package input

import (
	"context"

	"ksqlworkbench/ksql/topic"
)

// readAhead is roughly how much of one input is held in memory.
var readAhead = topic.Limit{Records: 4096, Bytes: 4 << 20}

// feed reads one partition.
type feed struct {
	Input
	index, partition int
	ordered          bool // there are other feeds to merge with

	offset, end   int64
	buffer, queue []topic.Record
	time          int64 // of the first record in the queue
}

// widen moves the end, and returns how many unread offsets fell off the start.
func (f *feed) widen(span topic.Span) (expired int64) {
	if len(f.queue) == 0 && f.offset < span.Start {
		expired, f.offset = span.Start-f.offset, span.Start
	}
	f.end = span.End
	return expired
}

// load reports whether there is a record before the end, and finds its time.
func (f *feed) load(ctx context.Context) (bool, error) {
	if len(f.queue) == 0 && f.offset < f.end {
		share := f.Topic.Partitions()
		records, next, err := f.Topic.Read(ctx, f.buffer[:0], f.partition, f.offset,
			topic.Limit{Records: max(64, readAhead.Records/share), Bytes: readAhead.Bytes / share})
		if err != nil {
			return false, err
		}
		if f.buffer, f.queue = records, records; len(records) == 0 {
			f.offset = max(f.offset, next)
		}
	}
	if len(f.queue) == 0 {
		return false, nil
	}
	if f.offset = f.queue[0].Offset; f.ordered && f.offset < f.end {
		f.time = f.Time(&f.queue[0])
	}
	return f.offset < f.end, nil
}

func (f *feed) pop() topic.Record {
	r := f.queue[0]
	f.queue, f.offset = f.queue[1:], r.Offset+1
	return r
}

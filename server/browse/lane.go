package browse

import (
	"context"
	"slices"

	"ksqlworkbench/ksql/topic"
)

// A lane reads one partition, from an offset until another above or below it.
type lane struct {
	topic     topic.Topic
	partition int
	at, until int64
	budget    topic.Limit // for the queue
	reach     int64       // how many offsets the next read spans

	queue []topic.Record // what has been read and not taken, by offset
	// ranks has, for each record that is queued backward, the latest time up to
	// it. Going by that, one late arrival does not hold back all below it.
	ranks []int64
}

// head returns the time by which the next record is merged. The queue must have one.
func (l *lane) head() int64 {
	if l.at < l.until {
		return l.queue[0].Time
	}
	return l.ranks[len(l.queue)-1]
}

func (l *lane) take() (r topic.Record) {
	if l.at < l.until {
		r, l.queue = l.queue[0], l.queue[1:]
		l.at = r.Offset + 1
	} else {
		r, l.queue = l.queue[len(l.queue)-1], l.queue[:len(l.queue)-1]
		l.at = r.Offset
	}
	return r
}

// fill leaves the queue empty only if the lane is at its end.
func (l *lane) fill(ctx context.Context) (err error) {
	switch {
	case len(l.queue) > 0:
	case l.at < l.until:
		err = l.fillForward(ctx)
	default:
		err = l.fillBackward(ctx)
	}
	if err == nil && len(l.queue) == 0 {
		l.at = l.until
	}
	return err
}

func (l *lane) fillForward(ctx context.Context) error {
	records, _, err := l.topic.Read(ctx, nil, l.partition, l.at, topic.Limit{Records: int(l.reach), Bytes: l.budget.Bytes})
	l.queue, l.reach = below(records, l.until), min(2*l.reach, int64(l.budget.Records))
	return err
}

// fillBackward must guess where to start, since a log reads only forward. It
// reaches twice as far across a gap, and half as far if that gives too much.
func (l *lane) fillBackward(ctx context.Context) error {
	for l.at > l.until {
		from := max(l.until, l.at-l.reach)
		records, spare, err := l.readAll(ctx, from, l.at)
		switch {
		case err != nil:
			return err
		case spare == nil:
			l.reach = max(1, (l.at-from)/2)
			continue
		case 2*spare.Records >= l.budget.Records && 2*spare.Bytes >= l.budget.Bytes:
			l.reach = 2 * (l.at - from)
		}
		if len(records) > 0 {
			l.queue, l.ranks = records, latestTimes(l.ranks[:0], records)
			return nil
		}
		l.at = from
	}
	return nil
}

// readAll returns the records between two offsets and what is left of the
// budget, which is nil if they do not fit.
func (l *lane) readAll(ctx context.Context, from, to int64) (records []topic.Record, spare *topic.Limit, err error) {
	records, spare = l.queue[:0], new(l.budget)
	clear(records[:cap(records)]) // Or they would keep their bytes in memory.
	for from < to {
		if spare.Records <= 0 || spare.Bytes <= 0 {
			return nil, nil, nil
		}
		had := len(records)
		limit := topic.Limit{Records: int(min(int64(spare.Records), to-from)), Bytes: spare.Bytes}
		if records, from, err = l.topic.Read(ctx, records, l.partition, from, limit); err != nil {
			return nil, nil, err
		}
		if records = below(records, to); len(records) == had {
			break
		}
		for i := had; i < len(records); i++ {
			spare.Records--
			spare.Bytes -= records[i].Size()
		}
	}
	return records, spare, nil
}

func below(records []topic.Record, offset int64) []topic.Record {
	if i := slices.IndexFunc(records, func(r topic.Record) bool { return r.Offset >= offset }); i >= 0 {
		return records[:i]
	}
	return records
}

func latestTimes(dst []int64, records []topic.Record) []int64 {
	latest := records[0].Time
	for i := range records {
		latest = max(latest, records[i].Time)
		dst = append(dst, latest)
	}
	return dst
}

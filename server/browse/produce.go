package browse

import (
	"bytes"
	"context"
	"math/rand/v2"
	"time"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
)

// MaxDraftSize is the most bytes in a record that is typed, by [topic.Record.Size].
const MaxDraftSize = 8 << 20

// A Draft is a record as a user types it. A key or a value that is nil is null.
type Draft struct {
	Formats Formats `json:"formats"`
	Key     *string `json:"key"`
	// Window is needed if the formats have one.
	Window  *Window       `json:"window"`
	Value   *string       `json:"value"`
	Headers []DraftHeader `json:"headers"`
	// Partition, if it is nil, follows from the key as in Kafka. With no key either, it is any.
	Partition *int `json:"partition"`
	// Time is now if it is nil.
	Time *int64 `json:"time"`
}

// A DraftHeader has text for its value.
type DraftHeader struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Produce writes a record and returns its place. The offset is -1 if it cannot be read yet, as behind an open transaction.
func (t *Topic) Produce(ctx context.Context, draft Draft) (Place, error) {
	r, err := t.compose(draft)
	if err != nil {
		return Place{}, err
	}
	before, err := StateOf(ctx, t)
	if err != nil {
		return Place{}, err
	}
	if err := t.Append(ctx, r); err != nil {
		return Place{}, err
	}
	return t.locate(ctx, &r, before.Ends), nil
}

// locate finds a record among those that others have appended with it. One with
// another time will do, since a broker can set its own. As it is written by now,
// failing to find it is no error.
func (t *Topic) locate(ctx context.Context, r *topic.Record, from Cut) Place {
	at := Place{r.Partition, -1}
	w, err := t.walk(ctx, Range{Partition: &r.Partition, Newer: true, From: from})
	for err == nil && w.more() {
		var other *topic.Record
		if other, err = w.next(ctx); err == nil && bytes.Equal(other.Key, r.Key) && bytes.Equal(other.Value, r.Value) {
			if at.Offset = other.Offset; other.Time == r.Time {
				break
			}
		}
	}
	return at
}

func (t *Topic) compose(draft Draft) (r topic.Record, err error) {
	v, err := t.view(draft.Formats)
	if err != nil {
		return r, err
	}
	if r.Key, err = v.key.encode(draft.Key); err != nil {
		return r, mistake("The key cannot be written as %s: %v.", v.key.format, err)
	}
	if r.Value, err = v.value.encode(draft.Value); err != nil {
		return r, mistake("The value cannot be written as %s: %v.", v.value.format, err)
	}
	switch {
	case draft.Partition != nil:
		r.Partition = *draft.Partition
	case r.Key != nil:
		r.Partition = topic.PartitionOf(r.Key, t.Partitions()) // Before the window, as a query places it.
	default:
		r.Partition = rand.IntN(t.Partitions())
	}
	if r.Key, err = appendWindow(r.Key, v.key.window, draft.Window); err != nil {
		return r, err
	}
	for _, h := range draft.Headers {
		r.Headers = append(r.Headers, topic.Header{Key: h.Name, Value: []byte(h.Value)})
	}
	if r.Time = time.Now().UnixMilli(); draft.Time != nil {
		r.Time = *draft.Time
	}
	switch {
	case r.Time < 0:
		return r, mistake("A record's time cannot be before 1970.")
	case r.Size() > MaxDraftSize:
		return r, mistake("The record has %d bytes, and the limit is %d MiB.", r.Size(), MaxDraftSize>>20)
	default:
		return r, t.checkPartition(&r.Partition)
	}
}

func appendWindow(key []byte, windowing Windowing, w *Window) ([]byte, error) {
	switch {
	case key == nil || windowing == NoWindow:
		return key, nil
	case w == nil || w.Start < 0:
		return nil, mistake("The key has a window, which needs a start from 1970 on.")
	case windowing == TimeWindow:
		return serde.AppendTimeWindow(key, w.Start), nil
	case w.End == nil || *w.End < w.Start:
		return nil, mistake("A session needs an end, which cannot be before its start.")
	default:
		return serde.AppendSessionWindow(key, w.Start, *w.End), nil
	}
}

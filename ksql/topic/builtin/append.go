package builtin

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
)

// Append implements [topic.Topic]. Either all the records are added, or none.
func (t *Topic) Append(ctx context.Context, records ...topic.Record) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx := t.log.store.Begin()
	appender := t.Stage(tx)
	for i := range records {
		if err := appender.Add(&records[i]); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// An Appender adds records to a topic as part of one store transaction. They
// get their offsets when it commits, so any number of transactions can be
// filled at once. Like its transaction, it belongs to one goroutine and is
// spent after the commit.
type Appender struct {
	topic   *Topic
	written int64
	parts   []*stagedPartition // by partition; nil if it gets no record
}

type stagedPartition struct {
	blockWriter
	count int64
	end   int64 // set by the commit
}

// Stage returns an appender whose records commit with tx. The commit fails
// with [topic.ErrDeleted], and writes nothing at all, if t is gone by then.
func (t *Topic) Stage(tx *store.Tx) *Appender {
	a := &Appender{topic: t, written: t.log.now().UnixMilli(), parts: make([]*stagedPartition, t.Partitions())}
	tx.Join((*appendCommit)(a))
	return a
}

// Add copies r, for the partition that it names. If r is refused, the appender
// is still good for other records.
func (a *Appender) Add(r *topic.Record) error {
	if err := a.topic.checkPartition(r.Partition); err != nil {
		return err
	}
	if size := r.Size(); size > MaxRecordSize {
		return fmt.Errorf("a record of %d bytes is too large for topic %q: the limit is %d MiB", size, a.topic.name, MaxRecordSize>>20)
	}
	part := a.parts[r.Partition]
	if part == nil {
		part = new(stagedPartition)
		a.parts[r.Partition] = part
	}
	part.add(r, part.count, a.written)
	part.count++
	return nil
}

// appendCommit is an Appender as a [store.Participant].
type appendCommit Appender

func (a *appendCommit) Check() error {
	return a.topic.checkAlive()
}

func (a *appendCommit) Size() (size int) {
	const keyAndLengths = 32
	for _, part := range a.parts {
		if part != nil {
			size += part.size() + (len(part.sealed)+2)*keyAndLengths
		}
	}
	return size
}

func (a *appendCommit) Write(tx *store.Tx) {
	t := a.topic
	for p, part := range a.parts {
		if part == nil {
			continue
		}
		for last, block := range part.blocks {
			tx.Set(store.Log, t.blockKey(p, t.assigned[p]+last), block)
		}
		t.assigned[p] += part.count
		part.end = t.assigned[p]
	}
	for p, part := range a.parts { // In key order, these follow all blocks.
		if part != nil {
			tx.Set(store.Log, t.partitionKey(endKind, p), packCounts(part.end))
		}
	}
}

func (a *appendCommit) Synced() {
	t := a.topic
	t.mu.Lock()
	defer t.mu.Unlock()
	grew := false
	for p, part := range a.parts {
		if part == nil {
			continue
		}
		// A later commit that shared the sync can get here first.
		t.synced[p].End = max(t.synced[p].End, part.end)
		grew = true
		part.release()
	}
	a.parts = nil
	if grew {
		t.wakeReaders()
	}
}

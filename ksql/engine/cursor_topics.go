package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"ksqlworkbench/ksql/engine/internal/state"
)

// firstTransientState parts the state ids of push queries from those of persistent ones.
const firstTransientState = 1 << 63

// A query reads no more than this before it tells its reader what it has.
const recordsPerFill, longestFill = 8192, 200 * time.Millisecond

// topicRows is a push query or, if it is bounded, a pull query on a stream.
type topicRows struct {
	*flow
	cursor  *Cursor
	idle    bool // the last fill read all that there was
	away    outage
	stateID uint64
	spilled bool // some state is in the store
}

func (c *Cursor) readTopics(ctx context.Context, bounded bool) (*topicRows, error) {
	e, properties := c.engine, c.statement.Session.Properties
	reset := properties[offsetReset]
	if bounded {
		reset = "earliest"
	}
	from, err := e.startingPositions(e.cluster.Inquire(ctx), c.query, reset)
	if err != nil {
		return nil, err
	}
	t := &topicRows{cursor: c, stateID: firstTransientState | rand.Uint64()}
	spec := flowSpec{
		id: c.ID, query: c.query, properties: properties, from: from,
		state: e.caches.Open(e.store, t.stateID), rowsOnly: true, bounded: bounded,
	}
	if t.flow, err = e.openFlow(ctx, c.ended, spec, c.collect); err != nil {
		return nil, err
	}
	if err := t.endure(t.poll(ctx)); err != nil {
		t.flow.close()
		return nil, err
	}
	c.mishaps = t.mishaps
	return t, nil
}

func (t *topicRows) fill(ctx context.Context) (more bool, err error) {
	if err = t.awaitRecords(ctx); err == nil && t.query.Slow {
		// A reader that gives up must not wait for the rest of a record, and the query cannot go on without that.
		defer context.AfterFunc(ctx, func() { t.cursor.end(ctx.Err()) })()
	}
	deadline := time.Now().Add(longestFill)
	for read := 1; err == nil && read <= min(t.cursor.engine.batchSize, recordsPerFill); read++ {
		var found bool
		found, err = t.advance(ctx)
		if t.idle = !found; t.idle || t.cursor.full() || t.state.Oversized() || overdue(t.query, read, deadline) {
			break
		}
	}
	if err := t.endure(err); err != nil {
		return false, err
	}
	return !t.idle || !t.bounded || t.away.lasts(), t.spill()
}

// endure tells the reader when an outage begins and ends, and passes any other error on.
func (t *topicRows) endure(err error) error {
	batch := &t.cursor.batch
	switch {
	case isInterruption(err) && t.cursor.ended.Err() == nil:
		if t.away.note(err) {
			batch.Notices = append(batch.Notices, Notice{Kind: "waiting", Message: "The query is waiting, and will go on by itself: " + t.away.cause})
		}
		return nil
	case err == nil && t.away.lasts():
		waited := max(time.Since(t.away.since).Round(time.Second), time.Second)
		batch.Notices = append(batch.Notices, Notice{Kind: "waiting", Message: fmt.Sprintf("The query waited for %v, and has gone on from the same record.", waited)})
		t.away = outage{}
	}
	return err
}

func (t *topicRows) progress() progress {
	p := t.flow.progress()
	p.waiting = t.away.cause
	return p
}

func (t *topicRows) awaitRecords(ctx context.Context) error {
	if t.away.lasts() {
		if err := t.away.wait(ctx); err != nil {
			return err
		}
		return t.poll(ctx)
	}
	if !t.idle {
		return nil
	}
	select {
	case <-t.input.Wake():
		return t.poll(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// spill moves state to the store once it outgrows its share of memory.
func (t *topicRows) spill() error {
	if !t.state.Oversized() {
		return nil
	}
	e := t.cursor.engine
	e.spilling.Lock()
	defer e.spilling.Unlock()
	tx := e.store.Begin()
	t.state.Flush(tx)
	t.spilled = true
	return tx.Commit()
}

func (t *topicRows) close() error {
	t.flow.close()
	if !t.spilled {
		return nil
	}
	tx := t.cursor.engine.store.Begin()
	state.Drop(tx, t.stateID)
	return tx.Commit()
}

package engine

import (
	"context"
	"math/rand/v2"

	"ksqlworkbench/ksql/engine/internal/state"
)

// firstTransientState parts the state ids of push queries from those of persistent ones.
const firstTransientState = 1 << 63

// topicRows is a push query or, if it is bounded, a pull query on a stream.
type topicRows struct {
	*flow
	cursor  *Cursor
	bounded bool // by the records that were there at its start
	idle    bool // the last fill read all that there was
	stateID uint64
	spilled bool // some state is in the store
}

func (c *Cursor) readTopics(ctx context.Context, bounded bool) (*topicRows, error) {
	e, properties := c.engine, c.statement.Session.Properties
	reset := properties[offsetReset]
	if bounded {
		reset = "earliest"
	}
	from, err := e.startingPositions(ctx, c.query, reset)
	if err != nil {
		return nil, err
	}
	t := &topicRows{cursor: c, bounded: bounded, stateID: firstTransientState | rand.Uint64()}
	spec := flowSpec{id: c.ID, query: c.query, properties: properties, from: from, state: state.Open(e.store, t.stateID, true), rowsOnly: true}
	if t.flow, err = e.openFlow(spec, c.collect); err != nil {
		return nil, err
	}
	if err := t.poll(ctx); err != nil {
		t.input.Close()
		return nil, err
	}
	c.mishaps = t.mishaps
	return t, nil
}

func (t *topicRows) fill(ctx context.Context) (more bool, err error) {
	if err := t.awaitRecords(ctx); err != nil {
		return false, err
	}
	for range t.cursor.engine.batchSize {
		found, err := t.advance(ctx)
		if t.idle = !found; err != nil {
			return false, err
		}
		if t.idle || t.cursor.full() || t.state.Oversized() {
			break
		}
	}
	return !t.idle || !t.bounded, t.spill()
}

func (t *topicRows) awaitRecords(ctx context.Context) error {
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
	tx := t.cursor.engine.store.Begin()
	t.state.Flush(tx)
	t.spilled = true
	return tx.Commit()
}

func (t *topicRows) close() error {
	t.input.Close()
	if !t.spilled {
		return nil
	}
	tx := t.cursor.engine.store.Begin()
	state.Drop(tx, t.stateID, t.stateID)
	return tx.Commit()
}

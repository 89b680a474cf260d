package ksql

import (
	"cmp"
	"context"
	"fmt"

	"ksqlworkbench/ksql/syntax"
)

// Watch returns what a table holds now, by [Change.Key], and a feed of the changes that follow.
// The query is a push query, as for [Push], on a table or with a GROUP BY.
//
// Both come from one push query that reads from the beginning, so no change can fall between them:
// applying the feed to the state always leads to the table. On the embedded engine the state has all
// that was stored before the call. ksqlDB does not mark the present in its rows, so there
// it is told from the query's offsets, and a row that is late comes in the feed.
//
// A windowed table's topic loses windows that the table still has, so its state is pulled
// once the feed has reached the present. No tombstone is sent for a window that expires.
//
// If the query has not reached the present within [WithWaitLimit], Watch fails with [ErrTimeout].
func Watch[T any](ctx context.Context, on Querier, query Statement) (state map[string]T, changes *Feed[T], err error) {
	p, err := planPush(ctx, on, query)
	switch {
	case err != nil:
		return nil, nil, err
	case p.tree == nil:
		return nil, nil, p.statement.place(refuse(p.statement.syntaxErr))
	case p.keys == nil:
		return nil, nil, p.statement.refuse("a stream has no state to watch: use Push, or add a GROUP BY")
	case p.tree.Limit != nil:
		return nil, nil, p.statement.refuse("a query with a LIMIT would end before it has the table's state")
	}
	p.session.Set(syntax.OffsetReset, string(Earliest))
	if changes, err = openFeed[T](ctx, p); err != nil {
		return nil, nil, err
	}
	if state, err = changes.foldToPresent(ctx, p.session); err == nil && p.readsKeptWindows() {
		state, err = pullWindows[T](ctx, p)
	}
	if err != nil {
		changes.Close()
		return nil, nil, err
	}
	return state, changes, nil
}

// foldToPresent applies the changes of the past.
func (f *Feed[T]) foldToPresent(ctx context.Context, session *Session) (map[string]T, error) {
	limit := session.client.waitLimit
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w: the query did not reach the present within %s", ErrTimeout, limit))
	defer cancel()
	past := &backlog{session: session, queryID: f.QueryID()}
	drained := make(chan error, 1)
	go func() { drained <- past.awaitEnd(ctx) }()

	state := map[string]T{}
	for changes := f.readAhead(); ; past.taken.Add(1) {
		select {
		case err := <-drained:
			return state, err
		case change, ok := <-changes:
			switch {
			case !ok:
				return nil, cmp.Or(f.err, errClosed)
			case change.Tombstone:
				delete(state, change.Key)
			default:
				state[change.Key] = change.Row
			}
		}
	}
}

// readsKeptWindows reports whether the query reads a windowed table that a query maintains. Any other is only a topic.
func (p *push) readsKeptWindows() bool {
	return len(p.tree.GroupBy) == 0 && p.sources[0].Windowed() && len(p.sources[0].WriteQueries) > 0
}

// pullWindows misses no change, as the table is never behind its topic, where the feed waits.
func pullWindows[T any](ctx context.Context, p *push) (map[string]T, error) {
	tree, err := syntax.ParseStatement(p.keys.Text)
	if err != nil {
		return nil, err
	}
	tree.(*syntax.Select).Emit = ""
	rows, err := p.session.query(ctx, inPlaceOf(syntax.Format(tree), syntax.Pull))
	if err != nil {
		return nil, fmt.Errorf("pull the table's windows: %w", err)
	}
	pulled, err := newFeed[T](rows, p.keys)
	if err != nil {
		return nil, err
	}
	state := map[string]T{}
	for change, err := range pulled.All() {
		if err != nil {
			return nil, err
		}
		state[change.Key] = change.Row
	}
	return state, nil
}

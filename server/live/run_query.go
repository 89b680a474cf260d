package live

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// query runs a SELECT or PRINT, and again each time that the browser restarts
// it. It returns once the statement after it may start.
func (r *run) query(ctx context.Context, st *statement, b *berth, holdsBack bool) {
	released := make(chan struct{})
	var release sync.Once
	opened := func(q *query) {
		if st.kind != syntax.Pull && (!q.limited || !holdsBack) {
			release.Do(func() { r.live = true; close(released) })
		}
	}
	r.followed.Go(func() {
		defer release.Do(func() { close(released) })
		for st, from := st, r.request.From; ; {
			r.begin(st)
			next, err := b.attempt(ctx, func(ctx context.Context) error {
				return contain(r.socket.hub.log, func() error { return r.show(ctx, st, from, opened) })
			})
			if next == nil {
				r.conclude(ctx, st, err)
				return
			}
			st, from = r.prepareRestart(*next), next.From
		}
	})
	<-released
}

// prepareRestart returns the query that a request names. Its err is set if there is none.
func (r *run) prepareRestart(request Request) *statement {
	index := request.Restart.Statement
	statements, err := r.prepare(request)
	if err == nil && index >= 0 && index < len(statements) && statements[index].isQuery() {
		return statements[index]
	}
	if err == nil {
		err = errors.New("only a SELECT or a PRINT can be restarted")
	}
	return &statement{index: index, err: err}
}

// show opens a query and passes its rows to the browser until it ends.
func (r *run) show(ctx context.Context, st *statement, from string, opened func(*query)) error {
	if st.err != nil {
		return st.err
	}
	select {
	case r.socket.querySlots <- struct{}{}:
		defer func() { <-r.socket.querySlots }()
	default:
		return fmt.Errorf("this tab has %d queries open, which is the limit; stop some of them", maxQueries)
	}
	opening := ksql.OnReplyHeld(ctx, func(held error) {
		r.send(st.index, Message{Type: TypeNotice, Notice: &Notice{Kind: "held", Message: held.Error()}})
	})
	q, err := await(r, st, func(func()) (*query, error) { return openQuery(opening, st, from) })
	if err != nil {
		return err
	}
	r.send(st.index, Message{Type: TypeHeader, Header: &q.header})
	opened(q)
	return r.follow(ctx, st, q)
}

func (r *run) follow(ctx context.Context, st *statement, q *query) error {
	pending := newQueue(q.overflow())
	var delivering sync.WaitGroup
	delivering.Go(func() { r.deliver(ctx, st, pending) })
	var ending Ending
	err := contain(r.socket.hub.log, func() (err error) { ending, err = q.read(ctx, pending, r.socket.hub.log); return err })
	pending.close()
	delivering.Wait()
	if err == nil {
		r.send(st.index, Message{Type: TypeEnded, Ending: &ending})
	}
	return err
}

func (r *run) deliver(ctx context.Context, st *statement, pending *queue) {
	for {
		batch, notices, more := pending.take()
		if len(batch.Rows) > 0 {
			r.send(st.index, Message{Type: TypeRows, Batch: &batch})
		}
		for _, notice := range notices {
			r.send(st.index, Message{Type: TypeNotice, Notice: &notice})
		}
		if !more {
			return
		}
		pending.pause(ctx, batch.rest(r.socket.hub.timing.batch))
	}
}

package live

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/results"
)

// run is one running of a cell.
type run struct {
	socket     *socket
	request    Request
	connection Connection

	// followed are the push queries that stay open while later statements run.
	followed sync.WaitGroup
	live     bool

	mu     sync.Mutex
	status Status
}

func newRun(socket *socket, request Request) *run {
	return &run{socket: socket, request: request, connection: socket.hub.connections[request.Connection], status: StatusOK}
}

func (r *run) execute(ctx context.Context) Status {
	var statements []*statement
	if err := contain(r.socket.hub.log, func() (err error) { statements, err = r.prepare(); return err }); err != nil {
		r.send(0, Message{Type: TypeError, Error: &Failure{Message: err.Error()}})
		return StatusFailed
	}
	if !r.confirm(statements) {
		return StatusUnconfirmed
	}
	for i, st := range statements {
		if ctx.Err() != nil {
			r.settle(StatusStopped)
		}
		if r.currentStatus() != StatusOK {
			r.send(i, Message{Type: TypeSkipped, Kind: string(st.kind), Span: &st.span})
			continue
		}
		r.send(i, Message{Type: TypeStarted, Kind: string(st.kind), Span: &st.span})
		r.attempt(ctx, st, func() error { return r.start(ctx, st, i == len(statements)-1) })
		if r.connection.Ran != nil {
			r.connection.Ran(st.piece.Text, r.currentStatus() == StatusFailed)
		}
	}
	if r.live {
		r.send(0, Message{Type: TypeLive, Status: r.currentStatus()})
	}
	r.followed.Wait()
	return r.currentStatus()
}

func (r *run) prepare() ([]*statement, error) {
	if r.connection.Client == nil {
		return nil, fmt.Errorf("there is no connection named %q; reload the page", r.request.Connection)
	}
	if err := CheckFrom(r.request.From); err != nil {
		return nil, err
	}
	script := script{session: r.connection.Client.NewSession(), params: r.request.Params, readOnly: r.connection.ReadOnly}
	if err := script.applyAbove(r.request.Above); err != nil {
		return nil, err
	}
	return script.prepareCell(r.request.SQL)
}

// confirm asks its questions before anything runs, so that running again after
// a yes repeats nothing. It reports whether the cell may run.
func (r *run) confirm(statements []*statement) bool {
	if refused := slices.IndexFunc(statements, func(st *statement) bool { return st.err != nil }); refused >= 0 {
		statements = statements[:refused]
	}
	cluster, asked := r.socket.unagreedCluster(r.connection), false
	for _, st := range statements {
		question := guard.Question(st.bound.Text, cluster)
		if question == "" {
			continue
		}
		if r.request.Confirmed {
			r.socket.agreeToWrite(r.connection)
			return true
		}
		r.send(st.index, Message{Type: TypeConfirm, Span: &st.span, Question: question})
		cluster, asked = "", true
	}
	return !asked
}

func (r *run) start(ctx context.Context, st *statement, last bool) error {
	switch {
	case st.err != nil:
		return st.err
	case st.kind == syntax.Pull, st.kind == syntax.Push, st.kind == syntax.Print:
		return r.startQuery(ctx, st, last)
	default:
		return r.command(ctx, st)
	}
}

func (r *run) command(ctx context.Context, st *statement) error {
	if guard.Writes(st.kind) && st.kind != syntax.Insert {
		defer r.send(0, Message{Type: TypeCatalog}) // One that failed or was stopped may have got some way.
	}
	result, err := await(r, st, func(sayWaiting func()) (*ksql.Result, error) {
		session := st.ownSession()
		session.OnWait(func(ksql.CommandStatus) { sayWaiting() })
		return st.runAsWritten(ctx, session)
	})
	if err != nil {
		return err
	}
	defer result.Close()
	r.send(st.index, Message{Type: TypeResult, Result: new(results.Of(st.bound.Text, result.Entities))})
	return nil
}

func (r *run) startQuery(ctx context.Context, st *statement, last bool) error {
	select {
	case r.socket.querySlots <- struct{}{}:
	default:
		return fmt.Errorf("this tab has %d queries open, which is the limit; stop some of them", maxQueries)
	}
	release := func() { <-r.socket.querySlots }
	q, err := await(r, st, func(func()) (*query, error) { return openQuery(ctx, st, r.request.From) })
	if err != nil {
		release()
		return err
	}
	follow := func() error {
		defer release()
		return r.follow(ctx, st, q)
	}
	r.send(st.index, Message{Type: TypeHeader, Header: &q.header})
	if st.kind == syntax.Pull || q.limited && !last {
		return follow()
	}
	r.live = true
	r.followed.Go(func() { r.attempt(ctx, st, follow) })
	return nil
}

// follow passes a query's rows to the browser until it ends.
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
		pending.pause(ctx, r.socket.hub.timing.batch)
	}
}

// await runs call, and tells the browser once if it is slow or asks for that.
func await[T any](r *run, st *statement, call func(sayWaiting func()) (T, error)) (T, error) {
	var once sync.Once
	sayWaiting := func() { once.Do(func() { r.send(st.index, Message{Type: TypeWaiting}) }) }
	defer once.Do(func() {}) // From here on it would come after the answer.
	defer time.AfterFunc(r.socket.hub.timing.waiting, sayWaiting).Stop()
	return call(sayWaiting)
}

// attempt closes a statement whose work fails or is stopped.
func (r *run) attempt(ctx context.Context, st *statement, work func() error) {
	switch err := contain(r.socket.hub.log, work); {
	case err == nil:
	case ctx.Err() != nil:
		r.settle(StatusStopped)
		ending := Ending{Reason: ReasonStopped}
		if guard.Writes(st.kind) {
			ending.Message = "The statement had been sent, so the server may still carry it out."
		}
		r.send(st.index, Message{Type: TypeEnded, Ending: &ending})
	default:
		r.settle(StatusFailed)
		r.send(st.index, Message{Type: TypeError, Error: st.failure(err)})
	}
}

func (r *run) send(statement int, message Message) {
	message.Run, message.Statement = r.request.Run, statement
	r.socket.send(message)
}

// settle keeps the first thing that went wrong.
func (r *run) settle(status Status) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.status == StatusOK {
		r.status = status
	}
}

func (r *run) currentStatus() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

package live

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/rerun"
)

// run is one running of a cell, or of one of its queries.
type run struct {
	socket     *socket
	request    Request
	connection Connection
	statements []*statement
	inserts    inserts

	// replies brings the browser's answers. asked counts the questions.
	replies chan Request
	asked   int

	// followed are the push queries that stay open while later statements run.
	followed sync.WaitGroup
	live     bool

	mu     sync.Mutex
	status Status
}

func newRun(socket *socket, request Request) *run {
	return &run{
		socket: socket, request: request, connection: socket.hub.connection(request.Connection), status: StatusOK,
		inserts: inserts{topics: map[string]rerun.Topic{}, ours: map[insertedRow]bool{}}, replies: make(chan Request, 1),
	}
}

func (r *run) execute(ctx context.Context) Status {
	var err error
	if r.statements, err = r.prepare(r.request); err != nil {
		r.send(0, Message{Type: TypeError, Error: &Failure{Message: err.Error()}})
		return StatusFailed
	}
	if !r.confirm(r.statements) {
		return StatusUnconfirmed
	}
	for _, st := range r.statements {
		r.step(ctx, st)
	}
	if err := r.connection.Inserts.Save(); err != nil {
		r.socket.hub.log.Warn("after a restart, the inserts that have been run will not ask before they are repeated", "error", err)
	}
	return r.finish()
}

// executeAgain runs the one query that the request names.
func (r *run) executeAgain(ctx context.Context, b *berth) Status {
	r.query(ctx, r.prepareRestart(r.request), b, false)
	return r.finish()
}

func (r *run) step(ctx context.Context, st *statement) {
	if ctx.Err() != nil {
		r.settle(StatusStopped)
	}
	switch {
	case r.currentStatus() != StatusOK:
		r.send(st.index, Message{Type: TypeSkipped, Kind: string(st.kind), Span: &st.span})
		return
	case st.isQuery():
		r.query(ctx, st, r.socket.queries.reserve(QueryRef{r.request.Run, st.index}), st.index < len(r.statements)-1)
	default:
		r.begin(st)
		r.conclude(ctx, st, contain(r.socket.hub.log, func() error { return r.command(ctx, st) }))
	}
	if status := r.currentStatus(); r.connection.Ran != nil && status != StatusUnconfirmed {
		r.connection.Ran(st.piece.Text, status == StatusFailed)
	}
}

func (r *run) begin(st *statement) {
	r.send(st.index, Message{Type: TypeStarted, Kind: string(st.kind), Span: &st.span, Uses: st.references()})
}

func (r *run) finish() Status {
	if r.live {
		r.send(0, Message{Type: TypeLive, Status: r.currentStatus()})
	}
	r.followed.Wait()
	return r.currentStatus()
}

func (r *run) prepare(request Request) (statements []*statement, err error) {
	if r.connection.Client == nil {
		return nil, fmt.Errorf("there is no connection named %q, so nothing was run", r.request.Connection)
	}
	if err := CheckFrom(request.From); err != nil {
		return nil, err
	}
	err = contain(r.socket.hub.log, func() (err error) {
		statements, err = prepareRequest(r.connection.Client, request, r.connection.ReadOnly)
		return err
	})
	return statements, err
}

// await runs call, and tells the browser once if it is slow or asks for that.
func await[T any](r *run, st *statement, call func(sayWaiting func()) (T, error)) (T, error) {
	var once sync.Once
	sayWaiting := func() { once.Do(func() { r.send(st.index, Message{Type: TypeWaiting}) }) }
	defer once.Do(func() {}) // From here on it would come after the answer.
	defer time.AfterFunc(r.socket.hub.timing.waiting, sayWaiting).Stop()
	return call(sayWaiting)
}

// conclude closes a statement whose work has failed, or was stopped or declined.
func (r *run) conclude(ctx context.Context, st *statement, err error) {
	halt, halted := errors.AsType[*rerun.Halt](err)
	if halted { // The page may be gone, and with it the only copy.
		r.socket.hub.log.Error("a plan stopped midway", "cause", halt, "remaining", halt.Remaining)
	}
	switch {
	case err == nil:
	case errors.Is(err, errDeclined):
		r.settle(StatusUnconfirmed)
		r.send(st.index, Message{Type: TypeEnded, Ending: &Ending{Reason: ReasonStopped, Message: "Not run: it needs a yes first"}})
	case ctx.Err() != nil && !halted:
		r.settle(StatusStopped)
		ending := Ending{Reason: ReasonStopped}
		if guard.Writes(st.kind) {
			ending.Message = "The statement had been sent, so the server may still carry it out."
		}
		r.send(st.index, Message{Type: TypeEnded, Ending: &ending})
	default:
		if r.socket.hub.connection(r.connection.Name).Client != r.connection.Client && !guard.Writes(st.kind) {
			err = errors.New("the connection " + r.connection.Name + " has been removed")
		}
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

package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/sleep"
)

const (
	// maxRequestSize leaves room for the largest notebook, escaped as JSON.
	maxRequestSize = 8 << 20
	// maxRuns and maxQueries bound what one tab has going at a time.
	maxRuns    = 200
	maxQueries = 100
)

var errProtocol = errors.New("not a request of the workbench's page")

// socket is one tab.
type socket struct {
	hub  *Hub
	conn *websocket.Conn
	// ctx ends with the socket, and every run with it.
	ctx    context.Context
	hangUp context.CancelFunc
	tasks  sync.WaitGroup
	// querySlots holds an element for each open query.
	querySlots chan struct{}
	queries    queries

	writing sync.Mutex

	mu       sync.Mutex
	runs     map[string]runControl // by run
	mayWrite map[*ksql.Client]bool // by connection, once the user has said yes
}

// runControl is how later requests reach a run.
type runControl struct {
	stop    context.CancelFunc
	replies chan<- Request
}

func newSocket(ctx context.Context, hangUp context.CancelFunc, hub *Hub, conn *websocket.Conn) *socket {
	return &socket{
		hub: hub, conn: conn, ctx: ctx, hangUp: hangUp, querySlots: make(chan struct{}, maxQueries),
		runs: map[string]runControl{}, mayWrite: map[*ksql.Client]bool{}, queries: queries{open: map[QueryRef]*berth{}},
	}
}

func (s *socket) serve() {
	s.tasks.Go(s.keepAlive)
	s.tasks.Go(func() {
		<-s.ctx.Done()
		s.conn.Close() // This also ends any read or write that is waiting.
	})
	if err := s.readRequests(); errors.Is(err, errProtocol) {
		s.hub.log.Warn("closing a websocket", "error", err)
	}
	s.hangUp()
	s.tasks.Wait()
}

func (s *socket) deadline() time.Time { return time.Now().Add(s.hub.timing.deadline) }

func (s *socket) keepAlive() {
	for sleep.For(s.ctx, s.hub.timing.ping) {
		// If this fails no pong comes, and reading notices.
		_ = s.conn.WriteControl(websocket.PingMessage, nil, s.deadline())
	}
}

func (s *socket) readRequests() error {
	alive := func(string) error { return s.conn.SetReadDeadline(s.deadline()) }
	s.conn.SetPongHandler(alive)
	for {
		if err := alive(""); err != nil {
			return err
		}
		_, message, err := s.conn.NextReader() // It passes over what is left of the last.
		if err != nil {
			return err
		}
		frame, err := io.ReadAll(io.LimitReader(message, maxRequestSize+1))
		switch {
		case err != nil:
		case len(frame) > maxRequestSize:
			err = s.refuseLarge(frame)
		default:
			err = s.handle(frame)
		}
		if err != nil {
			return err
		}
	}
}

var startOfRun = regexp.MustCompile(`^\{"type":"run","run":"(\w{1,40})"`)

// refuseLarge fails only that run, so that the tab's other queries go on.
func (s *socket) refuseLarge(start []byte) error {
	run := startOfRun.FindSubmatch(start)
	if run == nil {
		return fmt.Errorf("%w: it is too large", errProtocol)
	}
	s.refuse(Request{Run: string(run[1])}, &Failure{
		Message: fmt.Sprintf("this cell and those above it are together larger than the limit of %d MiB", maxRequestSize>>20),
		Hint:    "data goes in by an import, and a long script by workbench run",
	})
	return nil
}

func (s *socket) refuse(request Request, why *Failure) {
	s.send(Message{Type: TypeError, Run: request.Run, Statement: request.firstStatement(), Error: why})
	s.send(Message{Type: TypeDone, Run: request.Run, Status: StatusFailed})
}

func (s *socket) handle(frame []byte) error {
	var request Request
	if err := json.Unmarshal(frame, &request); err != nil {
		return fmt.Errorf("%w: %w", errProtocol, err)
	}
	s.mu.Lock()
	control, running := s.runs[request.Run]
	full := len(s.runs) >= maxRuns
	s.mu.Unlock()

	switch {
	case request.Type == RequestStop:
		if running {
			control.stop()
		}
	case request.Type == RequestAnswer:
		select {
		case control.replies <- request:
		default: // The run has ended, or is not asking.
		}
	case request.Type != RequestRun || running:
		return fmt.Errorf("%w: type %.20q for run %.20q", errProtocol, request.Type, request.Run)
	case request.Restart != nil && s.queries.restart(request):
		s.send(Message{Type: TypeDone, Run: request.Run, Status: StatusOK})
	case full:
		s.refuse(request, &Failure{Message: fmt.Sprintf("this tab is running %d cells, which is the limit", maxRuns), Hint: "stop some of them"})
	default:
		s.start(request)
	}
	return nil
}

func (s *socket) start(request Request) {
	ctx, stop := context.WithCancel(s.ctx)
	r := newRun(s, request)
	execute := r.execute
	if request.Restart != nil { // At once, so that the next restart finds it.
		b := s.queries.reserve(*request.Restart)
		execute = func(ctx context.Context) Status { return r.executeAgain(ctx, b) }
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runs[request.Run] = runControl{stop, r.replies}
	s.tasks.Go(func() {
		status := execute(ctx)
		stop()
		// A run counts until its last message is out, or a browser that does not read could pile them up.
		s.send(Message{Type: TypeDone, Run: request.Run, Status: status})
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.runs, request.Run)
	})
}

// send waits for the browser to take the message, and closes the socket if it does not.
func (s *socket) send(message Message) {
	frame, err := json.Marshal(message)
	if err != nil {
		s.hub.log.Error("cannot encode a message", "type", message.Type, "error", err)
	}
	if err != nil || s.write(frame) != nil {
		s.hangUp()
	}
}

func (s *socket) write(frame []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.conn.SetWriteDeadline(s.deadline()); err != nil {
		return err
	}
	return s.conn.WriteMessage(websocket.TextMessage, frame)
}

// Package live runs a notebook's cells for the browser, over one websocket a tab.
// messages.go defines what the two say to each other, and result.go what a query gives.
//
// Rows pass through bounded queues, with no value read as its type. A slow
// browser never grows the server: a feed skips rows and counts them, a keyed
// view merges updates of one key, and any other query waits.
//
// A query ends on the server as soon as its run is stopped or its socket closes,
// and within 30 seconds if the link is cut without a word.
//
// A Hub is safe for concurrent use.
package live

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/rerun"
)

// Connection is somewhere that cells can run.
type Connection struct {
	Name   string
	Client *ksql.Client
	// AskBeforeWrite is for a real cluster: each tab's first write needs a yes.
	AskBeforeWrite bool
	// Kafka names the cluster that the embedded engine can write to. Each tab's first insert into it needs a yes.
	Kafka    string
	ReadOnly bool
	// Inserts, if it is not nil, is where INSERT … VALUES are remembered. Otherwise they are in memory.
	Inserts *rerun.Inserts
	// Ran, if it is not nil, is told of each statement that a user ran, as it was written.
	Ran func(statement string, failed bool)
}

// timing holds the delays, which tests shorten.
type timing struct {
	ping     time.Duration // between pings, which also keep proxies from closing a quiet socket
	deadline time.Duration // for a pong, and for the browser to take a message
	batch    time.Duration // after a full batch of a query's rows
	waiting  time.Duration // before a statement is said to be waiting
}

var defaultTiming = timing{ping: 4 * time.Second, deadline: 30 * time.Second, batch: 50 * time.Millisecond, waiting: 2 * time.Second}

// Hub serves the websockets of all tabs. It must stand behind a guard.Guard.
type Hub struct {
	log         *slog.Logger
	connections sync.Map // by name
	timing      timing

	life    context.Context
	end     context.CancelFunc
	joining sync.Mutex // no socket joins once Close waits
	sockets sync.WaitGroup
}

// NewHub returns a Hub that has no connection yet.
func NewHub(log *slog.Logger) *Hub {
	h := &Hub{log: log, timing: defaultTiming}
	h.life, h.end = context.WithCancel(context.Background())
	return h
}

// Add lets cells run on one more connection.
func (h *Hub) Add(connection Connection) {
	connection.Inserts = cmp.Or(connection.Inserts, new(rerun.Inserts))
	h.connections.Store(connection.Name, connection)
}

// Remove takes a connection away. Its queries end when its client is closed.
func (h *Hub) Remove(name string) { h.connections.Delete(name) }

// connection returns one with no Client if there is none of that name.
func (h *Hub) connection(name string) Connection {
	stored, _ := h.connections.Load(name)
	connection, _ := stored.(Connection)
	return connection
}

var upgrader = websocket.Upgrader{
	WriteBufferSize: 32 << 10,
	WriteBufferPool: &sync.Pool{},
	// The guard has checked more than the default does, and knows about proxies.
	CheckOrigin: func(*http.Request) bool { return true },
}

// ServeHTTP serves one tab's socket until it closes.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.join() {
		http.Error(w, "The workbench is shutting down.", http.StatusServiceUnavailable)
		return
	}
	defer h.sockets.Done()
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		h.log.Warn("cannot open a websocket; a proxy must pass on the Upgrade header", "error", err)
		return
	}
	// Its statements keep the request's values, which say who the user is.
	ctx, hangUp := context.WithCancel(context.WithoutCancel(r.Context()))
	defer context.AfterFunc(h.life, hangUp)()
	newSocket(ctx, hangUp, h, conn).serve()
}

func (h *Hub) join() bool {
	h.joining.Lock()
	defer h.joining.Unlock()
	if h.life.Err() != nil {
		return false
	}
	h.sockets.Add(1)
	return true
}

// Close ends every socket and its queries, and waits for that. An http.Server's
// Shutdown does not, since it has handed the sockets over.
func (h *Hub) Close() {
	h.joining.Lock()
	h.end()
	h.joining.Unlock()
	h.sockets.Wait()
}

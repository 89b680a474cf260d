package screen

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
	"weak"

	"github.com/gorilla/websocket"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/broadcast"
)

// MaxViewers is the most sockets that a Server holds.
const MaxViewers = 5000

// ErrFull refuses a viewer past MaxViewers.
var ErrFull = fmt.Errorf("the workbench has %d viewers, which is the limit", MaxViewers)

// timing holds the delays, which tests shorten.
type timing struct {
	beat     time.Duration // the longest silence, so that proxies keep the socket and the page can tell that it is alive
	deadline time.Duration // for a pong, and for the browser to take a message
	reread   time.Duration // between two looks at a notebook's file
}

var defaultTiming = timing{beat: 3 * time.Second, deadline: 30 * time.Second, reread: time.Second}

// A Pass is what a viewer has been let in to see.
type Pass struct {
	Audience
	// Path returns where the notebook is. A guest's is asked for again and again, and
	// anyone else's only once: from then on the screen follows the file.
	Path func() (string, error)
}

// A Server serves the sockets of all viewers. Whoever calls it has checked their passes.
type Server struct {
	connection string
	hub        *broadcast.Hub
	files      files
	built      built
	timing     timing

	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	count   int
	viewers sync.WaitGroup
}

// NewServer returns a Server for a workspace's notebooks, on the connection of this name. Close it before the hub.
func NewServer(workspace *notebooks.Workspace, connection string, hub *broadcast.Hub) *Server {
	s := &Server{
		connection: connection, hub: hub, files: files{workspace: workspace},
		built: built{screens: map[sight]weak.Pointer[Screen]{}}, timing: defaultTiming,
	}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

var upgrader = websocket.Upgrader{
	ReadBufferSize:  1 << 10,
	WriteBufferSize: 16 << 10,
	WriteBufferPool: &sync.Pool{},
	// The guard has checked more than the default does, and knows about proxies.
	CheckOrigin: func(*http.Request) bool { return true },
}

// Serve serves one viewer's socket until it closes or the request's context ends. Any other request
// gets no content, which tells a page whose socket fails that it would be let in, and so that a proxy is to blame.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, pass Pass) error {
	if err := s.join(); err != nil {
		return err
	}
	defer s.leave()
	if !websocket.IsWebSocketUpgrade(r) {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	if conn, err := upgrader.Upgrade(w, r, nil); err == nil { // Otherwise it has answered.
		ctx, hangUp := context.WithCancel(r.Context())
		defer context.AfterFunc(s.life, hangUp)()
		newViewer(s, conn, pass).serve(ctx, hangUp)
	}
	return nil
}

func (s *Server) join() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.count == MaxViewers {
		return ErrFull
	}
	if s.life.Err() != nil {
		return http.ErrServerClosed
	}
	s.count++
	s.viewers.Add(1)
	return nil
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count--
	s.viewers.Done()
}

// Viewers counts the open sockets.
func (s *Server) Viewers() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count
}

// Close ends every socket, and waits for that.
func (s *Server) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.viewers.Wait()
}

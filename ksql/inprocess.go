package ksql

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// NewInProcess returns a client that reaches handler through memory, with no
// socket. The exchange is real HTTP/1.1 and HTTP/2, so replies stream and
// cancellation reaches the handler just as over a network.
//
// [Client.Close] cancels the handler's calls and waits for them to return.
func NewInProcess(handler http.Handler, options ...Option) *Client {
	server := serveInProcess(handler)
	transport := &http.Transport{
		DialContext:         server.listener.dial,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 64,
		ReadBufferSize:      readBufferSize,
	}
	options = append([]Option{WithHTTPClient(&http.Client{Transport: transport})}, options...)
	client := newClient("http://"+pipeAddr{}.String(), options)
	client.inProcess = server
	return client
}

type inProcessServer struct {
	http     *http.Server
	listener *pipeListener
	calls    group
}

func serveInProcess(handler http.Handler) *inProcessServer {
	s := &inProcessServer{listener: &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}}
	s.http = &http.Server{
		Protocols: new(http.Protocols),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if s.calls.join() {
				defer s.calls.leave()
				handler.ServeHTTP(w, r)
			}
		}),
	}
	s.http.Protocols.SetHTTP1(true)
	s.http.Protocols.SetUnencryptedHTTP2(true)
	s.calls.start(func() { _ = s.http.Serve(s.listener) }) // It returns only once it is closed.
	return s
}

func (s *inProcessServer) close() {
	_ = s.http.Close() // Its only error would be the listener's, which has none.
	s.calls.closeAndWait()
}

// A pipeListener accepts the connections made by its own dial.
type pipeListener struct {
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

func (l *pipeListener) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, errClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (*pipeListener) Addr() net.Addr { return pipeAddr{} }

type pipeAddr struct{}

func (pipeAddr) Network() string { return "pipe" }
func (pipeAddr) String() string  { return "in-process" }

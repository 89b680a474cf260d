package recording

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

// Send makes a request on a connection of its own, and waits for the whole reply.
func (s Server) Send(t *testing.T, request Request) Reply { return s.start(t, request).finish() }

// An exchange is a request whose reply is read in the background.
type exchange struct {
	request Request
	want    Reply
	hangUp  context.CancelFunc
	done    chan struct{}

	mu  sync.Mutex
	got Reply
}

func (s Server) start(t *testing.T, sent Request) *exchange {
	ctx, cancel := context.WithCancel(t.Context())
	x := &exchange{request: sent, hangUp: cancel, done: make(chan struct{})}
	request, err := http.NewRequestWithContext(ctx, sent.Method, s.URL+sent.Path, strings.NewReader(sent.Body))
	if err != nil {
		t.Fatal(err)
	}
	if s.Authorization != "" {
		request.Header.Set("Authorization", s.Authorization)
	}
	for name, value := range sent.Headers {
		request.Header.Set(name, value)
	}
	go func() {
		defer close(x.done)
		end := Clean
		if err := x.read(request); ctx.Err() != nil {
			end = Cut
		} else if err != nil {
			end = Reset
		}
		x.update(func(got *Reply) { got.End = end })
	}()
	return x
}

// read keeps each HTTP/2 data frame as a chunk. The chunks of HTTP/1.1 are not kept apart.
func (x *exchange) read(request *http.Request) error {
	transport, body := &http.Transport{Protocols: new(http.Protocols), DisableCompression: true}, io.Writer(x)
	defer transport.CloseIdleConnections()
	if x.request.Protocol == H2C {
		transport.Protocols.SetUnencryptedHTTP2(true)
		body, transport.DialContext = io.Discard, func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			return &frameTap{Conn: conn, data: x}, err
		}
	} else {
		transport.Protocols.SetHTTP1(true)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.update(func(got *Reply) {
		got.Status, got.Headers = response.StatusCode, map[string]string{"content-type": response.Header.Get("Content-Type")}
	})
	_, err = io.Copy(body, response.Body)
	return err
}

// A frameTap writes out each HTTP/2 data frame that is read, since net/http joins them.
type frameTap struct {
	net.Conn
	data   io.Writer
	unread []byte
}

func (f *frameTap) Read(p []byte) (int, error) {
	const headerSize, dataFrame = 9, 0
	n, err := f.Conn.Read(p)
	for f.unread = append(f.unread, p[:n]...); len(f.unread) >= headerSize; {
		end := headerSize + (int(f.unread[0])<<16 | int(f.unread[1])<<8 | int(f.unread[2]))
		if len(f.unread) < end {
			break
		}
		if f.unread[3] == dataFrame && end > headerSize {
			_, _ = f.data.Write(f.unread[headerSize:end]) // An exchange takes every write.
		}
		f.unread = f.unread[end:]
	}
	return n, err
}

func (x *exchange) Write(chunk []byte) (int, error) {
	x.update(func(got *Reply) { got.Chunks = append(got.Chunks, string(chunk)) })
	return len(chunk), nil
}

func (x *exchange) update(change func(*Reply)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.got)
}

func (x *exchange) soFar() Reply {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.got
}

// await waits until the reply is as wanted, or has ended.
func (x *exchange) await(wanted func(Reply) bool) {
	eventually(patience, func() bool {
		got := x.soFar()
		return got.End != "" || wanted(got)
	})
}

// finish waits for the end of the reply, and hangs up if none comes.
func (x *exchange) finish() Reply {
	defer time.AfterFunc(patience, x.hangUp).Stop()
	<-x.done
	x.hangUp()
	return x.soFar()
}

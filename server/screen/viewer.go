package screen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"ksqlworkbench/web/static"
)

// maxWishSize has room for any parameters that fit in a URL.
const maxWishSize = 64 << 10

// A viewer is one socket. It has no queue: it asks each channel for what comes next, when it can take more.
type viewer struct {
	server *Server
	conn   *websocket.Conn
	wish   atomic.Pointer[Wish]
	show   show

	wrote, pinged time.Time
}

func newViewer(server *Server, conn *websocket.Conn, pass Pass) *viewer {
	return &viewer{server: server, conn: conn, show: show{server: server, pass: pass, tuned: map[string]tuned{}}}
}

func (v *viewer) serve(ctx context.Context, hangUp context.CancelFunc) {
	context.AfterFunc(ctx, func() { v.conn.Close() }) // This also ends any read or write that is waiting.
	wished := make(chan struct{}, 1)
	var reading sync.WaitGroup
	reading.Go(func() {
		defer hangUp()
		v.readWishes(wished)
	})
	defer reading.Wait()
	defer hangUp()
	defer v.show.close()

	select {
	case <-wished:
		v.keepUp(ctx)
	case <-ctx.Done():
	}
}

func (v *viewer) deadline() time.Time { return time.Now().Add(v.server.timing.deadline) }

// readWishes keeps only the last, so a viewer cannot cause more work than one wish a tick.
func (v *viewer) readWishes(wished chan<- struct{}) {
	alive := func(string) error { return v.conn.SetReadDeadline(v.deadline()) }
	v.conn.SetPongHandler(alive)
	v.conn.SetReadLimit(maxWishSize)
	for {
		var wish Wish
		if alive("") != nil || v.conn.ReadJSON(&wish) != nil {
			return
		}
		if v.wish.Swap(&wish) == nil {
			wished <- struct{}{}
		}
	}
}

func (v *viewer) keepUp(ctx context.Context) {
	for {
		tick := v.server.hub.Tick()
		news := v.show.refresh(v.wish.Load())
		if v.send(news) != nil {
			return
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// send writes the news of the screen, and then the channels' updates until none has more or the tick is over.
func (v *viewer) send(news Message) error {
	beat, began := v.server.timing.beat, time.Now()
	if began.Sub(v.pinged) >= beat {
		v.pinged = began
		if err := v.conn.WriteControl(websocket.PingMessage, nil, v.deadline()); err != nil {
			return err
		}
	}
	if news.Screen != nil || news.Gone != "" || began.Sub(v.wrote) >= beat {
		if v.wrote.IsZero() {
			news.Build = static.Build()
		}
		news.Now, v.wrote = began.UnixMilli(), began
		if err := v.write(news); err != nil {
			return err
		}
	}
	for more := true; more && time.Since(began) < v.server.hub.Timing.Tick; {
		var err error
		if more, err = v.writeUpdates(); err != nil {
			return err
		}
	}
	return nil
}

func (v *viewer) write(message Message) error {
	data, err := json.Marshal(message)
	if err == nil {
		err = v.conn.SetWriteDeadline(v.deadline())
	}
	if err != nil {
		return err
	}
	return v.conn.WriteMessage(websocket.TextMessage, data)
}

// writeUpdates writes a Message with each channel's next update, if any has one. The updates are
// JSON already, and each is fetched only when the socket has taken the one before.
func (v *viewer) writeUpdates() (wrote bool, err error) {
	var message io.WriteCloser
	separator := fmt.Appendf(nil, `{"now":%d,"updates":[`, time.Now().UnixMilli())
	for update := range v.show.updates() {
		if message == nil {
			if message, err = v.beginMessage(); err != nil {
				return false, err
			}
		}
		if _, err := (&net.Buffers{separator, update}).WriteTo(message); err != nil {
			return false, err
		}
		separator = []byte(",")
	}
	if message == nil {
		return false, nil
	}
	v.wrote = time.Now()
	_, err = io.WriteString(message, "]}")
	return true, errors.Join(err, message.Close())
}

func (v *viewer) beginMessage() (io.WriteCloser, error) {
	if err := v.conn.SetWriteDeadline(v.deadline()); err != nil {
		return nil, err
	}
	return v.conn.NextWriter(websocket.TextMessage)
}

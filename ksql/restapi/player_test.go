package restapi_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
)

// patience bounds the wait for something that should happen at once. Only a failing test uses it up.
const patience = 10 * time.Second

// A player sends a recording's requests to a server.
type player struct {
	t      *testing.T
	server *httptest.Server
	// ids maps the recording's query ids to the server's.
	ids  map[string]string
	held map[string]*exchange
	// paused means that the recorded server was given time to catch up, which a look at the catalog may need too.
	paused bool
}

// play runs a recording's setup, and gives each step's number with the way in which the server differs there, if it does.
func play(t *testing.T, server *httptest.Server, r recording.Recording) iter.Seq2[string, error] {
	p := &player{t: t, server: server, ids: map[string]string{}, held: map[string]*exchange{}}
	for _, sql := range r.Setup {
		body := jsonText(t, map[string]any{"ksql": sql, "streamsProperties": map[string]string{"auto.offset.reset": "earliest", "cache.max.bytes.buffering": "0"}})
		if reply := send(t, server, post("/ksql", body)).finish(); reply.Status != http.StatusOK {
			t.Fatalf("setup %s: %s", sql, reply.Body())
		}
	}
	return func(yield func(string, error) bool) {
		for i, step := range r.Steps {
			if !yield(strconv.Itoa(i), p.step(step)) {
				return
			}
		}
	}
}

func (p *player) step(step recording.Step) error {
	switch {
	case step.Pause > 0:
		p.paused = true
		return nil
	case step.End != "":
		return p.compare(p.held[step.End])
	case step.Request == nil:
		return errors.New("it acts outside the API")
	case step.Hold != "":
		x := p.start(step)
		x.await(func(got recording.Reply) bool { return got.Body() != "" })
		p.held[step.Hold] = x
		p.learnIDs(x)
		return nil
	}
	if step.Request.Path == "/close-query" {
		p.awaitHeldRows()
	}
	err := p.compare(p.start(step))
	if p.paused && syntax.Classify(step.Request.SQL()) == syntax.Show {
		eventually(time.Second, func() bool {
			if err != nil {
				err = p.compare(p.start(step))
			}
			return err == nil
		})
	}
	return err
}

func (p *player) start(step recording.Step) *exchange {
	request := *step.Request
	request.Body = queryID.ReplaceAllStringFunc(request.Body, func(id string) string {
		if ours, known := p.ids[id]; known {
			return ours
		}
		return id
	})
	x := send(p.t, p.server, request)
	x.want = *step.Reply
	return x
}

func (p *player) compare(x *exchange) error {
	if x.want.End == recording.Cut {
		x.await(func(got recording.Reply) bool { return countMessages(got) >= countMessages(x.want) })
		x.hangUp()
	}
	got := x.finish()
	p.learnIDs(x)
	if err := compareReplies(x.request, x.want, got); err != nil {
		return fmt.Errorf("%s %.300s: %w", x.request.Path, x.request.Body, err)
	}
	return nil
}

// awaitHeldRows lets queries give the rows that they gave in the recording before it closed them.
func (p *player) awaitHeldRows() {
	for _, x := range p.held {
		rows := countMessages(x.want) - strings.Count(x.want.Body(), `{"finalMessage"`)
		x.await(func(got recording.Reply) bool { return countMessages(got) >= rows })
	}
}

func countMessages(reply recording.Reply) int {
	messages, _, _ := splitBody(reply.Body()) // A message that is still arriving does not count.
	return len(messages)
}

// learnIDs pairs the query ids that differ only in their number.
func (p *player) learnIDs(x *exchange) {
	ours := queryID.FindAllString(x.soFar().Body(), -1)
	for _, id := range queryID.FindAllString(x.want.Body(), -1) {
		i := slices.IndexFunc(ours, func(our string) bool { return blur(our) == blur(id) })
		if _, known := p.ids[id]; !known && i >= 0 {
			p.ids[id] = ours[i]
		}
	}
}

// An exchange is a request whose reply is read in the background.
type exchange struct {
	request recording.Request
	want    recording.Reply
	hangUp  context.CancelFunc
	done    chan struct{}

	mu  sync.Mutex
	got recording.Reply
}

func post(path, body string) recording.Request {
	return recording.Request{Method: http.MethodPost, Path: path, Body: body}
}

func send(t *testing.T, server *httptest.Server, sent recording.Request) *exchange {
	ctx, cancel := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, sent.Method, server.URL+sent.Path, strings.NewReader(sent.Body))
	check(t, err)
	for name, value := range sent.Headers {
		request.Header.Set(name, value)
	}
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP1(sent.Protocol != "h2c")
	transport.Protocols.SetUnencryptedHTTP2(sent.Protocol == "h2c")

	x := &exchange{request: sent, hangUp: cancel, done: make(chan struct{})}
	go func() {
		defer close(x.done)
		defer transport.CloseIdleConnections()
		end := recording.Clean
		if err := x.read(transport, request); ctx.Err() != nil {
			end = recording.Cut
		} else if err != nil {
			end = recording.Reset
		}
		x.update(func(got *recording.Reply) { got.End = end })
	}()
	return x
}

func (x *exchange) read(transport http.RoundTripper, request *http.Request) error {
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.update(func(got *recording.Reply) {
		got.Status, got.Headers = response.StatusCode, map[string]string{"content-type": response.Header.Get("Content-Type")}
	})
	_, err = io.Copy(x, response.Body)
	return err
}

func (x *exchange) Write(chunk []byte) (int, error) {
	x.update(func(got *recording.Reply) { got.Chunks = append(got.Chunks, string(chunk)) })
	return len(chunk), nil
}

func (x *exchange) update(change func(*recording.Reply)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	change(&x.got)
}

func (x *exchange) soFar() recording.Reply {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.got
}

// await waits until the reply is as wanted, or has ended.
func (x *exchange) await(wanted func(recording.Reply) bool) {
	eventually(patience, func() bool {
		got := x.soFar()
		return got.End != "" || wanted(got)
	})
}

// finish waits for the end of the reply, and hangs up if none comes.
func (x *exchange) finish() recording.Reply {
	defer time.AfterFunc(patience, x.hangUp).Stop()
	<-x.done
	x.hangUp()
	return x.soFar()
}

// eventually waits for a condition, but no longer than a limit.
func eventually(limit time.Duration, holds func() bool) {
	for deadline := time.Now().Add(limit); !holds() && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}

package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/syntax"
)

const (
	// patience bounds the wait for something that should happen at once. Only a failing test uses it up.
	patience = 10 * time.Second
	// afterword is how long a reply that stays open is given to say more than it should.
	afterword = 20 * time.Millisecond
)

// A Server is one whose replies are to be compared with ksqlDB's.
type Server struct {
	URL string
	// Authorization, if it is not empty, is that header of every request.
	Authorization string
}

// Replay fails the test for each step that the server answers differently. Its catalog must be empty.
func (s Server) Replay(t *testing.T, r Recording) {
	t.Helper()
	for _, sql := range r.Setup {
		body, _ := json.Marshal(map[string]any{ // Strings always encode.
			"ksql": sql, "streamsProperties": map[string]string{"auto.offset.reset": "earliest", "cache.max.bytes.buffering": "0"},
		})
		if reply := s.Send(t, Post("/ksql", string(body))); reply.Status != http.StatusOK {
			t.Fatalf("setup %s: %s", sql, reply.Body())
		}
	}
	p := &player{t: t, server: s, ids: map[string]string{}, held: map[string]*exchange{}}
	for i, step := range r.Steps {
		if err := p.step(step); err != nil {
			t.Errorf("step %d: %v", i, err)
		}
	}
}

// A player sends a recording's requests to a server.
type player struct {
	t      *testing.T
	server Server
	// ids maps the recording's query ids to the server's.
	ids  map[string]string
	held map[string]*exchange
	// paused means that the recorded server was given time to catch up, which a look at the catalog may need too.
	paused bool
}

func (p *player) step(step Step) error {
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
		x.await(func(got Reply) bool { return got.Body() != "" })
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

func (p *player) start(step Step) *exchange {
	request := *step.Request
	request.Body = queryID.ReplaceAllStringFunc(request.Body, func(id string) string {
		if ours, known := p.ids[id]; known {
			return ours
		}
		return id
	})
	x := p.server.start(p.t, request)
	x.want = *step.Reply
	return x
}

func (p *player) compare(x *exchange) error {
	if x.want.End == Cut {
		x.await(func(got Reply) bool { return countMessages(got) >= countMessages(x.want) })
		time.Sleep(afterword)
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
		x.await(func(got Reply) bool { return countMessages(got) >= rows })
	}
}

func countMessages(reply Reply) int {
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

// eventually waits for a condition, but no longer than a limit.
func eventually(limit time.Duration, holds func() bool) {
	for deadline := time.Now().Add(limit); !holds() && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}

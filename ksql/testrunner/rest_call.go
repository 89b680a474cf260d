package testrunner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

// A call is a request that a handler serves in the background, and the http.ResponseWriter for it.
type call struct {
	bytes.Buffer
	sql    string
	header http.Header
	status int
	crash  error

	begun, ended chan struct{}
	begin        func()
	cancel       context.CancelFunc
}

func startCall(ctx context.Context, api http.Handler, path, media string, body wire.StatementRequest) *call {
	c := &call{sql: body.SQL, header: http.Header{}, status: http.StatusOK, begun: make(chan struct{}), ended: make(chan struct{})}
	c.begin = sync.OnceFunc(func() { close(c.begun) })
	ctx, c.cancel = context.WithCancel(ctx)
	// Neither can fail: the body is strings, and the path is ours.
	text, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, path, bytes.NewReader(text))
	request.Header.Set("Accept", media)
	go func() {
		defer func() {
			if crash := recover(); crash != nil {
				c.crash = fmt.Errorf("the engine crashed: %v\n%s", crash, debug.Stack())
			}
			c.begin()
			close(c.ended)
		}()
		api.ServeHTTP(c, request)
	}()
	return c
}

func (c *call) Header() http.Header    { return c.header }
func (c *call) WriteHeader(status int) { c.status = status }
func (c *call) Flush()                 { c.begin() }

func (c *call) hangUp() {
	c.cancel()
	<-c.ended
}

// messages waits for the whole reply, which is a JSON array unless it is a refusal.
func (c *call) messages() ([]types.Value, error) {
	<-c.ended
	c.cancel()
	if c.crash != nil {
		return nil, c.crash
	}
	if c.status != http.StatusOK {
		refused := &refusedCall{status: c.status, sql: c.sql}
		return nil, cmp.Or[error](json.Unmarshal(c.Bytes(), &refused.body), refused)
	}
	reply, err := parseJSON(c.Bytes())
	if err != nil {
		return nil, err
	}
	messages := reply.Elems()
	if n := len(messages); n > 0 && !member(messages[n-1], "errorMessage").IsNull() {
		return nil, fmt.Errorf("the query did not end well: %s\n%s", c.sql, indent(c.String(), "  "))
	}
	return messages, nil
}

// A refusedCall is a reply with another status than 200.
type refusedCall struct {
	status int
	sql    string
	body   wire.Error
}

func (r *refusedCall) Error() string {
	text := fmt.Sprintf("status %d: %s\n%s", r.status, r.body.Message, indent(cmp.Or(r.blamed(), r.sql), "  "))
	if r.body.Hint != "" {
		text += "\n  hint: " + r.body.Hint
	}
	return text
}

func (r *refusedCall) blamed() string {
	if r.body.Statement == nil {
		return ""
	}
	return *r.body.Statement
}

// judgeReply is given the error that a case ended with.
func (e *expectedError) judgeReply(err error, lastStatement string) error {
	switch refused, isRefusal := errors.AsType[*refusedCall](err); {
	case err == nil:
		return e.missed()
	case !isRefusal || refused.status != cmp.Or(e.Status, http.StatusBadRequest):
		return fmt.Errorf("the test expects a refusal with status %d, which this is not: %w", cmp.Or(e.Status, http.StatusBadRequest), err)
	case e.is("KsqlStatementErrorMessage") && refused.blamed() != strings.TrimSpace(lastStatement):
		return fmt.Errorf("the test expects the last statement to be named as the one at fault, but got %w", err)
	default:
		return nil
	}
}

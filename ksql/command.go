package ksql

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/ksql/internal/wire"
)

const pollInterval = 250 * time.Millisecond

// A sequenceNumber is the place of the latest known command in the server's
// command log. Sent with a statement, it makes any node catch up to there first.
type sequenceNumber struct {
	mu   sync.Mutex
	last *int64
}

func (s *sequenceNumber) get() *int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last
}

func (s *sequenceNumber) advance(n int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n >= 0 && (s.last == nil || n > *s.last) {
		s.last = &n
	}
}

// forgetIfUnreached drops a number that the server gave up waiting for. If the
// cluster was rebuilt it would never be reached, and every later statement would fail.
func (s *sequenceNumber) forgetIfUnreached(err error) {
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == CodeCommandWaitTimeout {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.last = nil
	}
}

// submit sends text to /ksql and waits for the commands that it queued.
func (c *Client) submit(ctx context.Context, text string, properties map[string]string, onWait func(CommandStatus)) (Entities, error) {
	return c.sender(properties, onWait)(ctx, Submission{SQL: text})
}

func (c *Client) sender(properties map[string]string, onWait func(CommandStatus)) Sender {
	return intercepted(c.interceptors, func(ctx context.Context, submission Submission) (Entities, error) {
		return c.post(ctx, submission.SQL, properties, onWait)
	})
}

func (c *Client) post(ctx context.Context, text string, properties map[string]string, onWait func(CommandStatus)) (Entities, error) {
	var entities Entities
	err := c.call(ctx, "/ksql", wire.StatementRequest{SQL: text, Properties: properties, SequenceNumber: c.lastCommand.get()}, &entities)
	if err != nil {
		c.lastCommand.forgetIfUnreached(err)
		return nil, err
	}
	for _, entity := range entities {
		if command, ok := entity.(*Command); ok {
			c.lastCommand.advance(command.SequenceNumber)
			if err := c.finish(ctx, command, onWait); err != nil {
				return nil, err
			}
		}
	}
	return entities, nil
}

func (c *Client) finish(ctx context.Context, command *Command, onWait func(CommandStatus)) error {
	if command.Status.unfinished() {
		if err := c.poll(ctx, command, onWait); err != nil {
			return fmt.Errorf("ksqlDB accepted command %s and may still carry it out, but waiting for it failed: %w", command.ID, err)
		}
	}
	if command.Status.Status == "ERROR" {
		return &Error{Status: http.StatusOK, Message: command.Status.Message, Statement: command.StatementText}
	}
	return nil
}

func (c *Client) poll(ctx context.Context, command *Command, onWait func(CommandStatus)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.waitLimit, fmt.Errorf("%w: not done within %s", ErrTimeout, c.waitLimit))
	defer cancel()
	path := "/status/" + strings.ReplaceAll(url.PathEscape(command.ID), "%2F", "/")
	for shown := ""; command.Status.unfinished(); {
		if onWait != nil && shown != command.Status.Status {
			shown = command.Status.Status
			onWait(command.Status)
		}
		if err := sleep(ctx, pollInterval); err != nil {
			return err
		}
		// Behind a load balancer, the node that is asked may not know the command yet.
		err := c.call(ctx, path, nil, &command.Status)
		if refusal, ok := errors.AsType[*Error](err); err != nil && (!ok || refusal.Code != CodeNotFound) {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

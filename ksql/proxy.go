package ksql

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql/syntax"
)

const (
	// insertPatience is the wait for an insert to be accepted, which ksqlDB does at once.
	// A proxy that collects a request before passing it on would wait for ever.
	insertPatience = 5 * time.Second
	// headerPatience is the wait for a query's header before looking for the reason, and between looks.
	headerPatience = 3 * time.Second
)

// What a proxy in front of the server can do to a stream.
var (
	// ErrNoInsertStream means that the server answers, but that [Client.Insert] does not get through.
	// No row was sent, and INSERT statements still work. It wraps [errors.ErrUnsupported].
	ErrNoInsertStream = fmt.Errorf("%w: ksqlDB streams inserts only over HTTP/2, and a proxy in front of it seems not to pass that on", errors.ErrUnsupported)
	// ErrReplyHeld means that a push query or a PRINT has got no reply from a server that answers other requests.
	ErrReplyHeld = errors.New("a proxy in front of ksqlDB seems to buffer its replies")

	errInsertUnanswered = fmt.Errorf("no reply came within %s", insertPatience)
)

// deniedStatuses are a proxy's verdict on the user, which another way in must not get round.
var deniedStatuses = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusTooManyRequests}

// whyNoInsert tells an insert that only HTTP/2 is to blame for from one that fails over any protocol.
func (c *Client) whyNoInsert(ctx context.Context, err error) error {
	refusal, refused := errors.AsType[*Error](err)
	switch {
	case refused && refusal.Code == CodeHTTP2Only:
	case refused && (refusal.Code != 0 || slices.Contains(deniedStatuses, refusal.Status)):
		return err
	case refused, errors.Is(err, ErrUnreachable), errors.Is(err, errInsertUnanswered):
		if _, infoErr := c.Info(ctx); infoErr != nil {
			return infoErr
		}
	default:
		return err
	}
	if !refused { // The server has just been reached, so this must not be an ErrUnreachable.
		err = errors.New(strings.TrimPrefix(err.Error(), ErrUnreachable.Error()+" "))
	}
	return fmt.Errorf("%w (%w)", ErrNoInsertStream, err)
}

type heldKey struct{}

// OnReplyHeld returns a context under which a push query or a PRINT that has had no reply for
// three seconds asks SHOW QUERIES why. If that gives cause for an [ErrReplyHeld], it calls handle.
//
// The query goes on waiting, because a server that is slow to start it can look
// the same. If it then times out or is cancelled, its error wraps that one too.
func OnReplyHeld(ctx context.Context, handle func(error)) context.Context {
	return context.WithValue(ctx, heldKey{}, handle)
}

// watchForHeldReply returns the handler in ctx, and a channel for its one error. It ends with ctx.
func (c *Client) watchForHeldReply(ctx context.Context, kind syntax.Kind, text string) (func(error), <-chan error) {
	handle, wanted := ctx.Value(heldKey{}).(func(error))
	if !wanted || kind != syntax.Push && kind != syntax.Print { // A proxy lets go of a reply that ends.
		return nil, nil
	}
	held := make(chan error, 1)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(headerPatience):
			}
			if err := c.findHeldReply(ctx, kind, text); err != nil {
				held <- err
				return
			}
		}
	}()
	return handle, held
}

func (c *Client) findHeldReply(ctx context.Context, kind syntax.Kind, text string) error {
	const advice = "In nginx, set proxy_buffering off and proxy_http_version 1.1"
	list, err := Ask[*QueryList](ctx, c.NewSession(), "SHOW QUERIES;")
	switch {
	case err != nil:
		return nil //nolint:nilerr // A server in trouble is reason enough for the wait.
	case kind == syntax.Print: // It is never listed.
		return fmt.Errorf("%w: the server answers other requests, but nothing has come of this PRINT. %s", ErrReplyHeld, advice)
	case slices.ContainsFunc(list.Queries, func(q RunningQuery) bool { return strings.TrimSpace(q.QueryString) == strings.TrimSpace(text) }):
		return fmt.Errorf("%w: the server lists this query as running, but nothing of it has arrived. %s", ErrReplyHeld, advice)
	default:
		return nil
	}
}

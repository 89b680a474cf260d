package ksql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
)

const (
	readBufferSize = 64 << 10
	// abandonLimit is how long a query that nobody wants any more is awaited, so as to end it.
	abandonLimit = 10 * time.Minute
)

// errStopped is why a stream ends when its reader closes it. It never reaches a caller.
var errStopped = errors.New("stopped")

// A stream is the reply to a query or a PRINT, from the request to the hang-up.
type stream struct {
	client *Client
	caller context.Context
	// kind and text are the statement's.
	kind syntax.Kind
	text string
	// ctx is the request's. It outlives the caller's until the reply has begun.
	ctx     context.Context
	cancel  context.CancelCauseFunc
	unwatch func() bool
	body    io.ReadCloser
	// closeID is the id by which the server can be told to end the query, if it has one.
	closeID   string
	hangingUp sync.Once

	// unread holds what has arrived and is not yet consumed. It is a part of buffer.
	unread, buffer []byte
	// quietLimit bounds each wait for more bytes, unless it is zero.
	quietLimit time.Duration
}

// open sends the request, and returns once begin has read the start of the reply.
//
// ksqlDB leaks a query whose client hangs up before the header. So if the caller
// gives up first, open returns at once, but the request stays until the header comes.
func (s *stream) open(ctx context.Context, path string, body any, begin func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.caller = ctx
	s.ctx, s.cancel = s.client.whileOpen(context.WithoutCancel(ctx))
	waiting, stopWaiting := context.WithTimeoutCause(ctx, s.client.timeout, s.timedOut())
	defer stopWaiting()

	begun := make(chan error)
	started := s.client.cleanups.start(func() {
		err := s.request(path, body, begin)
		select {
		case begun <- err:
		case <-waiting.Done():
			s.disconnect(errStopped)
			s.closeOnServer()
		}
	})
	if !started {
		s.cancel(errClosed)
		return errClosed
	}
	if err := s.await(waiting, begun); err != nil {
		return err
	}
	s.unwatch = context.AfterFunc(ctx, func() { s.hangUp(context.Cause(ctx)) })
	return nil
}

// await waits for the reply to begin, and meanwhile looks out for a proxy that holds it back.
func (s *stream) await(waiting context.Context, begun <-chan error) error {
	var held error
	for handle, suspicions := s.client.watchForHeldReply(waiting, s.kind, s.text); ; {
		select {
		case err := <-begun:
			if err != nil {
				s.hangUp(err)
			}
			return err
		case held = <-suspicions:
			handle(held)
		case <-waiting.Done():
			if held == nil {
				return context.Cause(waiting)
			}
			s.cancel(errStopped) // Its header will never come, and the query would run on.
			return fmt.Errorf("%w; %w", context.Cause(waiting), held)
		}
	}
}

func (s *stream) timedOut() error {
	if s.kind == syntax.Push || s.kind == syntax.Print {
		return fmt.Errorf("%w (is the server slow, or does a proxy buffer its replies?)", s.client.timedOut())
	}
	return s.client.timedOut()
}

func (s *stream) request(path string, body any, begin func() error) error {
	lastChance := time.AfterFunc(s.client.timeout+abandonLimit, func() { s.cancel(errStopped) })
	defer lastChance.Stop()
	response, err := s.client.send(s.ctx, path, body) //nolint:bodyclose // disconnect closes it.
	if err != nil {
		return err
	}
	s.body = response.Body
	return begin()
}

// close ends the stream for its reader. It is safe to call at any time after open.
func (s *stream) close() {
	s.unwatch()
	s.hangUp(errStopped)
}

// closeFinished ends a stream that the server has finished. Reading to the end
// of the body first lets the connection be used again.
func (s *stream) closeFinished() {
	s.quietLimit = time.Second
	for i := 0; i < 3 && s.fill() == nil; i++ {
		s.unread = s.unread[:0]
	}
	s.hangingUp.Do(func() { s.disconnect(errStopped) })
}

func (s *stream) hangUp(cause error) {
	s.hangingUp.Do(func() {
		s.disconnect(cause)
		s.client.cleanups.start(s.closeOnServer)
	})
}

func (s *stream) disconnect(cause error) {
	s.cancel(cause)
	if s.body != nil {
		s.body.Close()
	}
}

// closeOnServer backs up the hang-up, which a proxy may not pass on. It
// usually fails, because the query has just ended.
func (s *stream) closeOnServer() {
	if s.closeID != "" {
		_ = s.client.call(context.Background(), "/close-query", wire.CloseRequest{QueryID: s.closeID}, nil)
	}
}

// interrupted returns the reason if the stream was ended from our side.
func (s *stream) interrupted() error {
	return cmp.Or(s.client.whyEnded(s.ctx), context.Cause(s.caller))
}

// fill waits for more bytes. It may move those that are unread.
func (s *stream) fill() error {
	if len(s.unread) > maxMessageSize {
		return errTooLarge
	}
	s.makeRoom()
	if s.quietLimit > 0 {
		timer := time.AfterFunc(s.quietLimit, func() {
			s.cancel(fmt.Errorf("%w: no row within %s", ErrTimeout, s.quietLimit))
		})
		defer timer.Stop()
	}
	n, err := s.body.Read(s.unread[len(s.unread):cap(s.unread)])
	s.unread = s.unread[:len(s.unread)+n]
	if n > 0 {
		return nil // An error comes again on the next read.
	}
	return err
}

func (s *stream) makeRoom() {
	full := len(s.unread) == cap(s.unread)
	switch {
	case full && (len(s.buffer) < readBufferSize || len(s.unread) == len(s.buffer)):
		// Starting small keeps a key look-up cheap.
		s.buffer = make([]byte, max(1024, 2*len(s.buffer)))
	case cap(s.unread) == len(s.buffer):
		return // Already at the front.
	}
	s.unread = s.buffer[:copy(s.buffer, s.unread)]
}

// lost explains why a result stopped short, given the error from fill.
func (s *stream) lost(err error) error {
	switch cause := s.client.whyEnded(s.ctx); {
	case cause != nil:
		return cause
	case errors.Is(err, errTooLarge):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: the connection closed, so the result is incomplete", ErrQueryLost)
	default:
		return fmt.Errorf("%w: the connection broke, so the result is incomplete: %w", ErrQueryLost, err)
	}
}

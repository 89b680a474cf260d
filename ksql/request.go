package ksql

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"ksqlworkbench/ksql/internal/wire"
)

// maxMessageSize bounds a reply to a statement, a row and a printed record.
const maxMessageSize = 64 << 20

var errTooLarge = fmt.Errorf("ksqlDB sent a message of more than %d MiB", maxMessageSize>>20)

// call makes one exchange within the client's time limit. It is a GET if body is nil.
func (c *Client) call(ctx context.Context, path string, body, reply any) error {
	ctx, cancel := c.whileOpen(ctx)
	defer cancel(nil)
	ctx, stop := context.WithTimeoutCause(ctx, c.timeout, c.timedOut())
	defer stop()

	response, err := c.send(ctx, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxMessageSize+1))
	switch {
	case err != nil:
		return unanswered{c.connectionError(ctx, err)}
	case len(data) > maxMessageSize:
		return errTooLarge
	case reply == nil:
		return nil
	}
	if err := json.Unmarshal(data, reply); err != nil {
		return c.notKSQL(err)
	}
	return nil
}

// whileOpen derives a context that also ends when the client is closed.
func (c *Client) whileOpen(parent context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	if c.life.Err() != nil {
		cancel(errClosed)
	}
	stop := context.AfterFunc(c.life, func() { cancel(errClosed) })
	return ctx, func(cause error) {
		stop()
		cancel(cause)
	}
}

// whyEnded is the cause of a context from whileOpen, which learns of Close a moment late.
func (c *Client) whyEnded(ctx context.Context) error {
	return cmp.Or(context.Cause(ctx), context.Cause(c.life))
}

// send returns a reply whose status is 200, with its body still to be read.
func (c *Client) send(ctx context.Context, path string, body any) (*http.Response, error) {
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		method, content = http.MethodPost, bytes.NewReader(data)
	}
	request, err := c.newRequest(ctx, method, path, content, wire.MediaV1)
	if err != nil {
		return nil, err
	}
	return c.do(c.http1, request)
}

// newRequest takes a path that is already escaped.
func (c *Client) newRequest(ctx context.Context, method, path string, body io.Reader, media string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", media)
	request.Header.Set(wire.NoticesHeader, "true")
	if body != nil {
		request.Header.Set("Content-Type", media)
	}
	if c.authorization != "" {
		request.Header.Set("Authorization", c.authorization)
	}
	return request, nil
}

func (c *Client) do(client *http.Client, request *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	ctx := httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	response, err := client.Do(request.WithContext(ctx))
	switch {
	case err != nil && connected.Load() && !isCertificateAlert(err):
		return nil, unanswered{c.connectionError(ctx, err)}
	case err != nil:
		return nil, c.connectionError(ctx, err)
	case response.StatusCode != http.StatusOK:
		defer response.Body.Close()
		return nil, readRefusal(response)
	}
	return response, nil
}

// isCertificateAlert reports whether the server refused the client's certificate, and so read
// no request. Under TLS 1.3 that comes to light only after the handshake seems to have passed.
func isCertificateAlert(err error) bool {
	alert, ok := errors.AsType[*net.OpError](err)
	return ok && alert.Op == "remote error" && strings.Contains(alert.Err.Error(), "certificate")
}

// unanswered marks the failure of a request that may have reached the server.
type unanswered struct{ error }

func (u unanswered) Unwrap() error { return u.error }

func (c *Client) connectionError(ctx context.Context, err error) error {
	if cause := c.whyEnded(ctx); cause != nil {
		return cause
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	switch {
	case errors.Is(err, io.EOF) && strings.HasPrefix(c.url, "http:"):
		err = fmt.Errorf("it closed the connection without a reply, as a TLS port does to an http URL (%w)", err)
	case errors.Is(err, io.EOF):
		err = fmt.Errorf("it closed the connection without a reply (%w)", err)
	case isCertificateAlert(err):
		err = fmt.Errorf("it wants a client certificate from an authority that it trusts (%w)", err)
	}
	return fmt.Errorf("%w at %s: %w", ErrUnreachable, c.url, err)
}

func (c *Client) timedOut() error {
	return fmt.Errorf("%w: no reply from %s within %s", ErrTimeout, c.url, c.timeout)
}

func (c *Client) notKSQL(err error) error {
	return fmt.Errorf("the server at %s does not answer as ksqlDB does: %w", c.url, err)
}

package ksql

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/ksql/internal/wire"
)

const (
	defaultTimeout   = time.Minute
	defaultWaitLimit = 5 * time.Minute
	// closeGrace is how long Close lets cancelled queries be ended on the server.
	closeGrace = 5 * time.Second
)

// A Client talks to one ksqlDB server. It is safe for concurrent use.
type Client struct {
	url           string
	authorization string
	tls           *tls.Config
	timeout       time.Duration
	waitLimit     time.Duration
	interceptors  []Interceptor

	// ksqlDB takes inserts only over HTTP/2, and sends whole PRINT output only over HTTP/1.1.
	http1, http2 *http.Client
	// inProcess is the server behind a client made by NewInProcess.
	inProcess *inProcessServer

	// lastCommand is shared by the client's sessions, so each sees what the others created.
	lastCommand sequenceNumber
	schemas     wire.SchemaMemo

	// life ends with Close, and every request with it.
	life context.Context
	end  context.CancelCauseFunc
	// cleanups are the goroutines that end cancelled queries on the server.
	cleanups group
	closing  sync.Once
}

// New returns a client for the server at serverURL, such as "http://localhost:8088".
// The URL may have a path, and a user name and password for basic authentication.
// New sends nothing: call [Client.Info] to check the address and the credentials.
func New(serverURL string, options ...Option) (*Client, error) {
	u, err := url.Parse(serverURL)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		// The text is not repeated, as it may hold a password.
		return nil, errors.New("the ksqlDB URL must look like http://HOST:8088 or https://HOST")
	}
	if u.User != nil {
		password, _ := u.User.Password()
		options = append([]Option{WithBasicAuth(u.User.Username(), password)}, options...)
	}
	return newClient(u.Scheme+"://"+u.Host+strings.TrimRight(u.EscapedPath(), "/"), options), nil
}

func newClient(baseURL string, options []Option) *Client {
	c := &Client{url: baseURL, timeout: defaultTimeout, waitLimit: defaultWaitLimit, http1: &http.Client{}}
	for _, option := range options {
		option(c)
	}
	c.http1, c.http2 = splitByProtocol(c.http1, c.tls)
	c.life, c.end = context.WithCancelCause(context.Background())
	return c
}

// URL returns the server's address, without credentials.
func (c *Client) URL() string { return c.url }

// Close ends the client's calls and queries and closes its connections. It
// waits up to five seconds for the server to learn of queries that were cancelled.
func (c *Client) Close() {
	c.closing.Do(func() {
		if c.inProcess != nil {
			c.end(errClosed)
			c.inProcess.close()
		}
		grace := time.AfterFunc(closeGrace, func() { c.end(errClosed) })
		defer grace.Stop()
		c.cleanups.closeAndWait()
		c.end(errClosed)
		c.http1.CloseIdleConnections()
		c.http2.CloseIdleConnections()
	})
}

// Execute is [Session.Execute] in a new session.
func (c *Client) Execute(ctx context.Context, sql string) (Entities, error) {
	return c.NewSession().Execute(ctx, sql)
}

// Query is [Session.Query] in a new session.
func (c *Client) Query(ctx context.Context, sql string) (*Rows, error) {
	return c.NewSession().Query(ctx, sql)
}

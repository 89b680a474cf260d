package ksql

import (
	"encoding/base64"
	"net/http"
	"time"
)

// An Option configures a [Client].
type Option func(*Client)

// WithHTTPClient sends requests through a copy of client, for TLS settings or a
// proxy. The default is like [http.DefaultClient].
//
// The client's Timeout is ignored, since it would cut off push queries, and
// redirects are not followed. An [*http.Transport] is cloned and set to the HTTP
// version that each endpoint needs. Any other transport must itself use HTTP/2
// for inserts and HTTP/1.1 for PRINT.
func WithHTTPClient(client *http.Client) Option {
	return func(c *Client) { c.http1 = client }
}

// WithBasicAuth sends a user name and password with each request. The default is no credentials.
func WithBasicAuth(user, password string) Option {
	return func(c *Client) {
		c.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
	}
}

// WithBearerToken sends a token with each request. The default is no credentials.
func WithBearerToken(token string) Option {
	return func(c *Client) { c.authorization = "Bearer " + token }
}

// WithTimeout limits the wait for the server's reply to a statement, for a
// query's header and for an insert's acknowledgement. The default is one minute.
func WithTimeout(limit time.Duration) Option {
	return func(c *Client) { c.timeout = limit }
}

// WithWaitLimit limits the wait for work that the server has accepted: a queued
// command, or a pull query's next row. The default is five minutes.
func WithWaitLimit(limit time.Duration) Option {
	return func(c *Client) { c.waitLimit = limit }
}

func splitByProtocol(base *http.Client) (http1, http2 *http.Client) {
	var one, two http.Protocols
	one.SetHTTP1(true)
	two.SetHTTP2(true)
	two.SetUnencryptedHTTP2(true)
	return withProtocols(base, one), withProtocols(base, two)
}

func withProtocols(base *http.Client, protocols http.Protocols) *http.Client {
	transport := base.Transport
	if transport == nil {
		// Concurrent look-ups would otherwise open a connection each.
		transport = &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 64, IdleConnTimeout: 30 * time.Second}
	}
	if standard, ok := transport.(*http.Transport); ok {
		clone := standard.Clone()
		clone.Protocols, clone.TLSNextProto = &protocols, nil
		if clone.TLSClientConfig != nil {
			clone.TLSClientConfig.NextProtos = nil
		}
		transport = clone
	}
	return &http.Client{
		Transport:     transport,
		Jar:           base.Jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

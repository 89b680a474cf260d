package ksql

import (
	"crypto/tls"
	"encoding/base64"
	"net/http"
	"time"
)

// An Option configures a [Client].
type Option func(*Client)

// WithHTTPClient sends requests through a copy of client, for a proxy or a dialler
// of your own. The default takes its proxy from the environment.
//
// The client's Timeout is ignored, since it would cut off push queries, and
// redirects are not followed. An [*http.Transport] is cloned and set to the HTTP
// version that each endpoint needs. Any other transport must itself use HTTP/2
// for inserts and HTTP/1.1 for PRINT.
func WithHTTPClient(client *http.Client) Option {
	return func(c *Client) { c.http1 = client }
}

// WithTLS sets how an https server is checked and, for one that asks, which certificate
// it is shown. The default trusts the system's authorities, and shows none.
//
// It has no effect if [WithHTTPClient] gives a transport other than an [*http.Transport].
func WithTLS(config *tls.Config) Option {
	return func(c *Client) { c.tls = config }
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
// command, a pull query's next row, or the state for [Watch]. The default is five minutes.
func WithWaitLimit(limit time.Duration) Option {
	return func(c *Client) { c.waitLimit = limit }
}

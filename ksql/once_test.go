package ksql_test

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http2"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

const (
	write   = "INSERT INTO s (k) VALUES ('a');"
	inDoubt = "check whether it took effect"
)

// net/http sends some requests again when a connection that it has used before breaks.
func TestAWriteIsNotSentAgainOverHTTP1(t *testing.T) {
	for name, c := range map[string]struct {
		reply  recording.Reply
		phrase string
	}{
		"no reply":           {recording.Reply{End: recording.Reset}, inDoubt},
		"half a reply":       {ok("[{").CutOff(1, recording.Reset), inDoubt},
		"a proxy's 502":      {recording.Reply{Status: http.StatusBadGateway}, inDoubt},
		"a proxy's 503":      {recording.Reply{Status: http.StatusServiceUnavailable}, inDoubt},
		"a proxy's 504":      {recording.Reply{Status: http.StatusGatewayTimeout}, inDoubt},
		"a server starting":  {refused(ksql.CodeStarting, "not ready"), "not ready"},
		"a rate limit":       {refused(ksql.CodeRateLimited, "slow down"), "slow down"},
		"a redirect, as 307": {recording.Reply{Status: http.StatusTemporaryRedirect, Headers: map[string]string{"location": "/ksql"}}, "redirects"},
	} {
		t.Run(name, func(t *testing.T) {
			var connections atomic.Int32
			writes := &fakeServer{answer: always(c.reply)}
			server := httptest.NewUnstartedServer(withInfo(t, writes))
			server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					connections.Add(1)
				}
			}
			server.Start()
			t.Cleanup(server.Close)
			client := dial(t, server.URL, ksql.WithHTTPClient(&http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}}))
			_, err := client.Info(t.Context())
			check(t, err)
			_, err = client.Execute(t.Context(), write)
			wantError(t, err, nil, c.phrase)
			equal(t, "statements", writes.statements(), []string{write})
			equal(t, "connections", connections.Load(), 1)
		})
	}
}

// Over HTTP/2, net/http sends a request again after each of these, if it can.
func TestAWriteIsNotSentAgainOverHTTP2(t *testing.T) {
	for name, rebuff := range map[string]func(f *http2.Framer, stream uint32) error{
		"GOAWAY": func(f *http2.Framer, _ uint32) error { return f.WriteGoAway(0, http2.ErrCodeNo, nil) },
		"a refused stream": func(f *http2.Framer, stream uint32) error {
			return f.WriteRSTStream(stream, http2.ErrCodeRefusedStream)
		},
		"a protocol error": func(f *http2.Framer, stream uint32) error { return f.WriteRSTStream(stream, http2.ErrCodeProtocol) },
	} {
		t.Run(name, func(t *testing.T) {
			server, bodies := serveRebuffing(t, rebuff)
			_, err := dial(t, server.URL, ksql.WithHTTPClient(server.Client())).Insert(t.Context(), "S", insertColumns)
			wantError(t, err, ksql.ErrNoInsertStream, "")
			equal(t, "inserts", bodies.Swap(0), 1)

			// A transport that the client cannot set to HTTP/1.1 takes statements over HTTP/2 as well.
			wrapped := struct{ http.RoundTripper }{server.Client().Transport}
			_, err = dial(t, server.URL, ksql.WithHTTPClient(&http.Client{Transport: wrapped})).Execute(t.Context(), write)
			wantError(t, err, ksql.ErrUnreachable, inDoubt)
			equal(t, "statements", bodies.Load(), 1)
		})
	}
}

// serveRebuffing counts the bodies that come over HTTP/2, and meets each with rebuff. Over HTTP/1.1 it is well.
func serveRebuffing(t *testing.T, rebuff func(*http2.Framer, uint32) error) (*httptest.Server, *atomic.Int32) {
	var bodies atomic.Int32
	server := httptest.NewUnstartedServer(withInfo(t, ok()))
	server.EnableHTTP2, server.TLS = true, &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		framer := http2.NewFramer(conn, conn)
		_, err := io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		if err == nil {
			err = framer.WriteSettings()
		}
		for err == nil {
			var frame http2.Frame
			if frame, err = framer.ReadFrame(); err == nil && frame.Header().Type == http2.FrameData && frame.Header().Length > 0 {
				bodies.Add(1)
				err = rebuff(framer, frame.Header().StreamID)
			}
		}
	}}
	server.StartTLS()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server, &bodies
}

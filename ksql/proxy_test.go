package ksql_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
)

var quiet = log.New(io.Discard, "", 0)

// withInfo answers /info as ksqlDB does, and gives all else to other.
func withInfo(t *testing.T, other http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/info", recorded(t, "server/info", 0).Reply)
	mux.Handle("/", other)
	return mux
}

func wantNoInsertStream(t *testing.T, client *ksql.Client, detail string) {
	t.Helper()
	_, err := client.Insert(t.Context(), "S", insertColumns)
	wantError(t, err, ksql.ErrNoInsertStream, detail)
	equal(t, "unsupported", errors.Is(err, errors.ErrUnsupported), true)
	equal(t, "unreachable", errors.Is(err, ksql.ErrUnreachable), false)
}

func TestAProxyWithoutHTTP2IsNamedBeforeAnyRowIsSent(t *testing.T) {
	server := httptest.NewServer(withInfo(t, &acker{}))
	t.Cleanup(server.Close)
	upstream, err := url.Parse(server.URL)
	check(t, err)
	for name, start := range map[string]func(*httptest.Server){
		"HTTP/1.1 alone":          (*httptest.Server).Start,
		"HTTP/1.1 alone, on TLS":  (*httptest.Server).StartTLS,
		"HTTP/2 on its near side": func(s *httptest.Server) { s.EnableHTTP2 = true; s.StartTLS() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			forward := httputil.NewSingleHostReverseProxy(upstream)
			forward.Transport, forward.ErrorLog = &http.Transport{DisableKeepAlives: true}, quiet
			proxy := httptest.NewUnstartedServer(forward)
			proxy.Config.ErrorLog = quiet
			start(proxy)
			t.Cleanup(proxy.Close)
			wantNoInsertStream(t, dial(t, proxy.URL, ksql.WithHTTPClient(proxy.Client())), "only over HTTP/2")
		})
	}
}

func TestAProxyThatCollectsTheRequestIsNamedWithinSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		wantNoInsertStream(t, connect(t, withInfo(t, recording.Reply{End: recording.Cut})), "no reply came within 5s")
		equal(t, "waited", time.Since(start), 5*time.Second)
	})
}

func TestOtherFailuresOfAnInsertAreNotBlamedOnHTTP2(t *testing.T) {
	for want, handler := range map[string]http.Handler{
		"no such stream":     withInfo(t, refused(ksql.CodeBadStatement, "no such stream")),
		"HTTP 403 Forbidden": withInfo(t, recording.Reply{Status: http.StatusForbidden}),
		"HTTP 502":           recording.Reply{Status: http.StatusBadGateway},
		"cannot reach":       recording.Reply{End: recording.Reset},
	} {
		_, err := connect(t, handler).Insert(t.Context(), "S", insertColumns)
		wantError(t, err, nil, want)
		equal(t, want+" is unsupported", errors.Is(err, errors.ErrUnsupported), false)
	}
}

// behindABuffer is a server that lists the running queries, and sends a header after a delay.
func behindABuffer(t *testing.T, running string, q *slowQuery) (*ksql.Client, *fakeServer) {
	return fake(t, func(r request) http.Handler {
		if r.Path == "/ksql" {
			return ok(`[{"@type":"queries","queries":[{"id":"transient_S_1","queryString":"` + running + `"}]}]`)
		}
		return q
	})
}

func TestAProxyThatBuffersIsNamedWithinSeconds(t *testing.T) {
	for _, sql := range []string{pushQuery, "PRINT s;"} {
		synctest.Test(t, func(t *testing.T) {
			q := &slowQuery{delay: time.Hour}
			client, _ := behindABuffer(t, pushQuery, q)
			start, told := time.Now(), []time.Duration(nil)
			_, err := client.NewSession().Run(ksql.OnReplyHeld(t.Context(), func(err error) {
				wantError(t, err, ksql.ErrReplyHeld, "proxy_buffering off")
				told = append(told, time.Since(start))
			}), sql)
			equal(t, "told after", told, []time.Duration{3 * time.Second})
			wantError(t, err, ksql.ErrTimeout, "within 1m0s")
			wantError(t, err, ksql.ErrReplyHeld, "")
			synctest.Wait()
			equal(t, "hung up without waiting for a header", q.leaked.Load(), true)
		})
	}
}

func TestASlowStartIsWaitedOutWhateverItLooksLike(t *testing.T) {
	for running, wantTold := range map[string]bool{"SELECT 1 FROM other EMIT CHANGES;": false, pushQuery: true} {
		synctest.Test(t, func(t *testing.T) {
			q, told := &slowQuery{delay: 17 * time.Second}, false
			client, server := behindABuffer(t, running, q)
			ctx, cancel := context.WithCancel(ksql.OnReplyHeld(t.Context(), func(error) { told = true }))
			rows, err := client.Query(ctx, pushQuery)
			check(t, err)
			equal(t, "next", rows.Next(), true)
			equal(t, "told of a proxy", told, wantTold)
			cancel()
			wantEnded(t, q, server)
		})
	}
}

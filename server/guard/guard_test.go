package guard

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const (
	token  = "s3cret; é"
	bearer = "Authorization: Bearer " + token
)

var config = Config{Token: token, BasePath: "/tools/ksql/", Hosts: []string{"Bench.test", "fixed.test:8443"}}

// serve passes a request such as "GET /path" through a guard, to a handler that answers with the nonce.
func serve(t *testing.T, config Config, request string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	method, target, _ := strings.Cut(request, " ")
	local := &net.TCPAddr{IP: net.ParseIP("192.0.2.7"), Port: 7088}
	r := httptest.NewRequestWithContext(context.WithValue(t.Context(), http.LocalAddrContextKey, local), method, target, nil)
	r.Host = "localhost:7088"
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Set(name, value); name == "Host" {
			r.Host = value
		}
	}
	w := httptest.NewRecorder()
	New(config).Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, Nonce(r.Context()))
	})).ServeHTTP(w, r)
	return w
}

func basic(password string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:"+password))
}

func TestWhoGetsIn(t *testing.T) {
	const get, post = "GET /tools/ksql/", "POST /tools/ksql/ksql"
	tests := []struct {
		want    int
		request string
		headers []string
	}{
		{401, get, nil},
		{200, get, []string{bearer}},
		{200, post, []string{basic(token)}},
		{200, post, []string{basic(token+" ") + " "}},
		{401, post, []string{basic(" ")}},
		{401, get, []string{bearer + "x"}},
		{401, get, []string{basic("")}},
		{401, get + "?token=wrong", nil},
		{401, post + "?token=s3cret%3B+%C3%A9", nil},

		{200, "GET /tools/ksql/healthz", []string{"Host: probe.test"}},
		{200, "HEAD /tools/ksql/static/app.js", nil},
		{401, "POST /tools/ksql/static/app.js", nil},
		{401, "GET /static/app.js", nil},
		{401, "GET /tools/ksql/healthz/x", nil},
		{401, "GET /tools/ksql/static/../info", nil},
		{401, "GET /tools/ksql/static/%2e%2e/info", nil},
		{401, "GET /tools/ksql/static%2Fx", nil},

		{200, get, []string{bearer, "Host: 127.0.0.1:9000"}},
		{200, get, []string{bearer, "Host: [::1]:7088"}},
		{200, get, []string{bearer, "Host: 192.0.2.7:7088"}},
		{200, get, []string{bearer, "Host: bench.TEST:81"}},
		{200, get, []string{bearer, "Host: fixed.test:8443"}},
		{403, get, []string{bearer, "Host: fixed.test"}},
		{403, get, []string{bearer, "Host: 192.0.2.8:7088"}},
		{403, get, []string{bearer, "Host: localhost.other.test"}},
		{403, get, []string{"Host: "}},

		{200, post, []string{bearer, "Origin: http://localhost:7088"}},
		{200, post, []string{bearer, "Host: bench.test:443", "Origin: https://bench.test", "X-Forwarded-Proto: https"}},
		{403, post, []string{bearer, "Origin: https://localhost:7088"}},
		{403, post, []string{bearer, "Origin: http://localhost:3000"}},
		{403, post, []string{bearer, "Origin: http://127.0.0.1:7088"}},
		{403, post, []string{bearer, "Origin: null"}},
		{403, get, []string{bearer, "Origin: http://other.test", "Upgrade: websocket"}},
		{200, get, []string{bearer, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate"}},
		{403, post, []string{bearer, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate"}},
		{403, get, []string{bearer, "Sec-Fetch-Site: same-site", "Sec-Fetch-Mode: no-cors"}},
	}
	for _, test := range tests {
		if got := serve(t, config, test.request, test.headers...); got.Code != test.want {
			t.Errorf("%s %q: got %d %s, want %d", test.request, test.headers, got.Code, got.Body, test.want)
		}
	}
}

func TestAnEmptyTokenLetsNobodyIn(t *testing.T) {
	if got := serve(t, Config{}, "GET /?token=", basic(""), "Cookie: workbench_7088="+digest("")); got.Code != 401 {
		t.Errorf("got %d, want 401", got.Code)
	}
}

func TestTheTokenInAURLBecomesACookieForThatPort(t *testing.T) {
	got := serve(t, config, "GET /tools/ksql/notebooks/a%20b.md?region=x&token=s3cret%3B+%C3%A9")
	if to := got.Header().Get("Location"); got.Code != 303 || to != "/tools/ksql/notebooks/a%20b.md?region=x" {
		t.Errorf("got %d to %s", got.Code, to)
	}
	cookie, err := http.ParseSetCookie(got.Header().Get("Set-Cookie"))
	if err != nil || cookie.Name != "workbench_7088" || !cookie.HttpOnly || cookie.Path != "/tools/ksql" || cookie.Secure {
		t.Fatalf("got the cookie %v (%v)", cookie, err)
	}
	sent := "Cookie: " + cookie.Name + "=" + cookie.Value
	for host, want := range map[string]int{"localhost:7088": 200, "localhost:7089": 401} {
		if got := serve(t, config, "GET /tools/ksql/", sent, "Host: "+host); got.Code != want {
			t.Errorf("%s: got %d, want %d", host, got.Code, want)
		}
	}
}

func TestLoggingInStaysOnThisHost(t *testing.T) {
	for target, want := range map[string]string{"//other.test/": "/other.test/", "/%5Cother.test": "/%5Cother.test"} {
		if got := serve(t, Config{Token: "t"}, "GET "+target+"?token=t").Header().Get("Location"); got != want {
			t.Errorf("%s leads to %s, want %s", target, got, want)
		}
	}
}

func TestRefusalsSuitWhoAsks(t *testing.T) {
	drawn := config
	drawn.Refuse = func(w http.ResponseWriter, _ *http.Request, status int, _ string) {
		fmt.Fprint(w, "page for ", status)
	}
	for want, got := range map[string]*httptest.ResponseRecorder{
		`"error_code":40100`: serve(t, drawn, "GET /"),
		"page for 401":       serve(t, drawn, "GET /", "Accept: text/html"),
		"--allow-host":       serve(t, config, "GET /", "Accept: text/html", "Host: other.test"),
	} {
		if !strings.Contains(got.Body.String(), want) || got.Header().Get("Content-Security-Policy") == "" {
			t.Errorf("got %q with %v, want %q and a policy", got.Body, got.Header(), want)
		}
	}
}

func TestEachPageHasItsOwnStyleNonce(t *testing.T) {
	first, second := serve(t, config, "GET /", bearer), serve(t, config, "GET /", bearer)
	policy := first.Header().Get("Content-Security-Policy")
	if !strings.Contains(policy, "style-src 'self' 'nonce-"+first.Body.String()+"'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the nonce is %s and the policy %s", first.Body, policy)
	}
	if first.Body.String() == second.Body.String() {
		t.Error("two pages share a nonce")
	}
}

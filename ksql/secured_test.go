package ksql_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/tlstest"
)

func wraps[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func hasStatus(status int) func(error) bool {
	return func(err error) bool {
		refusal, ok := errors.AsType[*ksql.Error](err)
		return ok && refusal.Status == status
	}
}

// serveSecured has a private authority, a path prefix, and a user who may do all and one who may do nothing.
func serveSecured(t *testing.T, authority *tlstest.Authority, clients tls.ClientAuthType) *httptest.Server {
	api := http.NewServeMux()
	api.Handle("/prefix/info", recorded(t, "server/info", 0).Reply)
	api.Handle("/prefix/ksql", ok("[]"))
	api.Handle("/prefix/query-stream", ok(header, rowA, completed))
	api.HandleFunc("/prefix/inserts-stream", func(w http.ResponseWriter, r *http.Request) { (&acker{limit: 1}).ServeHTTP(w, r) })
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case password != "s3cret" && r.Header.Get("Authorization") != "Bearer s3cret":
			refused(ksql.CodeUnauthorized, "Unauthorized").ServeHTTP(w, r)
		case user == "guest":
			refused(ksql.CodeForbidden, "Forbidden").ServeHTTP(w, r)
		default:
			api.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog, server.EnableHTTP2 = quiet, true
	server.TLS = &tls.Config{
		Certificates: []tls.Certificate{authority.Issue("127.0.0.1").Pair}, NextProtos: []string{"h2", "http/1.1"},
		ClientAuth: clients, ClientCAs: authority.Pool,
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

// everyCall gives the outcome of each kind of request.
func everyCall(t *testing.T, client *ksql.Client) map[string]error {
	errs := map[string]error{}
	_, errs["Info"] = client.Info(t.Context())
	_, errs["Execute"] = client.Execute(t.Context(), "DROP STREAM s;")
	rows, err := client.Query(t.Context(), pullQuery)
	if errs["Query"] = err; err == nil {
		equal(t, "rows", drain(rows), []string{`["a",1]`})
	}
	inserter, err := client.Insert(t.Context(), "S", insertColumns)
	if errs["Insert"] = err; err == nil {
		errs["Insert"] = errors.Join(inserter.Write(insertRow("a", 1)), inserter.Close())
	}
	return errs
}

func TestASecuredServer(t *testing.T) {
	authority := tlstest.NewAuthority()
	open, mutual := serveSecured(t, authority, tls.NoClientCert).URL, serveSecured(t, authority, tls.RequireAndVerifyClientCert).URL
	trusting, signedIn := ksql.WithTLS(&tls.Config{RootCAs: authority.Pool}), ksql.WithBasicAuth("ann", "s3cret")
	showing := func(c tlstest.Certificate) ksql.Option {
		return ksql.WithTLS(&tls.Config{RootCAs: authority.Pool, GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return &c.Pair, nil
		}})
	}
	plain := httptest.NewServer(ok())
	defer plain.Close()

	for name, c := range map[string]struct {
		url     string
		options []ksql.Option
		// With no cause, every call must work.
		cause  func(error) bool
		phrase string
	}{
		"basic":                {url: open + "/prefix", options: []ksql.Option{trusting, signedIn}},
		"bearer":               {url: open + "/prefix/", options: []ksql.Option{trusting, ksql.WithBearerToken("s3cret")}},
		"a client certificate": {url: mutual + "/prefix", options: []ksql.Option{showing(authority.Issue("ann")), signedIn}},

		"no authority":     {open + "/prefix", []ksql.Option{signedIn}, wraps[x509.UnknownAuthorityError], "unknown authority"},
		"another name":     {open + "/prefix", []ksql.Option{ksql.WithTLS(&tls.Config{RootCAs: authority.Pool, ServerName: "ksql.test"})}, wraps[x509.HostnameError], "ksql.test"},
		"no certificate":   {mutual + "/prefix", []ksql.Option{trusting, signedIn}, wraps[*net.OpError], "wants a client certificate"},
		"a stranger's":     {mutual + "/prefix", []ksql.Option{showing(tlstest.NewAuthority().Issue("ann")), signedIn}, wraps[*net.OpError], "wants a client certificate"},
		"a wrong password": {open + "/prefix", []ksql.Option{trusting, ksql.WithBasicAuth("ann", "not s3cret")}, hasStatus(401), "Unauthorized"},
		"a wrong role":     {open + "/prefix", []ksql.Option{trusting, ksql.WithBasicAuth("guest", "s3cret")}, hasStatus(403), "Forbidden"},
		"a wrong prefix":   {open + "/other", []ksql.Option{trusting, signedIn}, hasStatus(404), "HTTP 404"},
		"https to a plain port": {strings.Replace(plain.URL, "http", "https", 1), []ksql.Option{trusting, signedIn},
			func(err error) bool { return errors.Is(err, http.ErrSchemeMismatch) }, "HTTP response to HTTPS client"},
	} {
		t.Run(name, func(t *testing.T) {
			for call, err := range everyCall(t, dial(t, c.url, c.options...)) {
				switch {
				case c.cause == nil && err == nil:
				case c.cause == nil || !c.cause(err) || !strings.Contains(err.Error(), c.phrase):
					t.Errorf("%s: got %v", call, err)
				case strings.Contains(err.Error(), "s3cret"), strings.Contains(err.Error(), "the statement was sent"):
					t.Errorf("%s says too much: %v", call, err)
				}
			}
		})
	}
}

// That is how ksqlDB's TLS port meets plain HTTP.
func TestAPortThatHangsUpIsNamed(t *testing.T) {
	_, err := connect(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })).Info(t.Context())
	wantError(t, err, ksql.ErrUnreachable, "as a TLS port does")
	wantError(t, err, io.EOF, "")
}

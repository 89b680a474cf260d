package remote_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/serde/registry/remote"
	"ksqlworkbench/ksql/serde/registry/remote/remotetest"
)

func avro(fields string) registry.Schema {
	return registry.Schema{Type: registry.Avro, Text: `{"type":"record","name":"R","fields":[` + fields + `]}`}
}

var (
	first  = avro(`{"name":"a","type":"int"}`)
	second = avro(`{"name":"a","type":"int"},{"name":"b","type":"int","default":0}`)
	clash  = avro(`{"name":"c","type":"string"}`)
)

func register(t *testing.T, r registry.Registry, subject string, schema registry.Schema) registry.Version {
	t.Helper()
	v, err := r.Register(subject, schema)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func is(t *testing.T, err error, wanted ...error) {
	t.Helper()
	for _, want := range wanted {
		if !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestASubjectFromItsFirstVersionToItsDeletion(t *testing.T) {
	_, url := remotetest.Start(t)
	r := remotetest.Open(t, remote.Config{URL: url})
	const subject = "a/b c-value"
	is(t, errOf(r.Version(subject, registry.Latest)), registry.ErrNotFound)
	is(t, r.Check(subject, first), nil)
	versions := []registry.Version{register(t, r, subject, first), register(t, r, subject, second), register(t, r, subject, first)}
	if want := []registry.Version{{Number: 1, ID: 1, Schema: first}, {Number: 2, ID: 2, Schema: second}, {Number: 1, ID: 1, Schema: first}}; !reflect.DeepEqual(versions, want) {
		t.Errorf("got %+v", versions)
	}
	if latest, err := r.Version(subject, registry.Latest); err != nil || latest.Number != 2 {
		t.Errorf("the latest is %+v, %v", latest, err)
	}
	is(t, errOf(r.Version(subject, 3)), registry.ErrNotFound)
	is(t, r.Check(subject, clash), registry.ErrIncompatible)
	is(t, errOf(r.Register(subject, clash)), registry.ErrIncompatible)
	for _, err := range []error{r.Check("new", avro("{")), errOf(r.Register("new", avro("{")))} {
		if err == nil || errors.Is(err, registry.ErrUnavailable) {
			t.Errorf("a schema that is not valid gave %v", err)
		}
	}
	is(t, r.Delete(subject), nil)
	is(t, r.Delete(subject), registry.ErrNotFound)
	is(t, errOf(r.Version(subject, 1)), registry.ErrNotFound)
	is(t, errOf(remotetest.Open(t, remote.Config{URL: url}).Schema(2)), nil)
}

func TestASchemaAndItsImportsAreAskedForOnce(t *testing.T) {
	server, url := remotetest.Start(t)
	writer := remotetest.Open(t, remote.Config{URL: url})
	register(t, writer, "money.proto", registry.Schema{Type: registry.Protobuf, Text: `syntax = "proto3"; message Money { int64 cents = 1; }`})
	order := register(t, writer, "orders-value", registry.Schema{
		Type: registry.Protobuf, Text: `syntax = "proto3"; import "money.proto"; message Order { Money total = 1; }`,
		References: []registry.Reference{{Name: "money.proto", Subject: "money.proto", Version: 1}},
	})
	server.Requests()

	r := remotetest.Open(t, remote.Config{URL: url})
	for range 3 {
		schema, err := r.Schema(order.ID)
		is(t, err, nil)
		is(t, errOf(registry.Compile(r, schema)), nil)
		is(t, errOf(r.Schema(99)), registry.ErrNotFound)
		is(t, errOf(r.Schema(0)), registry.ErrNotFound)
	}
	want := []string{"GET /schemas/ids/2", "GET /subjects/money.proto/versions/1", "GET /schemas/ids/99"}
	if got := server.Requests(); !slices.Equal(got, want) {
		t.Errorf("asked %q", got)
	}
}

func TestReadOnlyUsesWhatIsThereAndChangesNothing(t *testing.T) {
	_, url := remotetest.Start(t)
	register(t, remotetest.Open(t, remote.Config{URL: url}), "s", first)
	r := remotetest.Open(t, remote.Config{URL: url, ReadOnly: true})
	register(t, r, "s", first)
	for _, err := range []error{errOf(r.Register("s", second)), r.Check("s", second), r.Delete("s")} {
		is(t, err, remote.ErrReadOnly)
	}
	if latest, err := r.Version("s", registry.Latest); err != nil || latest.Number != 1 {
		t.Errorf("the latest is %+v, %v", latest, err)
	}
}

func TestARegistryThatFailsIsLeftAloneAndThenAskedAgain(t *testing.T) {
	t.Parallel()
	server, url := remotetest.Start(t)
	register(t, remotetest.Open(t, remote.Config{URL: url}), "s", first)
	var failures atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failures.Add(1) == 1 {
			http.Error(w, "<html>", http.StatusBadGateway)
		} else {
			server.ServeHTTP(w, r)
		}
	}))
	defer proxy.Close()
	r := remotetest.Open(t, remote.Config{URL: proxy.URL})
	for id := 1; id < 100; id++ {
		is(t, errOf(r.Schema(id)), registry.ErrUnavailable)
	}
	if failures.Load() != 1 {
		t.Errorf("it was asked %d times", failures.Load())
	}
	for errOf(r.Schema(1)) != nil {
		time.Sleep(50 * time.Millisecond)
	}
}

func TestProbeTellsTheCausesApart(t *testing.T) {
	server, _ := remotetest.Start(t)
	secured := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password, _ := r.BasicAuth(); {
		case password != "s3cret":
			w.WriteHeader(http.StatusUnauthorized)
		case user != "reader":
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/portal/subjects":
			_, _ = io.WriteString(w, "<html>")
		default:
			http.StripPrefix("/schemas", server).ServeHTTP(w, r)
		}
	}))
	secured.Config.ErrorLog = log.New(io.Discard, "", 0)
	secured.StartTLS()
	defer secured.Close()
	trusting := &tls.Config{RootCAs: x509.NewCertPool()}
	trusting.RootCAs.AddCert(secured.Certificate())
	gone := httptest.NewServer(nil)
	gone.Close()

	url := secured.URL + "/schemas/"
	register(t, remotetest.Open(t, remote.Config{URL: url, TLS: trusting, User: "reader", Password: "s3cret"}), "s", first)
	says := func(text string) func(error) bool {
		return func(err error) bool { return strings.Contains(err.Error(), text) }
	}
	for name, test := range map[string]struct {
		config remote.Config
		cause  func(error) bool
	}{
		"nothing there":  {remote.Config{URL: strings.Replace(gone.URL, "//", "//reader:s3cret@", 1)}, func(err error) bool { return errors.As(err, new(*net.OpError)) }},
		"unknown CA":     {remote.Config{URL: url}, func(err error) bool { return errors.As(err, new(x509.UnknownAuthorityError)) }},
		"wrong password": {remote.Config{URL: url, TLS: trusting, User: "reader", Password: "guess"}, func(err error) bool { return errors.Is(err, remote.ErrSignIn) }},
		"no permission":  {remote.Config{URL: url, TLS: trusting, User: "guest", Password: "s3cret"}, func(err error) bool { return errors.Is(err, remote.ErrDenied) }},
		"wrong path":     {remote.Config{URL: url + "v2", TLS: trusting, User: "reader", Password: "s3cret"}, says("none at this path")},
		"a web page":     {remote.Config{URL: secured.URL + "/portal", TLS: trusting, User: "reader", Password: "s3cret"}, says("not a Schema Registry's")},
	} {
		t.Run(name, func(t *testing.T) {
			r := remotetest.Open(t, test.config)
			if _, err := r.Probe(t.Context()); err == nil || !test.cause(err) || strings.Contains(err.Error(), "s3cret") {
				t.Errorf("got %v", err)
			}
			is(t, errOf(r.Schema(1)), registry.ErrUnavailable)
		})
	}
	inURL := remotetest.Open(t, remote.Config{URL: strings.Replace(url, "//", "//reader:s3cret@", 1), TLS: trusting})
	if subjects, err := inURL.Probe(t.Context()); subjects != 1 || err != nil {
		t.Errorf("got %d subjects, %v", subjects, err)
	}
}

func TestAnAddressMustBeAURL(t *testing.T) {
	for _, address := range []string{"", "localhost:8081", "ftp://host", "http://", "http://u:s3cret@[x"} {
		if _, err := remote.Open(remote.Config{URL: address}); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

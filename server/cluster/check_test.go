package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"ksqlworkbench/ksql/tlstest"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

// secured plays both ksqlDB and a registry under /prefix. It lets in admin, and onlooker with no rights.
func secured(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	switch route, inside := strings.CutPrefix(r.URL.Path, "/prefix"); {
	case !inside:
		http.NotFound(w, r)
	case password != "s3cret" && r.Header.Get("Authorization") != "Bearer s3cret":
		http.Error(w, "refused "+password+" in "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	case route == "/info":
		fmt.Fprint(w, `{"KsqlServerInfo":{"version":"8.3.1","kafkaClusterId":"ours"}}`)
	case user == "onlooker":
		w.WriteHeader(http.StatusForbidden)
	case route == "/ksql":
		fmt.Fprint(w, `[{"@type":"kafka_topics","topics":[]}]`)
	default:
		fmt.Fprint(w, `["orders-value"]`)
	}
}

func serverTLS(host string, clients tls.ClientAuthType) *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{authority.Issue(host).Pair}, ClientAuth: clients, ClientCAs: authority.Pool}
}

// listen returns a server's host and port.
func listen(t *testing.T, config *tls.Config, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if server.TLS = config; config == nil {
		server.Start()
	} else {
		server.StartTLS()
	}
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func closedPort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func verdictOn(ctx context.Context, t *testing.T, part Part, values Values) (last Verdict) {
	t.Helper()
	settings, err := New("test", values)
	if err != nil {
		t.Fatal(err)
	}
	access, err := Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	defer access.Close()
	access.Check(ctx, func(verdict Verdict) {
		if verdict.Part == part {
			last = verdict
		}
	})
	return last
}

// A trial changes some of a part's right settings, by their names in the file. "address" is the part's own.
type trial struct {
	changes Values
	want    Problem
	title   string
}

func runTrials(t *testing.T, part Part, right, others Values, trials map[string]trial) {
	t.Helper()
	for name, trial := range trials {
		t.Run(string(part)+" "+name, func(t *testing.T) {
			t.Parallel()
			own, values := maps.Clone(right), maps.Clone(others)
			maps.Copy(own, trial.changes)
			for key, value := range own {
				values[strings.TrimSuffix(part.key(key), "-address")] = value
			}
			got := verdictOn(t.Context(), t, part, values)
			if got.Problem != trial.want || !strings.Contains(got.Title, cmp.Or(trial.title, "Connected")) {
				t.Errorf("got %+v", got)
			}
			if text := fmt.Sprint(got); strings.Contains(text, "hunter2") || strings.Contains(text, "Basic Y") {
				t.Errorf("a secret is in %s", text)
			}
		})
	}
}

func TestEachFaultOfAnHTTPServerReadsDifferently(t *testing.T) {
	at := func(config *tls.Config) string { return "https://" + listen(t, config, secured) + "/prefix" }
	usual, plain := at(serverTLS("127.0.0.1", tls.NoClientCert)), at(nil)
	mutual := at(serverTLS("127.0.0.1", tls.RequireAndVerifyClientCert))
	ours, foreign := authority.Issue("client"), tlstest.NewAuthority().Issue("client")
	right := Values{"address": usual, "ca": string(authority.PEM), "user": "admin", "password": "s3cret"}
	trials := map[string]trial{
		"right":               {},
		"closed port":         {Values{"address": "https://" + closedPort(t)}, WrongAddress, "Nothing listens"},
		"wrong prefix":        {Values{"address": usual[:len(usual)-len("prefix")]}, WrongAddress, "is not"},
		"no CA":               {Values{"ca": ""}, UnknownAuthority, "unknown CA"},
		"another name":        {Values{"address": at(serverTLS("other.example", tls.NoClientCert))}, BadCertificate, "another name"},
		"https to plain":      {Values{"address": plain}, WrongProtocol, "does not speak TLS"},
		"no sign-in":          {Values{"user": "", "password": ""}, SignIn, "needs a sign-in"},
		"wrong password":      {Values{"password": "hunter2"}, SignIn, "password is wrong"},
		"no rights":           {Values{"user": "onlooker"}, Permission, "permission"},
		"no certificate":      {Values{"address": mutual}, ClientCertificate, "needs a client"},
		"foreign certificate": {Values{"address": mutual, "cert": string(foreign.CertPEM), "key": string(foreign.KeyPEM)}, ClientCertificate, "refused"},
		"one file for both":   {changes: Values{"address": mutual, "cert": string(ours.KeyPEM) + string(ours.CertPEM)}},
	}
	runTrials(t, Registry, right, Values{"kafka": kafkatest.Start(t).Brokers[0]}, trials)
	trials = maps.Clone(trials)
	trials["token"] = trial{changes: Values{"user": "", "password": "", "token": "s3cret"}}
	trials["wrong token"] = trial{Values{"user": "", "password": "", "token": "hunter2"}, SignIn, "token was refused"}
	runTrials(t, KsqlDB, right, Values{}, trials)
}

func TestEachFaultOfKafkaReadsDifferently(t *testing.T) {
	broker := kafkatest.Start(t, kfake.TLS(serverTLS("127.0.0.1", tls.NoClientCert)), kfake.SeedTopics(1, "orders"), kfake.EnableSASL(), kfake.EnableACLs(),
		kfake.Superuser("SCRAM-SHA-512", "admin", "s3cret"), kfake.User("SCRAM-SHA-512", "onlooker", "s3cret")).Brokers[0]
	right := Values{"address": broker, "ca": string(authority.PEM), "sasl": "SCRAM-SHA-512", "user": "admin", "password": "s3cret"}
	runTrials(t, Kafka, right, Values{}, map[string]trial{
		"right":          {},
		"closed port":    {Values{"address": closedPort(t)}, WrongAddress, "Nothing listens"},
		"no CA":          {Values{"ca": "", "tls": "true"}, UnknownAuthority, "unknown CA"},
		"no TLS":         {Values{"ca": ""}, WrongProtocol, "closed the connection"},
		"wrong password": {Values{"password": "hunter2"}, SignIn, "password is wrong"},
		"no rights":      {Values{"user": "onlooker"}, Permission, "permission"},
	})
}

func TestBrokersOfAnotherClusterAreNoticed(t *testing.T) {
	server := "http://admin:s3cret@" + listen(t, nil, secured) + "/prefix"
	for id, want := range map[string]Problem{"ours": "", "theirs": OtherCluster} {
		values := Values{"ksqldb": server, "kafka": kafkatest.Start(t, kfake.ClusterID(id), kfake.SeedTopics(1, "orders")).Brokers[0]}
		if got := verdictOn(t.Context(), t, Kafka, values); got.Problem != want {
			t.Errorf("%s: got %+v", id, got)
		}
	}
}

func TestASilentServerIsAskedOnceAndThenNamed(t *testing.T) {
	var requests atomic.Int32
	silent := listen(t, nil, func(_ http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if got := verdictOn(ctx, t, KsqlDB, Values{"ksqldb": "http://" + silent}); got.Problem != Silent || requests.Load() > 1 {
		t.Errorf("got %+v after %d requests", got, requests.Load())
	}
}

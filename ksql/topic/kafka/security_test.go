package kafka_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"ksqlworkbench/ksql/tlstest"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

func allow(kind kmsg.ACLResourceType, name string, operation kmsg.ACLOperation) kfake.ACL {
	return kfake.ACL{Resource: kind, Name: name, Pattern: kmsg.ACLResourcePatternTypeLiteral, Operation: operation, Allow: true}
}

func as(user string) kafka.SASL {
	return kafka.SASL{Mechanism: "PLAIN", User: user, Password: "s3cret"}
}

func TestProbeTellsTheCausesApart(t *testing.T) {
	t.Parallel()
	authority := tlstest.NewAuthority()
	certificate, trusting := authority.Issue("127.0.0.1").Pair, &tls.Config{RootCAs: authority.Pool}
	brokers := kafkatest.Start(t,
		kfake.ClusterID("ours"), kfake.SeedTopics(1, "events", "_schemas"),
		kfake.TLS(&tls.Config{Certificates: []tls.Certificate{certificate}}), kfake.EnableSASL(), kfake.EnableACLs(),
		kfake.Superuser("PLAIN", "admin", "s3cret"), kfake.Superuser("SCRAM-SHA-256", "admin", "s3cret"), kfake.Superuser("SCRAM-SHA-512", "admin", "s3cret"),
		kfake.User("PLAIN", "nobody", "s3cret"), kfake.User("PLAIN", "onlooker", "s3cret", allow(kmsg.ACLResourceTypeTopic, "events", kmsg.ACLOperationDescribe)),
	).Brokers
	gone := kafkatest.Start(t)
	gone.Close()

	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "scram-sha-512"} {
		log := kafkatest.Open(t, kafka.Config{Brokers: slices.Concat(gone.Brokers, brokers), TLS: trusting, SASL: kafka.SASL{Mechanism: mechanism, User: "admin", Password: "s3cret"}})
		if cluster, err := log.Probe(t.Context()); err != nil || cluster.ID != "ours" || cluster.Topics != 1 || !slices.Equal(cluster.Brokers, brokers) {
			t.Errorf("%s found %+v, %v", mechanism, cluster, err)
		}
		must(t, errOf(log.Topic(t.Context(), "events")))
	}

	wraps := func(want error) func(error) bool { return func(err error) bool { return errors.Is(err, want) } }
	for name, test := range map[string]struct {
		config kafka.Config
		cause  func(error) bool
	}{
		"nothing there":    {kafka.Config{Brokers: gone.Brokers}, func(err error) bool { return errors.As(err, new(*net.OpError)) }},
		"no TLS":           {kafka.Config{Brokers: brokers}, func(err error) bool { return strings.Contains(err.Error(), "TLS") && !errors.Is(err, kafka.ErrSignIn) }},
		"unknown CA":       {kafka.Config{Brokers: brokers, TLS: new(tls.Config)}, func(err error) bool { return errors.As(err, new(x509.UnknownAuthorityError)) }},
		"no password":      {kafka.Config{Brokers: brokers, TLS: trusting}, wraps(kafka.ErrSignIn)},
		"wrong password":   {kafka.Config{Brokers: brokers, TLS: trusting, SASL: kafka.SASL{Mechanism: "PLAIN", User: "admin", Password: "guess"}}, wraps(kafka.ErrSignIn)},
		"no topic to see":  {kafka.Config{Brokers: brokers, TLS: trusting, SASL: as("nobody")}, wraps(topic.ErrDenied)},
		"no topic to read": {kafka.Config{Brokers: brokers, TLS: trusting, SASL: as("onlooker")}, wraps(topic.ErrDenied)},
	} {
		if _, err := kafkatest.Open(t, test.config).Probe(t.Context()); err == nil || !test.cause(err) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestProbeTriesTheAddressesThatTheClusterGives(t *testing.T) {
	cluster, gone := kafkatest.Start(t), kafkatest.Start(t)
	gone.Close()
	address, err := net.ResolveTCPAddr("tcp", gone.Brokers[0])
	must(t, err)
	cluster.ControlKey(kmsg.Metadata.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		reply := r.ResponseKind().(*kmsg.MetadataResponse)
		reply.Brokers = []kmsg.MetadataResponseBroker{{Host: address.IP.String(), Port: int32(address.Port)}}
		return reply, nil, true
	})
	if _, err := cluster.Log().Probe(t.Context()); !errors.As(err, new(*net.OpError)) || !strings.Contains(err.Error(), "advertised.listeners") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingPermissionCostsOnlyWhatNeedsIt(t *testing.T) {
	read := allow(kmsg.ACLResourceTypeTopic, "events", kmsg.ACLOperationRead)
	cluster := kafkatest.Start(t,
		kfake.SeedTopics(1, "events", "secrets"), kfake.EnableSASL(), kfake.EnableACLs(), kfake.Superuser("PLAIN", "admin", "s3cret"),
		kfake.User("PLAIN", "reader", "s3cret", read, allow(kmsg.ACLResourceTypeGroup, "ours", kmsg.ACLOperationDescribe)),
	)
	admin := cluster.Client(kgo.SASL(plain.Auth{User: "admin", Pass: "s3cret"}.AsMechanism()))
	kafkatest.Produce(t, admin, "events", "a")
	var offsets kadm.Offsets
	offsets.AddOffset("events", 0, 1, -1)
	for _, group := range []string{"ours", "theirs"} {
		must(t, kadm.NewClient(admin).CommitAllOffsets(t.Context(), group, offsets))
	}

	log := kafkatest.Open(t, kafka.Config{Brokers: cluster.Brokers, SASL: as("reader")})
	list, err := log.List(t.Context())
	if err != nil || len(list) != 1 {
		t.Fatalf("listed %v, %v", list, err)
	}
	events := list[0]
	expect(t, events, 0, "0:a", 1)
	if d, err := events.Describe(t.Context()); err != nil || !d.CleanupHidden || d.Offsets[0].End != 1 {
		t.Errorf("described %+v, %v", d, err)
	}
	if groups, err := events.(topic.Consumed).Groups(t.Context()); err != nil || len(groups) != 1 || groups[0].Name != "ours" {
		t.Errorf("found the groups %+v, %v", groups, err)
	}
	for _, err := range []error{
		errOf(log.Topic(t.Context(), "secrets")), events.Append(t.Context(), topic.Record{}), events.SetCleanup(t.Context(), true, 0),
		log.Delete(t.Context(), "events"), errOf(log.Create(t.Context(), "more", topic.Config{Partitions: 1, Replicas: 1})),
	} {
		is(t, err, topic.ErrDenied)
	}

	_, err = kadm.NewClient(admin).CreateACLs(t.Context(),
		kadm.NewACLs().Allow("User:reader").AllowHosts("*").Topics("events").ResourcePatternType(kadm.ACLPatternLiteral).Operations(kadm.OpWrite))
	must(t, errors.Join(err, events.Append(t.Context(), topic.Record{Value: []byte("b")})))
	expect(t, events, 1, "1:b", 2)
}

//go:build integration

package integration

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/apachetest"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

func signIn(t *testing.T, address string, security *tls.Config, mechanism, user, password string) *kafka.Log {
	return kafkatest.Open(t, kafka.Config{Brokers: []string{address}, TLS: security, SASL: kafka.SASL{Mechanism: mechanism, User: user, Password: password}})
}

func probeErr(t *testing.T, log *kafka.Log) error {
	_, err := log.Probe(t.Context())
	return err
}

func TestSASL(t *testing.T) {
	needOurBroker(t)
	for listener, security := range map[string]*tls.Config{ours.SASL: nil, ours.SASLTLS: ours.Trusting} {
		for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
			t.Run(mechanism+map[bool]string{true: " over TLS"}[security != nil], func(t *testing.T) {
				t.Parallel()
				log := signIn(t, listener, security, mechanism, "admin", apachetest.Password)
				must(t, probeErr(t, log))
				events := topictest.Create(t, log, newName(), 1)
				must(t, events.Append(t.Context(), topic.Record{Value: []byte("a")}))
				if records, _ := kafkatest.Drain(t, events, 0); records != "0:a" {
					t.Errorf("read %q", records)
				}

				guessing := signIn(t, listener, security, mechanism, "admin", "guess")
				_, listErr := guessing.List(t.Context())
				for _, err := range []error{probeErr(t, guessing), listErr} {
					if !errors.Is(err, kafka.ErrSignIn) {
						t.Errorf("a wrong password gave %v", err)
					}
				}
			})
		}
	}
}

func TestTheProgramSignsIn(t *testing.T) {
	needOurBroker(t)
	events := newTopic(t, 1)
	w := launch(t, "--kafka", ours.SASLTLS, "--kafka-ca", ours.File("ca.pem"), "--kafka-sasl", "SCRAM-SHA-512", "--kafka-user", "admin", "--kafka-password", apachetest.Password)
	w.execute(`CREATE STREAM events (n INT) WITH (KAFKA_TOPIC='%s', VALUE_FORMAT='JSON'); INSERT INTO events VALUES (7);`, events.Name())
	if records, _ := kafkatest.Drain(t, events, 0); records != `0:{"N":7}` {
		t.Errorf("the topic has %q", records)
	}
	if rows := w.pull("SELECT n FROM events;"); len(rows) != 1 || rows[0] != "[7]" {
		t.Errorf("the query gave %q", rows)
	}
}

func TestProbeNamesTheMistake(t *testing.T) {
	needOurBroker(t)
	for want, log := range map[string]*kafka.Log{
		"wants SASL":        signIn(t, ours.SASL, nil, "", "", ""),
		"does not use SASL": signIn(t, ours.Plain, nil, "PLAIN", "admin", apachetest.Password),
		"expects TLS":       signIn(t, ours.SASLTLS, nil, "PLAIN", "admin", apachetest.Password),
		"does not use TLS":  signIn(t, ours.SASL, ours.Trusting, "PLAIN", "admin", apachetest.Password),
	} {
		if err := probeErr(t, log); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := probeErr(t, signIn(t, ours.SASLTLS, new(tls.Config), "PLAIN", "admin", apachetest.Password)); !errors.As(err, new(x509.UnknownAuthorityError)) {
		t.Errorf("an unknown CA gave %v", err)
	}
}

func TestAMissingACLCostsOnlyWhatNeedsIt(t *testing.T) {
	needOurBroker(t)
	allowed, hidden := newTopic(t, 1), newTopic(t, 1)
	must(t, allowed.Append(t.Context(), topic.Record{Value: []byte("a")}))
	log := signIn(t, ours.SASLTLS, ours.Trusting, "PLAIN", "reader", apachetest.Password)
	if err := probeErr(t, log); !errors.Is(err, topic.ErrDenied) {
		t.Errorf("with no ACL the probe gave %v", err)
	}

	_, err := kadm.NewClient(kafkatest.NewClient(t, brokers)).CreateACLs(t.Context(),
		kadm.NewACLs().Allow("User:reader").AllowHosts("*").Topics(allowed.Name()).ResourcePatternType(kadm.ACLPatternLiteral).Operations(kadm.OpRead))
	must(t, err)
	kafkatest.Eventually(t, "the ACL holds", func() bool { return probeErr(t, log) == nil })
	list, err := log.List(t.Context())
	if err != nil || len(list) != 1 {
		t.Fatalf("listed %v, %v", list, err)
	}
	events := list[0]
	if records, _ := kafkatest.Drain(t, events, 0); records != "0:a" {
		t.Errorf("read %q", records)
	}
	if d, err := events.Describe(t.Context()); err != nil || !d.CleanupHidden || d.Offsets[0].End != 1 {
		t.Errorf("described %+v, %v", d, err)
	}
	if groups, err := events.(topic.Consumed).Groups(t.Context()); err != nil || len(groups) > 0 {
		t.Errorf("found the groups %+v, %v", groups, err)
	}
	_, findErr := log.Topic(t.Context(), hidden.Name())
	_, createErr := log.Create(t.Context(), newName(), topic.Config{Partitions: 1, Replicas: 1})
	for _, err := range []error{findErr, createErr, events.Append(t.Context(), topic.Record{}), events.SetCleanup(t.Context(), true, 0), log.Delete(t.Context(), events.Name())} {
		if !errors.Is(err, topic.ErrDenied) {
			t.Errorf("got %v", err)
		}
	}
}

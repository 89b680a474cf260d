//go:build integration

package integration

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
	"ksqlworkbench/ksql/topic/kafka/apachetest"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

var (
	// java has the options that start it soonest.
	java    = apachetest.Java{Jars: os.Getenv("KSQL_KAFKA_JARS"), Options: []string{"-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}}
	brokers []string
	ours    *apachetest.Broker // nil on a cluster that was named
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	if named := os.Getenv("KSQL_KAFKA_BROKERS"); named != "" {
		brokers = strings.Split(named, ",")
		m.Run()
		return nil
	}
	if java.Jars == "" {
		return errors.New("set KSQL_KAFKA_JARS or KSQL_KAFKA_BROKERS, or run make integration")
	}
	dir, err := os.MkdirTemp("", "workbench-kafka-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if ours, err = apachetest.NewBroker(java, dir); err != nil {
		return err
	}
	if err := ours.Start(); err != nil {
		return err
	}
	defer ours.Kill()
	brokers = []string{ours.Plain}
	m.Run()
	return nil
}

func needOurBroker(t *testing.T) {
	if ours == nil {
		t.Skip("it needs a broker of its own, and KSQL_KAFKA_BROKERS is set")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openLog(t *testing.T) *kafka.Log { return kafkatest.Open(t, kafka.Config{Brokers: brokers}) }

func newName() string { return "workbench-test-" + rand.Text() }

// newTopic lasts until the test ends.
func newTopic(t *testing.T, partitions int) topic.Topic {
	log := openLog(t)
	created := topictest.Create(t, log, newName(), partitions)
	t.Cleanup(func() { _ = log.Delete(context.Background(), created.Name()) })
	return created
}

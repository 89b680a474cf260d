package kafkatest

import (
	"context"
	"crypto/rand"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic/kafka"
)

// Open opens a log on any cluster until the test ends.
func Open(t testing.TB, config kafka.Config) *kafka.Log {
	t.Helper()
	log, err := kafka.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() })
	return log
}

// NewClient returns a client of any cluster until the test ends. It writes each record to the partition that the record names.
func NewClient(t testing.TB, brokers []string, options ...kgo.Opt) *kgo.Client {
	t.Helper()
	client, err := kgo.NewClient(append([]kgo.Opt{kgo.SeedBrokers(brokers...), kgo.RecordPartitioner(kgo.ManualPartitioner())}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// Produce writes values to partition 0, each with itself for its key, or ends the test.
func Produce(t testing.TB, client *kgo.Client, topic string, values ...string) {
	t.Helper()
	var records []*kgo.Record
	for _, value := range values {
		records = append(records, &kgo.Record{Topic: topic, Key: []byte(value), Value: []byte(value)})
	}
	if err := client.ProduceSync(t.Context(), records...).FirstErr(); err != nil {
		t.Fatal(err)
	}
}

// Begin is [Produce] in a transaction, which stays open until end is called.
func Begin(t testing.TB, brokers []string, topic string, values ...string) (end func(kgo.TransactionEndTry)) {
	t.Helper()
	client := NewClient(t, brokers, kgo.TransactionalID(rand.Text()))
	if err := client.BeginTransaction(); err != nil {
		t.Fatal(err)
	}
	Produce(t, client, topic, values...)
	return func(how kgo.TransactionEndTry) {
		t.Helper()
		if err := client.EndTransaction(context.WithoutCancel(t.Context()), how); err != nil {
			t.Fatal(err)
		}
	}
}

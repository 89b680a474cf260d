package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/twmb/franz-go/pkg/kfake"

	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

type testKey struct{}

// kafka VARIABLE VALUE… starts a broker whose topic orders has those values, and sets the variable to its address.
func startKafka(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(testKey{}).(*testing.T)
	cluster := kafkatest.Start(t, kfake.SeedTopics(1, "orders", "_schemas"))
	kafkatest.Produce(t, cluster.Client(), "orders", args[1:]...)
	ts.Setenv(args[0], cluster.Brokers[0])
}

package kafka_test

import (
	"errors"
	"testing"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

func TestAPingFollowsTheBroker(t *testing.T) {
	cluster := kafkatest.Start(t)
	log := cluster.Log()
	if err := log.Ping(t.Context()); err != nil {
		t.Fatal(err)
	}
	cluster.Close()
	if err := log.Ping(t.Context()); !errors.Is(err, topic.ErrUnavailable) {
		t.Errorf("with the broker gone: %v", err)
	}
	cluster.Restart()
	kafkatest.Eventually(t, "an answer to a ping", func() bool { return log.Ping(t.Context()) == nil })
}

package kafka_test

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"go.uber.org/goleak"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/kafkatest"
	"ksqlworkbench/ksql/topic/topictest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestContract(t *testing.T) {
	topictest.Run(t, func(t *testing.T) topic.Log { return kafkatest.Start(t, kfake.NumBrokers(3)).Log() })
}

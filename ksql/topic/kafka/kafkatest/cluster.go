// Package kafkatest runs a fake Kafka cluster in the process of a test, on franz-go's kfake.
package kafkatest

import (
	"net"
	"strconv"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic/kafka"
)

// A Cluster listens on loopback until its test ends.
type Cluster struct {
	*kfake.Cluster
	// Brokers stay the same across a restart.
	Brokers []string

	t       testing.TB
	options []kfake.Opt
}

// Start starts one broker, unless the options ask for more. As a real one does
// by default, it creates any topic that a careless request names.
func Start(t testing.TB, options ...kfake.Opt) *Cluster {
	t.Helper()
	c := &Cluster{t: t, options: append([]kfake.Opt{kfake.NumBrokers(1), kfake.AllowAutoTopicCreation()}, options...)}
	c.start()
	c.Brokers = c.ListenAddrs()
	t.Cleanup(func() { c.Close() })
	return c
}

// Restart follows Close. The topics come back only if the cluster has a [kfake.DataDir].
func (c *Cluster) Restart() {
	c.t.Helper()
	var ports []int
	for _, address := range c.Brokers {
		_, port, _ := net.SplitHostPort(address)
		number, _ := strconv.Atoi(port)
		ports = append(ports, number)
	}
	c.start(kfake.Ports(ports...))
}

func (c *Cluster) start(extra ...kfake.Opt) {
	c.t.Helper()
	var err error
	if c.Cluster, err = kfake.NewCluster(append(extra, c.options...)...); err != nil {
		c.t.Fatal(err)
	}
}

// Log opens the cluster's topics until the test ends.
func (c *Cluster) Log() *kafka.Log {
	c.t.Helper()
	return Open(c.t, kafka.Config{Brokers: c.Brokers})
}

// Client returns another program's client, as [NewClient] does.
func (c *Cluster) Client(options ...kgo.Opt) *kgo.Client {
	c.t.Helper()
	return NewClient(c.t, c.Brokers, options...)
}

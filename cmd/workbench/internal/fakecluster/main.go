// Fakecluster gives the browser tests a Kafka broker and a Schema Registry, both fakes on loopback.
//
// It prints their addresses as a line of JSON. Each line of its input is then a [command],
// which it answers with a line: empty, or the error. It ends when its input does.
package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/serde/registry/remote/remotetest"
)

// A command acts on a topic, as another program would. Its parts are done in this order.
type command struct {
	Topic string
	// Partitions, if it is not zero, creates the topic with these settings.
	Partitions int32
	Settings   map[string]string
	// Records are written, in a transaction if that is "commit" or "abort".
	Records []struct {
		Partition  int32
		Key, Value []byte
	}
	Transaction string
	// Group reads this many records, commits, and stays a member unless it is to leave.
	Group string
	Reads int
	Leave bool
	// Stop takes the broker away.
	Stop bool
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1))
	if err != nil {
		return err
	}
	schemas, err := remotetest.New()
	if err != nil {
		return err
	}
	addresses := map[string]string{"kafka": cluster.ListenAddrs()[0], "registry": httptest.NewServer(schemas).URL}
	if err := json.NewEncoder(os.Stdout).Encode(addresses); err != nil {
		return err
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 64<<20); lines.Scan(); fmt.Println() {
		var c command
		if err := json.Unmarshal(lines.Bytes(), &c); err != nil {
			return err
		}
		if err := cmp.Or(c.create(cluster), c.produce(cluster), c.consume(cluster)); err != nil {
			fmt.Printf("%q", err)
		}
		if c.Stop {
			cluster.Close()
		}
	}
	return lines.Err()
}

func (c *command) create(cluster *kfake.Cluster) error {
	if c.Partitions == 0 {
		return nil
	}
	return cluster.CreateTopic(c.Topic, c.Partitions, c.Settings)
}

func (c *command) produce(cluster *kfake.Cluster) error {
	if len(c.Records) == 0 {
		return nil
	}
	options := []kgo.Opt{kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner())}
	if c.Transaction != "" {
		options = append(options, kgo.TransactionalID(rand.Text()))
	}
	client, err := kgo.NewClient(options...)
	if err != nil {
		return err
	}
	defer client.Close()
	var records []*kgo.Record
	for _, r := range c.Records {
		records = append(records, &kgo.Record{Topic: c.Topic, Partition: r.Partition, Key: r.Key, Value: r.Value})
	}
	ctx := context.Background()
	if c.Transaction == "" {
		return client.ProduceSync(ctx, records...).FirstErr()
	}
	return errors.Join(client.BeginTransaction(), client.ProduceSync(ctx, records...).FirstErr(), client.EndTransaction(ctx, c.Transaction == "commit"))
}

func (c *command) consume(cluster *kfake.Cluster) error {
	if c.Group == "" {
		return nil
	}
	client, err := kgo.NewClient(kgo.SeedBrokers(cluster.ListenAddrs()...), kgo.ClientID(c.Group+"-1"), kgo.ConsumerGroup(c.Group), kgo.ConsumeTopics(c.Topic), kgo.DisableAutoCommit(), kgo.FetchMaxWait(50*time.Millisecond))
	if err != nil {
		return err
	}
	if c.Leave {
		defer client.Close()
	}
	var read []*kgo.Record
	for len(read) < c.Reads {
		read = append(read, client.PollRecords(context.Background(), c.Reads-len(read)).Records()...)
	}
	return client.CommitRecords(context.Background(), read...)
}

//go:build integration

package integration

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"

	"ksqlworkbench/ksql/topic/kafka/kafkatest"
)

// console runs one of Kafka's own tools, and returns the lines that it prints.
func console(t *testing.T, tool, input string, arguments ...string) []string {
	t.Helper()
	cmd := java.Command(t.Context(), append([]string{"org.apache.kafka.tools." + tool, "--bootstrap-server", strings.Join(brokers, ",")}, arguments...)...)
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, &complaints)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// consume gives each record as its partition, key and value, in order of that text.
func consume(t *testing.T, name string, count int) []string {
	t.Helper()
	t.Cleanup(func() { _, _ = kadm.NewClient(kafkatest.NewClient(t, brokers)).DeleteGroup(context.Background(), name) })
	lines := console(t, "consumer.ConsoleConsumer", "", "--topic", name, "--group", name, "--from-beginning", "--max-messages", strconv.Itoa(count), "--timeout-ms", "60000",
		"--formatter-property", "print.partition=true", "--formatter-property", "print.key=true")
	slices.Sort(lines)
	return lines
}

func TestKafkasOwnProducerAndConsumer(t *testing.T) {
	if _, err := os.Stat(java.Jars); err != nil {
		t.Skip("the tools are in Kafka's jars, which make kafka-jars fetches")
	}
	orders, w := newTopic(t, 6), launchOnKafka(t)
	w.execute(`CREATE STREAM orders (id STRING KEY, amount INT, origin BYTES HEADER('origin')) WITH (KAFKA_TOPIC='%s', VALUE_FORMAT='JSON');`, orders.Name())
	keys := []string{"a", "b", "bob", "alice", "carol", "user_1", "order-1001", "a-key-that-is-longer-than-a-few-words"}
	var typed strings.Builder
	var want []string
	for i, key := range keys {
		fmt.Fprintf(&typed, "origin:console\t%s\t{\"AMOUNT\":%d}\n", key, i)
		want = append(want, fmt.Sprintf(`[%q,%d,"console"]`, key, i))
	}
	console(t, "ConsoleProducer", typed.String(), "--topic", orders.Name(), "--compression-codec", "zstd",
		"--reader-property", "parse.key=true", "--reader-property", "parse.headers=true")
	slices.Sort(want)
	if got := w.pull(`SELECT id, amount, FROM_BYTES(origin, 'utf8') FROM orders;`); !slices.Equal(got, want) {
		t.Errorf("the workbench read %q, want %q", got, want)
	}

	// Each insert repeats one of the producer's records, so the consumer must print every line twice.
	w.execute(`CREATE STREAM inserts (id STRING KEY, amount INT) WITH (KAFKA_TOPIC='%s', VALUE_FORMAT='JSON');`, orders.Name())
	for i, key := range keys {
		w.execute(`INSERT INTO inserts VALUES ('%s', %d);`, key, i)
	}
	printed, partitions := consume(t, orders.Name(), 2*len(keys)), map[string]bool{}
	for pair := range slices.Chunk(printed, 2) {
		if len(pair) != 2 || pair[0] != pair[1] {
			t.Errorf("the producer's record and the insert differ: %q", pair)
		}
		partitions[strings.Fields(pair[0])[0]] = true
	}
	if len(printed) != 2*len(keys) || len(partitions) < 3 {
		t.Errorf("the consumer printed %q", printed)
	}

	w.execute(`INSERT INTO inserts VALUES ('a', 0);`)
	groups := w.get("/connections/kafka/topics/" + orders.Name() + "/groups")
	if want := `{"groups":[{"name":"` + orders.Name() + `","state":"Empty","members":0,"lag":1,`; !strings.HasPrefix(groups, want) || strings.Count(groups, `"name"`) != 1 {
		t.Errorf("the topic's page has %s, want only the consumer's group, one record behind", groups)
	}
}

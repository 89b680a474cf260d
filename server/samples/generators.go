package samples

import (
	"context"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/server/connectors"
)

// State is how a generator is doing.
type State string

// The states. Any other is Kafka Connect's own word, such as PAUSED.
const (
	Running  State = "Running"
	Finished State = "Finished"
	Failed   State = "Failed"
)

// A Generator is a datagen connector.
type Generator struct {
	Name  string
	State State
	// Topic is empty if the server does not tell it.
	Topic string
	// Problem is why it has failed.
	Problem string
	// Drop is the statement that stops it.
	Drop string
}

// Generators lists a server's by name. connect is false if it reaches no Kafka Connect.
func Generators(ctx context.Context, client *ksql.Client) (all []Generator, connect bool, err error) {
	report, err := connectors.ReadClass(ctx, client, datagen.IsClass)
	for _, c := range report.Connectors {
		all = append(all, generatorOf(c))
	}
	return all, report.NoConnect == "", err
}

func generatorOf(c connectors.Connector) Generator {
	g := Generator{Name: c.Name, State: State(c.State), Drop: c.Drop}
	if c.State == "RUNNING" {
		g.State = Running
	}
	if c.Details == nil {
		return g
	}
	if len(c.Details.Topics) > 0 {
		g.Topic = c.Details.Topics[0]
	}
	g.Problem = c.Details.Error
	finished := 0
	for _, task := range c.Details.Tasks {
		if madeAll(task.Trace) {
			finished++
		} else if g.Problem == "" {
			g.Problem = task.Error
		}
	}
	switch {
	case g.Problem != "":
		g.State = Failed
	case finished > 0 && finished == len(c.Details.Tasks):
		g.State = Finished
	case finished > 0:
		g.State = Running
	}
	return g
}

// madeAll goes by the words, since a task that reaches its iterations fails on purpose.
func madeAll(trace string) bool {
	return strings.Contains(trace, datagen.ErrFinished.Error()) || strings.Contains(trace, "generated the configured")
}

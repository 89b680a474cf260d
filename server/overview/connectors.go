package overview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// connectRest is how long what Kafka Connect said is relied on: a connector's topics, or that there is no Connect.
const connectRest = time.Minute

// classesWithTopics are those for which DESCRIBE CONNECTOR can name topics.
var classesWithTopics = []string{"JdbcSourceConnector", "DatagenConnector"}

// connectorReader spares Connect, which ksqlDB calls for each connector, and which many clusters lack.
type connectorReader struct {
	expires time.Time
	err     error
	topics  map[string][]string // by connector
}

func (r *connectorReader) read(ctx context.Context, client *ksql.Client, now time.Time) ([]Connector, error) {
	if !now.Before(r.expires) {
		*r = connectorReader{expires: now.Add(connectRest)}
	}
	connectors := []Connector{}
	if r.err != nil {
		return connectors, r.err
	}
	ctx, cancel := context.WithTimeout(ctx, partTimeout)
	defer cancel()
	list, err := ksql.Ask[*ksql.ConnectorList](ctx, client.NewSession(), "SHOW CONNECTORS;")
	if err != nil {
		if _, refused := errors.AsType[*ksql.Error](err); refused || errors.Is(err, context.DeadlineExceeded) {
			r.err = err
		}
		return connectors, err
	}
	topics := map[string][]string{}
	for _, c := range list.Connectors {
		if known, err := r.topicsOf(ctx, client, c); err == nil {
			topics[c.Name] = known
		}
		connectors = append(connectors, Connector{
			Name: c.Name, Kind: c.Type, Class: c.ClassName, State: connectorState(c.State), Status: c.State, Topics: topics[c.Name],
		})
	}
	r.topics = topics
	slices.SortFunc(connectors, func(a, b Connector) int { return cmp.Compare(a.Name, b.Name) })
	return connectors, nil
}

func (r *connectorReader) topicsOf(ctx context.Context, client *ksql.Client, c ksql.Connector) ([]string, error) {
	topics, known := r.topics[c.Name]
	if known || !slices.Contains(classesWithTopics, c.ClassName[strings.LastIndex(c.ClassName, ".")+1:]) {
		return topics, nil
	}
	described, err := ksql.Ask[*ksql.ConnectorDescription](ctx, client.NewSession(), "DESCRIBE CONNECTOR "+syntax.Backquote(c.Name)+";")
	if err != nil {
		return nil, err
	}
	return described.Topics, nil
}

// connectorState reads a status such as "WARNING (0/1 tasks RUNNING)".
func connectorState(status string) State {
	var word string
	var running, tasks int
	_, _ = fmt.Sscanf(status, "%s (%d/%d", &word, &running, &tasks) // One that is not running has no counts.
	switch {
	case word == "PAUSED" || word == "STOPPED":
		return Paused
	case word == "FAILED" || word == "WARNING" || running < tasks:
		return Failed
	case word == "RUNNING":
		return Running
	default:
		return Unresponsive
	}
}

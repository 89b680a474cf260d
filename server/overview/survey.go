package overview

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/results"
)

const (
	// partTimeout is for a list that the rest can do without. With its broker down, ksqlDB does not answer SHOW TOPICS.
	partTimeout = 8 * time.Second
	// offsetsBudget is how long a log is asked for offsets. The topics that are left have no counts.
	offsetsBudget = 3 * time.Second
)

// A survey is what a connection answered.
type survey struct {
	sources map[string]*ksql.SourceDescription
	queries []ksql.QueryDescription
	// statuses counts the hosts of each query by status. Only this tells of a pause.
	statuses map[string]map[string]int

	topics    []listedTopic
	topicsErr error

	connectors    []Connector
	connectorsErr error
}

type listedTopic struct {
	name       string
	partitions int
	place      ksql.TopicPlace
	hides      bool
	// id, records and end are there if the log or the server tells.
	id           string
	records, end *int64
	atMost       bool
}

func (r *Reader) survey(ctx context.Context) (*survey, error) {
	var parts sync.WaitGroup
	defer parts.Wait()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()

	s := &survey{sources: map[string]*ksql.SourceDescription{}, statuses: map[string]map[string]int{}}
	parts.Go(func() { s.connectors, s.connectorsErr = r.connectors.read(ctx, r.client, r.now()) })
	// Queries come first, so that the sources which they name are all there.
	if err := s.readQueries(ctx, r.client); err != nil {
		return nil, err
	}
	if err := s.readSources(ctx, r.client); err != nil {
		return nil, err
	}
	s.topics, s.topicsErr = r.readTopics(ctx, s.sources)
	parts.Wait()
	return s, nil
}

func (s *survey) readQueries(ctx context.Context, client *ksql.Client) error {
	list, err := ksql.Ask[*ksql.QueryList](ctx, client.NewSession(), "SHOW QUERIES;")
	if err != nil || len(list.Queries) == 0 {
		return err
	}
	for _, q := range list.Queries {
		s.statuses[q.ID] = q.StatusCount
	}
	described, err := ksql.Ask[*ksql.QueryDescriptionList](ctx, client.NewSession(), "SHOW QUERIES EXTENDED;")
	if err == nil {
		s.queries = described.Queries
	}
	return err
}

func (s *survey) readSources(ctx context.Context, client *ksql.Client) error {
	for _, sql := range []string{"SHOW STREAMS EXTENDED;", "SHOW TABLES EXTENDED;"} {
		list, err := ksql.Ask[*ksql.SourceDescriptionList](ctx, client.NewSession(), sql)
		if err != nil {
			return err
		}
		for i, source := range list.Sources {
			s.sources[source.Name] = &list.Sources[i]
		}
	}
	return nil
}

func (r *Reader) readTopics(ctx context.Context, sources map[string]*ksql.SourceDescription) ([]listedTopic, error) {
	ctx, cancel := context.WithTimeout(ctx, partTimeout)
	defer cancel()
	if r.log != nil {
		return topicsOfLog(ctx, r.log, sources)
	}
	list, err := ksql.Ask[*ksql.TopicList](ctx, r.client.NewSession(), "SHOW TOPICS;")
	if err != nil {
		return nil, err
	}
	topics := make([]listedTopic, len(list.Topics))
	for i, t := range list.Topics {
		topics[i] = listedTopic{name: t.Name, partitions: len(t.ReplicaInfo), place: t.Place, hides: t.Hides}
		if t.Log != nil {
			topics[i].id, topics[i].records = t.Log.ID, &t.Log.Records
		}
	}
	return topics, nil
}

// topicsOfLog asks first for the offsets of the topics that have a source, and leaves out the other internal ones.
// A log can list some topics and still fail.
func topicsOfLog(ctx context.Context, log topic.Log, sources map[string]*ksql.SourceDescription) ([]listedTopic, error) {
	all, err := log.List(ctx)
	used := map[string]bool{}
	for _, source := range sources {
		used[source.Topic] = true
	}
	first := slices.DeleteFunc(slices.Clone(all), func(t topic.Topic) bool { return !used[t.Name()] })
	rest := slices.DeleteFunc(all, func(t topic.Topic) bool { return used[t.Name()] || topic.IsInternal(t.Name()) })

	ctx, cancel := context.WithTimeout(ctx, offsetsBudget)
	defer cancel()
	return slices.Concat(describeAll(ctx, first), describeAll(ctx, rest)), err
}

func describeAll(ctx context.Context, all []topic.Topic) []listedTopic {
	descriptions, errs := topic.DescribeAll(ctx, all)
	topics := make([]listedTopic, len(all))
	for i, t := range all {
		topics[i] = listedTopic{name: t.Name(), id: t.ID(), partitions: t.Partitions()}
		if placed, ok := t.(ksql.Placed); ok {
			topics[i].place, topics[i].hides = placed.Place()
		}
		if errs[i] == nil {
			topics[i].count(descriptions[i].Offsets)
			_, topics[i].atMost = descriptions[i].Records()
		}
	}
	return topics
}

func (t *listedTopic) count(offsets []topic.Span) {
	var records, end int64
	for _, span := range offsets {
		records += span.End - span.Start
		end += span.End
	}
	t.records, t.end = &records, &end
}

func messageOf(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return "the server did not answer in time"
	default:
		return results.Redact("", err.Error())
	}
}

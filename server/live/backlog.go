package live

import (
	"context"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// BigBacklog is how many records make it worth saying how many there are.
const BigBacklog = 100_000

// Reads names what a push query or PRINT reads.
type Reads struct {
	Sources []string `json:"sources,omitempty"`
	Topic   string   `json:"topic,omitempty"`
}

// ReadsOf returns nothing for any other statement.
func ReadsOf(tree syntax.Statement) (reads Reads) {
	switch tree := tree.(type) {
	case *syntax.PrintTopic:
		reads.Topic = tree.Topic.Text
	case *syntax.Select:
		if tree.Kind() == syntax.Push {
			reads.Sources = sourcesOf(tree)
		}
	}
	return reads
}

// Backlog returns about how many records there are to read from the beginning, if the server tells.
func (r Reads) Backlog(ctx context.Context, session *ksql.Session) (records int64, known bool) {
	if r.Topic != "" {
		return recordsOfTopic(ctx, session, r.Topic)
	}
	for _, name := range r.Sources {
		n, known := recordsOfSource(ctx, session, name)
		if !known {
			return 0, false
		}
		records += n
	}
	return records, len(r.Sources) > 0
}

// BacklogFrom is Backlog for a statement that StartFrom has prepared, if it is to read from the beginning.
func BacklogFrom(ctx context.Context, session *ksql.Session, tree syntax.Statement) (records int64, known bool) {
	onTable := func(name string) bool {
		described, err := describeSource(ctx, session, name)
		return err == nil && isTable(described.Source)
	}
	if tree == nil || tree.Kind() == syntax.Pull || startOf(tree, session, onTable) != earliest {
		return 0, false
	}
	return ReadsOf(tree).Backlog(ctx, session)
}

func recordsOfTopic(ctx context.Context, session *ksql.Session, name string) (int64, bool) {
	list, err := ksql.Ask[*ksql.TopicList](ctx, session, "SHOW TOPICS")
	if err != nil {
		return 0, false
	}
	for _, topic := range list.Topics {
		if topic.Name == name && topic.Log != nil {
			return topic.Log.Records, true
		}
	}
	return 0, false
}

func recordsOfSource(ctx context.Context, session *ksql.Session, name string) (int64, bool) {
	described, err := describeSource(ctx, session, name)
	if err != nil {
		return 0, false
	}
	source := described.Source
	if source.Log != nil {
		return source.Log.Records, true
	}
	// ksqlDB gives a topic's offsets only with the lag of a query that reads it.
	for _, reader := range source.ReadQueries {
		if len(reader.Sinks) > 0 {
			return recordsByLag(ctx, session, source, reader.Sinks[0])
		}
	}
	return 0, false
}

func recordsByLag(ctx context.Context, session *ksql.Session, source ksql.SourceDescription, sink string) (records int64, known bool) {
	described, err := ksql.Ask[*ksql.DescribedSource](ctx, session, "DESCRIBE "+syntax.Backquote(sink)+" EXTENDED")
	if err != nil {
		return 0, false
	}
	for _, query := range described.Source.QueryOffsets {
		for _, topic := range query.Topics {
			if topic.Topic == source.Topic && len(topic.Partitions) == source.Partitions {
				for _, p := range topic.Partitions {
					records += p.LogEndOffset - p.LogStartOffset
				}
				return records, true
			}
		}
	}
	return 0, false
}

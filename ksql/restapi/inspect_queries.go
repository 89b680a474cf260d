package restapi

import (
	"context"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func summarizeQuery(q engine.QueryInfo) ksql.RunningQuery {
	summary := ksql.RunningQuery{
		ID: q.ID, QueryString: q.SQL, QueryType: "PUSH", Waiting: q.Waiting,
		State: ksql.NullString(q.Status), StatusCount: map[string]int{string(q.Status): 1},
	}
	if q.Persistent {
		summary.QueryType = "PERSISTENT"
	}
	if q.Status == engine.Paused { // Clients expect a pause in the count alone.
		summary.State = ksql.NullString(engine.Running)
	}
	if q.Sink != nil {
		summary.Sinks, summary.SinkTopics = []string{q.Sink.Name}, []string{q.Sink.Topic}
	}
	return summary
}

func (a *api) explain(ctx context.Context, s *engine.Statement) (ksql.Entity, error) {
	q, err := a.explained(ctx, s)
	if err != nil {
		return nil, err
	}
	return &ksql.ExplainedQuery{Query: describeQuery(q, a.describeTopics(ctx, nil, q))}, nil
}

// explained finds a push query by its id only for a client that asks for additions, as ksqlDB finds none.
func (a *api) explained(ctx context.Context, s *engine.Statement) (engine.QueryInfo, error) {
	if tree := s.Tree.(*syntax.Explain); tree.Statement == nil && ctx.Value(additionsKey{}) == true {
		if q, found := a.engine.TransientQuery(tree.QueryID.Text); found {
			return q, nil
		}
	}
	return a.engine.Explain(s)
}

func (a *api) describeQueries(ctx context.Context) ksql.Entity {
	queries := a.engine.Queries()
	topics := a.describeTopics(ctx, nil, queries...)
	return &ksql.QueryDescriptionList{Queries: mapList(queries, func(q engine.QueryInfo) ksql.QueryDescription {
		q.Activity = q.Activity.Counts()
		return describeQuery(q, topics)
	})}
}

func describeQuery(q engine.QueryInfo, topics sourceTopics) ksql.QueryDescription {
	summary := summarizeQuery(q)
	d := ksql.QueryDescription{
		ID: q.ID, StatementText: q.SQL, QueryType: summary.QueryType, State: summary.State,
		WindowType: windowTypeOf(q), Fields: mapList(explainedColumns(q), describeColumn),
		Sources: q.Plan.SourceNames(), Sinks: summary.Sinks,
		ExecutionPlan: q.Plan.ExecutionPlan(q.ID, q.Sink), Topology: q.Plan.Topology(q.Sink, q.Persistent),
		OverriddenProperties: map[string]any{}, HostStatus: map[string]string{},
		Errors: mapList(q.Faults, describeFault), ConsumerGroupID: q.ID, Tasks: tasksOf(progressOf(q, topics)),
		Activity: q.Activity, Waiting: q.Waiting,
	}
	for name, value := range q.Properties {
		d.OverriddenProperties[name] = value
	}
	if d.State != "" {
		d.HostStatus[host] = string(d.State)
	}
	return d
}

// windowTypeOf is empty for a push query, as in ksqlDB.
func windowTypeOf(q engine.QueryInfo) ksql.NullString {
	if !q.Persistent {
		return ""
	}
	return ksql.NullString(q.Plan.Root.Window.Type)
}

// explainedColumns puts the key before a push query's columns, which do not mark it.
func explainedColumns(q engine.QueryInfo) types.Schema {
	if q.Persistent {
		return q.Plan.Columns
	}
	return slices.Concat(withRole(q.Plan.Root.Key, types.KeyRole), q.Plan.Columns)
}

func withRole(columns types.Schema, role types.Role) types.Schema {
	return types.Schema(mapList(columns, func(c types.Column) types.Column {
		return types.Column{Name: c.Name, Type: c.Type, Role: role}
	}))
}

func describeFault(f engine.Fault) ksql.QueryFault {
	return ksql.QueryFault{Timestamp: f.Time.UnixMilli(), Message: f.Message, Type: "UNKNOWN"}
}

// tasksOf regroups a query's progress as Kafka Streams would, into a task for each partition number.
func tasksOf(progress []ksql.TopicOffsets) (tasks []ksql.QueryTask) {
	for _, read := range progress {
		for i, p := range read.Partitions {
			if i == len(tasks) {
				tasks = append(tasks, ksql.QueryTask{ID: fmt.Sprint("0_", i)})
			}
			tasks[i].Offsets = append(tasks[i].Offsets, ksql.TaskOffset{
				Partition: ksql.TopicPartition{Topic: read.Topic, Partition: i},
				EndOffset: p.LogEndOffset - 1, CommittedOffset: p.ConsumerOffset,
			})
		}
	}
	return tasks
}

package restapi

import (
	"context"
	"maps"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// sources returns the streams or the tables, by name.
func (a *api) sources(sourceType syntax.SourceType) (sources []*plan.Source) {
	all := a.engine.Catalog().Sources
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name].Type == sourceType {
			sources = append(sources, all[name])
		}
	}
	return sources
}

func (a *api) summarizeSource(s *plan.Source) ksql.Source {
	return ksql.Source{
		Type: string(s.Type), Name: s.Name, Topic: s.Topic,
		KeyFormat: s.Key.Name, ValueFormat: s.Value.Name, IsWindowed: s.Window.Present(), TopicPlace: a.engine.PlaceOf(s),
	}
}

func (a *api) describeNamedSource(ctx context.Context, tree *syntax.DescribeSource) (ksql.Entity, error) {
	source, err := a.engine.Catalog().Source(tree.Name)
	if err != nil {
		return nil, err
	}
	return &ksql.DescribedSource{Source: a.describeAll(ctx, []*plan.Source{source}, tree.Extended)[0]}, nil
}

func (a *api) describeSources(ctx context.Context, sourceType syntax.SourceType, extended bool) ksql.Entity {
	return &ksql.SourceDescriptionList{Sources: a.describeAll(ctx, a.sources(sourceType), extended)}
}

func (a *api) describeAll(ctx context.Context, sources []*plan.Source, extended bool) []ksql.SourceDescription {
	used := usageOf(a.engine.Queries())
	var writers []engine.QueryInfo
	for _, s := range sources {
		if extended {
			writers = append(writers, used.writers[s.Name]...)
		}
	}
	topics := a.describeTopics(ctx, sources, writers...)
	return mapList(sources, func(s *plan.Source) ksql.SourceDescription { return a.describeSource(s, topics, used, extended) })
}

func (a *api) describeSource(s *plan.Source, topics sourceTopics, used usage, extended bool) ksql.SourceDescription {
	d := ksql.SourceDescription{
		Name: s.Name, Type: string(s.Type), WindowType: ksql.NullString(s.Window.Type),
		Fields: mapList(s.Schema, describeColumn), Timestamp: s.Timestamp.Column,
		KeyFormat: s.Key.Name, ValueFormat: s.Value.Name,
		Topic: s.Topic, Partitions: topics[s].Partitions, Replication: topics[s].Replicas,
		Statement: s.Statement, Extended: extended, SourceConstraints: a.engine.Dependants(s.Name), Log: logOf(topics[s]),
		TopicPlace: a.engine.PlaceOf(s), TopicError: errorOf(topics[s]),
		ReadQueries: mapList(used.readers[s.Name], summarizeQuery), WriteQueries: mapList(used.writers[s.Name], summarizeQuery),
		ClusterStatistics: used.statistics.of(s), ClusterErrorStats: used.errorStats.of(s),
	}
	if extended {
		d.QueryOffsets = mapList(used.writers[s.Name], func(q engine.QueryInfo) ksql.QueryOffsets {
			return ksql.QueryOffsets{GroupID: q.ID, Topics: progressOf(q, topics)}
		})
	}
	return d
}

// progressOf says how far a persistent query has read each of its topics.
func progressOf(q engine.QueryInfo, topics sourceTopics) (progress []ksql.TopicOffsets) {
	for i, offsets := range q.Offsets {
		read := ksql.TopicOffsets{Topic: q.Plan.Scans[i].Source.Topic}
		spans := topics[q.Plan.Scans[i].Source].Offsets
		for partition := range min(len(offsets), len(spans)) { // The topic may have been deleted, or its cluster be away.
			read.Partitions = append(read.Partitions, ksql.PartitionOffsets{
				Partition: partition, LogStartOffset: spans[partition].Start, LogEndOffset: spans[partition].End, ConsumerOffset: offsets[partition],
			})
		}
		progress = append(progress, read)
	}
	return progress
}

func (a *api) listTypes() *ksql.TypeList {
	list := &ksql.TypeList{Types: map[string]ksql.FieldSchema{}}
	for name, t := range a.engine.Catalog().Types {
		list.Types[name] = describeType(t)
	}
	return list
}

var roleNames = map[types.Role]string{types.KeyRole: "KEY", types.HeaderRole: "HEADER"}

func describeColumn(c types.Column) ksql.Field {
	return ksql.Field{Name: c.Name, Schema: describeType(c.Type), Role: roleNames[c.Role], HeaderKey: c.HeaderKey}
}

func describeType(t types.Type) ksql.FieldSchema {
	schema := ksql.FieldSchema{Kind: t.Kind.String()}
	switch t.Kind {
	case types.Decimal:
		schema.Parameters = ksql.DecimalParameters{Precision: t.Precision, Scale: t.Scale}
	case types.Array:
		schema.Member = new(describeType(*t.Elem))
	case types.Map:
		schema.Key, schema.Member = new(describeType(*t.Key)), new(describeType(*t.Elem))
	case types.Struct:
		schema.Fields = mapList(t.Fields, func(f types.Field) ksql.Field { return ksql.Field{Name: f.Name, Schema: describeType(f.Type)} })
	default:
	}
	return schema
}

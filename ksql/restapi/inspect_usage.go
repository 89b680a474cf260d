package restapi

import (
	"maps"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
)

// usage is what the persistent queries do with each source and topic.
type usage struct {
	readers, writers map[string][]engine.QueryInfo // by source
	// As in ksqlDB, metrics are by topic and then by name, and there are none until a query has used the topic.
	statistics, errorStats metrics
}

type metrics map[placedTopic]map[string]int64

type placedTopic struct {
	name      string
	onCluster bool
}

func usageOf(queries []engine.QueryInfo) usage {
	u := usage{map[string][]engine.QueryInfo{}, map[string][]engine.QueryInfo{}, metrics{}, metrics{}}
	for _, q := range queries {
		if !q.Persistent {
			continue
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(q.Plan.SourceNames()))) {
			u.readers[name] = append(u.readers[name], q)
		}
		if len(q.Activity.Steps) > 0 {
			u.count(q)
		}
		if q.Sink != nil {
			u.writers[q.Sink.Name] = append(u.writers[q.Sink.Name], q)
		}
	}
	return u
}

func (u usage) count(q engine.QueryInfo) {
	steps := q.Activity.Steps
	for i, step := range plan.Steps(q.Plan.Root) {
		if scan, ok := step.(*plan.Scan); ok {
			u.statistics.add(scan.Source, ksql.MetricRead, steps[i].Taken)
			for _, drop := range steps[i].Drops {
				if drop.Reason == ksql.DropUndecodable {
					u.errorStats.add(scan.Source, ksql.MetricFailed, drop.Count)
				}
			}
		}
	}
	if q.Sink != nil {
		u.statistics.add(q.Sink, ksql.MetricWritten, steps[len(steps)-1].Emitted)
	}
}

func (m metrics) add(s *plan.Source, name string, n int64) {
	if n == 0 {
		return
	}
	topic := placedTopic{s.Topic, s.OnCluster}
	if m[topic] == nil {
		m[topic] = map[string]int64{}
	}
	m[topic][name] += n
}

func (m metrics) of(s *plan.Source) []ksql.Metric {
	topic := placedTopic{s.Topic, s.OnCluster}
	return mapList(slices.Sorted(maps.Keys(m[topic])), func(name string) ksql.Metric {
		return ksql.Metric{Name: name, Host: host, Value: float64(m[topic][name])}
	})
}

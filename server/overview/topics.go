package overview

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

func (r *Reader) topicsAndSources(found *survey, queries []Query) ([]Topic, []Source) {
	names := slices.Sorted(maps.Keys(found.sources))
	listed := found.listedTopics(names)
	onTopic := map[string][]string{}
	for _, name := range names {
		if d := found.sources[name]; listed[d.Topic].place == d.TopicPlace {
			onTopic[d.Topic] = append(onTopic[d.Topic], name)
		}
	}

	spans := spansByLag(found)
	topics, traffic := []Topic{}, map[string]Traffic{}
	for _, t := range listed {
		if offsets := spans[t.name]; t.end == nil && len(offsets) == t.partitions && t.partitions > 0 {
			t.count(slices.Collect(maps.Values(offsets)))
		}
		var source ksql.SourceDescription
		if on := onTopic[t.name]; len(on) > 0 {
			source = *found.sources[on[0]] // Metrics are the topic's, so each of its sources has the same.
		}
		traffic[t.name] = r.traffic(t, &source)
		topics = append(topics, Topic{Name: t.name, Traffic: traffic[t.name], Sources: onTopic[t.name], Place: t.place, Hides: t.hides})
	}
	slices.SortFunc(topics, func(a, b Topic) int { return cmp.Compare(a.Name, b.Name) })

	readers, writers := links(queries)
	sources := make([]Source, len(names))
	for i, name := range names {
		d := found.sources[name]
		sources[i] = Source{
			Name: name, Kind: strings.ToLower(d.Type), Topic: d.Topic, KeyFormat: d.KeyFormat, ValueFormat: d.ValueFormat,
			Window: strings.ToLower(string(d.WindowType)), Columns: len(d.Fields), Derived: syntax.Classify(d.Statement) == syntax.Persistent,
			Traffic: traffic[d.Topic], Readers: readers[name], Writers: writers[name], Place: d.TopicPlace,
		}
		if t, named := listed[d.Topic]; named && t.place != d.TopicPlace {
			sources[i].Hidden, sources[i].Traffic = true, r.hiddenTraffic(d)
		}
	}
	return topics, sources
}

// listedTopics returns the topics by name, with those that only a source tells of, such as internal ones.
func (s *survey) listedTopics(sources []string) map[string]listedTopic {
	topics := map[string]listedTopic{}
	for _, t := range s.topics {
		topics[t.name] = t
	}
	for _, name := range sources {
		d := s.sources[name]
		if _, listed := topics[d.Topic]; !listed && d.Partitions > 0 {
			topics[d.Topic] = topicOf(d)
		}
	}
	return topics
}

// topicOf is what a source's description says of its topic.
func topicOf(d *ksql.SourceDescription) listedTopic {
	return listedTopic{name: d.Topic, partitions: d.Partitions, place: d.TopicPlace}
}

// hiddenTraffic is that of a source whose topic no list has, as another bears its name.
func (r *Reader) hiddenTraffic(d *ksql.SourceDescription) Traffic {
	t := topicOf(d)
	if d.Log != nil {
		t.id, t.records = d.Log.ID, &d.Log.Records
	}
	return r.traffic(t, d)
}

// spansByLag gathers offsets by topic and partition. ksqlDB gives them only with the lag of a query that reads them.
func spansByLag(found *survey) map[string]map[int]topic.Span {
	spans := map[string]map[int]topic.Span{}
	for _, source := range found.sources {
		for _, query := range source.QueryOffsets {
			for _, read := range query.Topics {
				if spans[read.Topic] == nil {
					spans[read.Topic] = map[int]topic.Span{}
				}
				for _, p := range read.Partitions {
					if p.LogEndOffset >= spans[read.Topic][p.Partition].End {
						spans[read.Topic][p.Partition] = topic.Span{Start: p.LogStartOffset, End: p.LogEndOffset}
					}
				}
			}
		}
	}
	return spans
}

func (r *Reader) traffic(t listedTopic, source *ksql.SourceDescription) Traffic {
	traffic := Traffic{Partitions: t.partitions, Records: t.records, AtMost: t.atMost}
	c, value := counter{"end", t.name, t.id}, t.end
	if value == nil {
		c.kind = "written"
		value, traffic.ActiveAt = total(source.ClusterStatistics, ksql.MetricWritten)
	}
	rate, rose := r.meter.measure(c, value)
	if traffic.Rate = rate; !rose.IsZero() {
		traffic.ActiveAt = rose.UnixMilli()
	}
	// ksqlDB lists no failures until there is one.
	traffic.Failed, _ = total(source.ClusterErrorStats, ksql.MetricFailed)
	if read, _ := total(source.ClusterStatistics, ksql.MetricRead); read != nil && traffic.Failed == nil {
		traffic.Failed = new(int64(0))
	}
	return traffic
}

// total sums a metric over the hosts that report it, and says when it last changed.
func total(metrics []ksql.Metric, name string) (sum *int64, at int64) {
	for _, m := range metrics {
		if m.Name == name {
			sum, at = add(sum, int64(m.Value)), max(at, m.Timestamp)
		}
	}
	return sum, at
}

// add adds to a sum that is nil until it has a term.
func add[N int64 | float64](sum *N, term N) *N {
	if sum != nil {
		term += *sum
	}
	return &term
}

func links(queries []Query) (readers, writers map[string][]string) {
	readers, writers = map[string][]string{}, map[string][]string{}
	for _, q := range queries {
		if q.Push {
			continue
		}
		for _, input := range q.Inputs {
			readers[input.Source] = append(readers[input.Source], q.ID)
		}
		writers[q.Sink] = append(writers[q.Sink], q.ID)
	}
	return readers, writers
}

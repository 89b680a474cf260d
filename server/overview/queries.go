package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
)

func (r *Reader) queries(found *survey, at time.Time) []Query {
	queries, memories := make([]Query, len(found.queries)), map[string]*memory{}
	for i, d := range found.queries {
		q := Query{ID: d.ID, Push: d.QueryType == "PUSH", State: stateOf(d, found.statuses[d.ID]), WaitsFor: clip(d.Waiting, longestLine)}
		if len(d.Sinks) > 0 {
			q.Sink = d.Sinks[0]
		}
		q.Detail = Detail{Hosts: found.statuses[d.ID], Partitions: positionsOf(d, found.sources[q.Sink])}
		r.measureInputs(&q, d, found)
		r.measureOutput(&q, d, found.sources[q.Sink])

		memories[d.ID] = cmp.Or(r.memories[d.ID], &memory{})
		memories[d.ID].recall(&q, d, at)
		queries[i] = q
	}
	r.memories = memories
	slices.SortFunc(queries, func(a, b Query) int { return cmp.Compare(a.ID, b.ID) })
	return queries
}

// StateOf is the state of a query that SHOW QUERIES has listed.
func StateOf(q ksql.RunningQuery) State {
	return stateOf(ksql.QueryDescription{State: q.State, Waiting: q.Waiting}, q.StatusCount)
}

// stateOf goes by the hosts' counts, because ksqlDB describes a paused query as RUNNING.
func stateOf(d ksql.QueryDescription, hosts map[string]int) State {
	switch {
	case hosts["ERROR"] > 0, d.State == "ERROR" && hosts["PAUSED"] == 0:
		return Failed
	case hosts["UNRESPONSIVE"] > 0:
		return Unresponsive
	case hosts["PAUSED"] > 0:
		return Paused
	case d.Waiting != "":
		return Waiting
	default:
		return Running
	}
}

func (r *Reader) measureInputs(q *Query, d ksql.QueryDescription, found *survey) {
	for _, p := range q.Detail.Partitions {
		q.Lag = add(q.Lag, p.Lag)
	}
	q.Inputs = []Input{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.Sources))) {
		input := Input{Source: name}
		for _, p := range q.Detail.Partitions {
			if source := found.sources[name]; source == nil || source.Topic != p.Topic {
				continue
			}
			input.Lag = add(input.Lag, p.Lag)
			// Each partition is measured alone, as one that is first reported would read as a burst.
			if rate, _ := r.meter.measure(counter{"read", q.ID, p.key(name)}, &p.Next); rate != nil {
				input.Rate, q.InRate = add(input.Rate, *rate), add(q.InRate, *rate)
			}
		}
		q.Inputs = append(q.Inputs, input)
	}
}

func (r *Reader) measureOutput(q *Query, d ksql.QueryDescription, sink *ksql.SourceDescription) {
	switch {
	case d.Activity != nil && len(d.Activity.Steps) > 0:
		q.Since, q.Written = d.Activity.Since, &d.Activity.Steps[len(d.Activity.Steps)-1].Emitted
		for _, step := range d.Activity.Steps {
			if strings.HasPrefix(step.Step, "Source") {
				q.Read = add(q.Read, step.Taken)
			}
		}
	case sink != nil && len(sink.WriteQueries) == 1: // ksqlDB counts by topic.
		q.Written, _ = total(sink.ClusterStatistics, ksql.MetricWritten)
	}
	q.OutRate, _ = r.meter.measure(counter{kind: "output", of: q.ID}, q.Written)
	if q.OutRate == nil && q.State == Paused && len(q.Detail.Hosts) == 1 {
		q.OutRate = new(0.0)
	}
}

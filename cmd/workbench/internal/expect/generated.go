package expect

import (
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
)

// generatedTopics is the set of topics that have a generator's records, or
// something made of them. What is read from one depends on chance and the clock.
type generatedTopics map[string]bool

// update also halts the generators, whose topics would never drain.
func (g generatedTopics) update(e *engine.Engine) {
	for _, topic := range e.HaltGenerators() {
		g[topic] = true
	}
	for known := 0; known < len(g); {
		known = len(g)
		for _, q := range e.Queries() {
			if q.Sink != nil && g.readBy(q.Plan) != "" {
				g[q.Sink.Topic] = true
			}
		}
	}
}

// readBy returns one of the topics that a query reads, or "".
func (g generatedTopics) readBy(query *plan.Query) string {
	for _, scan := range query.Scans {
		if g[scan.Source.Topic] {
			return scan.Source.Topic
		}
	}
	return ""
}

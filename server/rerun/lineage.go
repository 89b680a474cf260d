package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// maxDependants bounds the streams and tables that one plan drops.
const maxDependants = 100

// lineage is a source with all that must go before it can.
type lineage struct {
	// sources are in the order to drop them, so the last is the one that changes.
	sources []*source
	// inserts are the INSERT … SELECT queries that read or write any of them.
	inserts []ksql.RunningQuery
	seen    map[string]bool
}

func (c catalog) lineageOf(ctx context.Context, s *source) (*lineage, error) {
	l := &lineage{seen: map[string]bool{}}
	if err := c.trace(ctx, l, s); err != nil {
		return nil, err
	}
	slices.SortFunc(l.inserts, func(a, b ksql.RunningQuery) int { return strings.Compare(a.ID, b.ID) })
	l.inserts = slices.CompactFunc(l.inserts, func(a, b ksql.RunningQuery) bool { return a.ID == b.ID })
	return l, nil
}

func (c catalog) trace(ctx context.Context, l *lineage, s *source) error {
	if l.seen[s.Name] = true; len(l.seen) > maxDependants+1 {
		return fmt.Errorf("more than %d streams and tables depend on it, which is the limit for a plan; drop some of them first", maxDependants)
	}
	// Backwards, so that they are created in the order of their names.
	for _, name := range slices.Backward(slices.Sorted(slices.Values(s.SourceConstraints))) {
		if l.seen[name] {
			continue
		}
		dependant, err := c.source(ctx, name)
		if err == nil && dependant != nil {
			err = c.trace(ctx, l, dependant)
		}
		if err != nil {
			return err
		}
	}
	l.sources = append(l.sources, s)
	l.inserts = append(l.inserts, slices.DeleteFunc(slices.Concat(s.ReadQueries, s.WriteQueries), func(q ksql.RunningQuery) bool { return !isInsert(q) })...)
	return nil
}

// takeDown returns the steps that drop it all. Each of deleteTopics goes with the last source that is on it.
func (l *lineage) takeDown(deleteTopics []string) (steps []Step) {
	for _, q := range l.inserts {
		steps = append(steps, terminate(q.ID))
	}
	for _, s := range l.sources {
		does := "Drop " + s.String()
		drop := &syntax.DropSource{Type: syntax.SourceType(s.Type), Name: syntax.Name{Text: s.Name}}
		if drop.DeleteTopic = slices.Contains(deleteTopics, s.Topic) && l.lastOn(s.Topic) == s; drop.DeleteTopic {
			does += " and delete its topic " + s.Topic
		}
		steps = append(steps, Step{Does: does, sql: syntax.Format(drop)})
	}
	return steps
}

func (l *lineage) lastOn(topic string) *source {
	for _, s := range slices.Backward(l.sources) {
		if s.Topic == topic {
			return s
		}
	}
	return nil
}

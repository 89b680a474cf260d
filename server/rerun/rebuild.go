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

// rebuild plans to drop a source with what depends on it, and to create them all again.
func (c *comparison) rebuild(ctx context.Context, change *sourceChange) (*Plan, error) {
	l := &lineage{seen: map[string]bool{}}
	if err := c.trace(ctx, l, change.old); err != nil {
		return nil, err
	}
	slices.SortFunc(l.inserts, func(a, b ksql.RunningQuery) int { return strings.Compare(a.ID, b.ID) })
	l.inserts = slices.CompactFunc(l.inserts, func(a, b ksql.RunningQuery) bool { return a.ID == b.ID })

	p := newPlan(capital(change.old.String()), change.differences, "dropped and created again")
	for _, q := range l.inserts {
		p.add(terminate(q.ID))
	}
	for _, s := range l.sources {
		p.add(Step{Does: "Drop " + s.String(), sql: fmt.Sprintf("DROP %s %s;", s.Type, syntax.QuoteName(s.Name))})
	}
	created := label(change.wanted.Type, change.wanted.Name.Text)
	p.add(Step{Does: "Create " + created + " from this statement", sql: c.Text})
	p.note("Topics are kept, with their records. Old records are read with the new columns, and one that does not fit them is skipped. " +
		"A push query that is open keeps the old columns until it is run again.")

	restarts, err := c.restore(ctx, p, l)
	if change.wanted.As != nil {
		restarts = slices.Insert(restarts, 0, restart{created, c.session.Properties()})
	}
	p.noteRestarts(restarts)
	return p, err
}

// dependant is a stream, a table or an INSERT … SELECT that a plan takes down and brings back.
type dependant struct {
	label, sql string
	query      *ksql.RunningQuery // nil if it was terminated
}

func (l *lineage) dependants() (all []dependant) {
	for _, s := range slices.Backward(l.sources[:len(l.sources)-1]) {
		all = append(all, dependant{s.String(), s.sendable(), s.query})
	}
	for _, q := range l.inserts {
		all = append(all, dependant{"query " + q.ID, q.QueryString, &q})
	}
	return all
}

// restore adds the steps that bring the dependants back, each with the properties that it had.
func (c *comparison) restore(ctx context.Context, p *Plan, l *lineage) (restarts []restart, err error) {
	var names []string
	for _, d := range l.dependants() {
		step := Step{Does: "Create " + d.label + " again, as it was", sql: d.sql, dependant: d.label}
		if d.query != nil {
			if step.properties, err = c.propertiesOf(ctx, d.query.ID); err != nil {
				return nil, err
			}
		}
		if why, unfit := c.unfit[d.label]; unfit {
			p.abandon(step, why)
			continue
		}
		if state := stateOf(d.query); state == paused || state == terminated {
			p.note(fmt.Sprintf("%s is %s now, and will be running.", capital(d.label), state))
		}
		p.add(step)
		names, restarts = append(names, d.label), append(restarts, restart{d.label, step.properties})
	}
	if len(names) > 0 {
		p.done += ", with " + strings.Join(names, ", ")
	}
	return restarts, nil
}

// restart is a query that a plan starts afresh.
type restart struct {
	label      string
	properties map[string]string
}

func (r restart) fromBeginning() bool {
	return strings.EqualFold(r.properties["auto.offset.reset"]+r.properties["ksql.streams.auto.offset.reset"], "earliest")
}

// noteRestarts says what it means for queries to start afresh on topics that hold their old results.
func (p *Plan) noteRestarts(restarts []restart) {
	labels := map[bool][]string{}
	for _, r := range restarts {
		labels[r.fromBeginning()] = append(labels[r.fromBeginning()], r.label)
	}
	if again := labels[true]; len(again) > 0 {
		p.note(capital(strings.Join(again, ", ")) + ": the input is read again from its beginning, with no state. " +
			"The results are added after the old ones, so a stream gets its rows twice, and a table's topic keeps keys that no longer occur.")
	}
	if onward := labels[false]; len(onward) > 0 {
		p.note(capital(strings.Join(onward, ", ")) + ": state is lost, so counts and windows start from nothing. " +
			"Streams are read from now on, and records that come while the plan runs are missed.")
	}
}

package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
)

// rebuild plans to drop a source with what depends on it, and to create them all again.
func (c *comparison) rebuild(ctx context.Context, change *sourceChange) (*Plan, error) {
	l, err := c.lineageOf(ctx, change.old)
	if err != nil {
		return nil, err
	}
	p := newPlan(capital(change.old.String()), change.differences, "dropped and created again")
	p.add(l.takeDown(nil)...)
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

package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
)

// derive applies CREATE … AS SELECT.
func (d *draft) derive(s *Statement, tree *syntax.CreateSource) (Outcome, error) {
	planned, err := plan.CreateAs(tree, d.env(s))
	if err != nil {
		return Outcome{}, err
	}
	sink := planned.Sink
	replaced, err := d.replacedQuery(planned)
	if err != nil {
		return Outcome{}, syntax.Errorf(tree.Name, "the %s cannot be replaced with this: %v", sink, err).WithHint(dropFirst)
	}
	if err := d.checkInputs(tree.Name, planned); err != nil {
		return Outcome{}, err
	}
	if sink.Partitions, err = d.topics.claimSink(planned, d.stepped); err != nil {
		return Outcome{}, syntax.Errorf(tree.Name, "%v", err)
	}
	if err := d.define(s, tree, sink, serde.Derive); err != nil {
		return Outcome{}, err
	}
	d.warnOfHiding(sink.Topic)
	if replaced != nil {
		return d.addQuery(s, replaced.ID, replaced.Number, planned), nil
	}
	return d.addQuery(s, d.newQueryID("C"+string(sink.Type[:1])+"AS", sink), d.Sequence, planned), nil
}

// replacedQuery returns the query whose state and offsets a new one takes over, if any.
func (d *draft) replacedQuery(planned *plan.Persistent) (*catalog.Query, error) {
	switch writers := d.Writers(planned.Sink.Name); {
	case d.derivesFrom(planned.Sink.Reads, planned.Sink.Name):
		return nil, errors.New("it would be made from itself")
	case len(writers) == 0:
		return nil, nil
	case len(writers) > 1:
		return nil, fmt.Errorf("both %s and %s write to it", writers[0].ID, writers[1].ID)
	default:
		return writers[0], plan.CheckUpgrade(writers[0].Plan.Query, planned.Query)
	}
}

func (d *draft) derivesFrom(sources []string, ancestor string) bool {
	return slices.ContainsFunc(sources, func(name string) bool {
		return name == ancestor || d.derivesFrom(d.Sources[name].Reads, ancestor)
	})
}

func (d *draft) insertSelect(s *Statement, tree *syntax.InsertSelect) (Outcome, error) {
	planned, err := plan.InsertInto(tree, d.env(s))
	if err != nil {
		return Outcome{}, err
	}
	if planned.Sink.OnCluster {
		return Outcome{}, syntax.Errorf(tree.Target, "the %s is on the cluster's topic %s, and no query writes to the cluster", planned.Sink, planned.Sink.Topic).
			WithHint("insert into a stream on a local topic: one that CREATE STREAM … AS SELECT made, or one with a new KAFKA_TOPIC and PARTITIONS")
	}
	if err := d.checkInputs(tree.Target, planned); err != nil {
		return Outcome{}, err
	}
	id := cmp.Or(planned.ID, fmt.Sprintf("INSERTQUERY_%d", d.Sequence))
	if d.Queries[id] != nil {
		return Outcome{}, syntax.Errorf(tree.Target, "there already is a query %s", id)
	}
	return d.addQuery(s, id, d.Sequence, planned), nil
}

func (d *draft) newQueryID(prefix string, sink *plan.Source) string {
	return fmt.Sprintf("%s_%s_%d", prefix, strings.ToUpper(sink.Name), d.Sequence)
}

func (d *draft) addQuery(s *Statement, id string, number int64, planned *plan.Persistent) Outcome {
	d.Queries[id] = catalog.NewQuery(id, number, s.Text, planned, d.env(s))
	outcome := d.command(createID(planned.Sink), "Created query with ID %s", id)
	outcome.QueryID, outcome.Warnings = id, planned.Warnings()
	return outcome
}

var controlled = map[syntax.Action]string{syntax.Terminate: "terminated", syntax.Pause: "paused", syntax.Resume: "resumed"}

func (d *draft) controlQueries(tree *syntax.ControlQuery) (Outcome, error) {
	queries, entity := d.AllQueries(), "ALL"
	if !tree.All {
		q, err := findQuery(d.Catalog, tree.ID)
		if err != nil {
			return Outcome{}, err
		}
		if tree.Action == syntax.Terminate && q.Materializes() {
			return Outcome{}, syntax.Errorf(tree.ID, "%s belongs to the %s", q.ID, q.Sink).WithHint("it ends when the table is dropped")
		}
		queries, entity = []*catalog.Query{q}, q.ID
	}
	for _, q := range queries {
		d.control(q, tree.Action)
	}
	return d.command(strings.ToLower(string(tree.Action))+"/"+entity+"/execute", "Query %s.", controlled[tree.Action]), nil
}

func (d *draft) control(q *catalog.Query, action syntax.Action) {
	switch paused := action == syntax.Pause; {
	case action == syntax.Terminate && !q.Materializes():
		delete(d.Queries, q.ID)
	case action != syntax.Terminate && q.Paused != paused:
		changed := *q
		changed.Paused, d.Queries[q.ID] = paused, &changed
	}
}

func findQuery(c *catalog.Catalog, id syntax.Name) (*catalog.Query, error) {
	if q := c.Queries[strings.ToUpper(id.Text)]; q != nil {
		return q, nil
	}
	return nil, syntax.Errorf(id, "there is no query %s", id).
		WithHint(cmp.Or(syntax.DidYouMean(id.Text, slices.Sorted(maps.Keys(c.Queries))), "SHOW QUERIES lists them"))
}

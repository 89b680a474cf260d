package rerun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// sourceChange is how a CREATE STREAM or TABLE stands to the source of its name.
type sourceChange struct {
	old         *source
	wanted      *syntax.CreateSource
	differences []Difference
	// onlyAdds says that the differences are all columns added at the end.
	onlyAdds bool
	// inferred says that some columns come from the schema registry, which cannot be asked from here.
	inferred bool
}

func (c *comparison) judgeSource(ctx context.Context, tree *syntax.CreateSource) (verdict, error) {
	old, err := c.source(ctx, tree.Name.Text)
	if old == nil {
		return send, err
	}
	subject := capital(old.String())
	change, err := c.compareSource(ctx, old, tree)
	if fault, ok := errors.AsType[*syntax.Error](err); ok && tree.IfNotExists {
		return leftAlone(subject, "It could not be created from this statement: "+fault.Msg), nil
	}
	if err != nil {
		return verdict{}, err
	}
	var idleQuery []Difference
	if tree.As != nil && old.tree != nil && old.tree.As != nil {
		idleQuery = differ("its query", stateOf(old.query), running)
	}
	same := len(change.differences) == 0
	change.differences = append(change.differences, idleQuery...)
	switch {
	case len(change.differences) == 0:
		return change.matches(subject), nil
	case tree.IfNotExists:
		return keptByIfNotExists(subject, change.differences), nil
	case same && stateOf(old.query) == paused:
		return verdict{plan: resume(subject, old.query)}, nil
	}
	plan, err := c.planChange(ctx, change)
	return verdict{plan: plan}, err
}

func (change *sourceChange) matches(subject string) verdict {
	switch {
	case change.inferred && change.wanted.OrReplace: // That is how a newer schema is taken up.
		return send
	case change.inferred:
		return idle(subject + " exists already, and was left with the columns that the schema registry gave it")
	case change.wanted.As != nil:
		return idle(fmt.Sprintf("%s is unchanged; query %s is running", subject, change.old.query.ID)).runBy(change.old.query)
	default:
		return unchanged(subject)
	}
}

func (c *comparison) compareSource(ctx context.Context, old *source, tree *syntax.CreateSource) (*sourceChange, error) {
	change := &sourceChange{old: old, wanted: tree}
	if old.tree == nil {
		change.differences = []Difference{{What: "its definition", Now: "text that the workbench cannot parse", Wanted: "this statement"}}
		return change, nil
	}
	settings, err := c.settings(ctx)
	if err != nil {
		return nil, err
	}
	with := wantedProperties(tree, settings)
	others := slices.Concat(differ("its kind", kindOf(old.tree), kindOf(tree)), compareProperties(old, with))
	var now, wanted types.Schema
	if tree.As == nil {
		now, wanted, err = c.declaredColumns(ctx, change, with)
	} else {
		now = old.Schema()
		wanted, err = c.explainedColumns(ctx, tree)
	}
	if err != nil {
		return nil, err
	}
	if tree.As != nil && old.tree.As != nil {
		clauses, err := c.compareQueries(ctx, old.tree.As, tree.As)
		if err != nil {
			return nil, err
		}
		others = append(others, clauses...)
	}
	change.differences = slices.Concat(compareColumns(now, wanted), others)
	change.onlyAdds = len(others) == 0 && onlyAdds(now, wanted)
	return change, nil
}

func kindOf(tree *syntax.CreateSource) string {
	switch kind := strings.ToLower(string(tree.Type)); {
	case tree.ReadOnly:
		return "a read-only " + kind
	case tree.As != nil:
		return "a " + kind + " made by a query"
	default:
		return "a " + kind + " on a topic"
	}
}

// explainedColumns has the server say what a query gives now, which a * or a
// missing alias leaves open. It explains it under a name that is free.
func (c *comparison) explainedColumns(ctx context.Context, tree *syntax.CreateSource) (types.Schema, error) {
	head := fmt.Sprintf("EXPLAIN CREATE %s %s", tree.Type, c.freeName)
	explained, err := answer[*ksql.ExplainedQuery](ctx, c.catalog, head+c.Text[tree.Name.End:])
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && isRefusal(err) {
		at := tree.Name.Span
		if refusal.Span != nil && refusal.Span.Start >= len(head) {
			at = refusal.Span.Shift(tree.Name.End - len(head))
		}
		return nil, syntax.Errorf(at, "%s", strings.ReplaceAll(refusal.Message, c.freeName, tree.Name.Text)).WithHint(refusal.Hint)
	}
	if explained == nil {
		return nil, err
	}
	return explained.Query.Schema(), nil
}

func (c *comparison) planChange(ctx context.Context, change *sourceChange) (*Plan, error) {
	if err := change.checkTopic(); err != nil {
		return nil, err
	}
	replacement := c.Text
	if tree := change.wanted; !tree.OrReplace {
		afterCreate := tree.Start + len("CREATE")
		replacement = c.Text[:afterCreate] + " OR REPLACE" + c.Text[afterCreate:]
	}
	switch replaces, err := c.canReplace(ctx, change, replacement); {
	case err != nil:
		return nil, err
	case replaces:
		return c.replace(change, replacement), nil
	default:
		return c.rebuild(ctx, change)
	}
}

// checkTopic refuses what no plan can do, since topics are kept.
func (change *sourceChange) checkTopic() error {
	asks := func(name string) bool {
		return slices.ContainsFunc(change.differences, func(d Difference) bool { return d.What == name })
	}
	if !asks(partitions) || asks(kafkaTopic) {
		return nil
	}
	old := change.old
	return syntax.Errorf(change.wanted.Name, "the topic %s has PARTITIONS=%d, and that cannot be changed from here", old.Topic, old.Partitions).
		WithHint(fmt.Sprintf("name another KAFKA_TOPIC, or first delete the topic and its records with DROP %s %s DELETE TOPIC;", old.Type, syntax.QuoteName(old.Name)))
}

func (c *comparison) canReplace(ctx context.Context, change *sourceChange, replacement string) (bool, error) {
	old, wanted := change.old, change.wanted
	switch {
	case c.irreplaceable || old.tree == nil || wanted.ReadOnly || kindOf(old.tree) != kindOf(wanted) || old.Partitions == 0:
		return false, nil
	case wanted.As == nil:
		return change.onlyAdds, nil
	case stateOf(old.query) == failing: // It would take over what makes the query fail.
		return false, nil
	}
	_, err := c.session.Execute(ctx, "EXPLAIN "+replacement)
	if _, refused := errors.AsType[*ksql.Error](err); refused {
		return false, nil
	}
	return true, err
}

func (c *comparison) replace(change *sourceChange, replacement string) *Plan {
	old := change.old
	p := newPlan(capital(old.String()), change.differences, "replaced")
	p.add(Step{Does: "Replace " + old.String(), sql: replacement, replaces: true})
	switch {
	case change.wanted.As == nil:
		p.note("The topic and its records are kept. A record that lacks a new column gives NULL for it.")
	case old.query == nil:
		p.note("The topic and its records are kept.")
		p.noteRestarts([]restart{{old.String(), c.session.Properties()}})
	default:
		p.note("The query keeps its state and its place in its input. What it has written stays as it is, and the change applies from now on.")
	}
	if len(old.ReadQueries) > 0 {
		p.note("The queries that read it go on with the columns that they have.")
	}
	return p
}

func resume(subject string, q *ksql.RunningQuery) *Plan {
	p := newPlan(subject, differ("its query", paused, running), "resumed")
	p.Title, p.resumed = subject+" is paused", q.ID
	p.add(Step{Does: "Resume query " + q.ID, sql: "RESUME " + syntax.QuoteName(q.ID) + ";"})
	p.note("The query goes on from where it was paused.")
	return p
}

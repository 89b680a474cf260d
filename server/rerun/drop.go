package rerun

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// ErrChanged means that a Drop is no longer the one that was agreed to.
var ErrChanged = errors.New("nothing was dropped, since what would go has changed; look at it again")

// Drop is how to drop a stream or table with all that depends on it. Nothing in it is secret.
type Drop struct {
	// Steps keep every topic.
	Steps []Step `json:"steps"`
	// Sources counts the streams and tables that go.
	Sources int         `json:"sources"`
	Topics  []DropTopic `json:"topics"`
	// Definitions is a script that creates them all again.
	Definitions string `json:"definitions"`

	lineage *lineage
}

// DropTopic is the topic of a source that goes.
type DropTopic struct {
	Name string `json:"name"`
	// Stays says why it cannot be deleted, if it cannot.
	Stays string `json:"stays,omitempty"`
}

// Consent is a yes to a Drop.
type Consent struct {
	// Steps are the SQL of the steps that were shown.
	Steps        []string `json:"steps"`
	DeleteTopics []string `json:"deleteTopics"`
}

// PlanDrop changes nothing. The name is exact.
func PlanDrop(ctx context.Context, session *ksql.Session, name string) (*Drop, error) {
	c := catalog{session}
	root, err := c.source(ctx, name)
	if err != nil {
		return nil, err
	}
	if root == nil {
		return nil, fmt.Errorf("there is no stream or table %s", syntax.QuoteName(name))
	}
	l, err := c.lineageOf(ctx, root)
	if err != nil {
		return nil, err
	}
	var p Plan
	p.add(l.takeDown(nil)...)
	definitions := append([]dependant{{sql: root.sendable()}}, l.dependants()...)
	d := &Drop{Steps: p.Steps, Sources: len(l.sources), lineage: l}
	d.Definitions = list(definitions, "\n\n", func(one dependant) string { return Step{sql: one.sql}.shown() })
	d.Topics, err = c.topicsOf(ctx, l)
	return d, err
}

func (c catalog) topicsOf(ctx context.Context, l *lineage) (topics []DropTopic, err error) {
	streams, streamsErr := answer[*ksql.StreamList](ctx, c, "SHOW STREAMS")
	tables, tablesErr := answer[*ksql.TableList](ctx, c, "SHOW TABLES")
	if streams == nil || tables == nil {
		return nil, errors.Join(errors.New("the streams and tables cannot be listed"), streamsErr, tablesErr)
	}
	others := slices.DeleteFunc(slices.Concat(streams.Streams, tables.Tables), func(s ksql.Source) bool { return l.seen[s.Name] })
	for _, s := range l.sources {
		if l.lastOn(s.Topic) != s {
			continue
		}
		topic := DropTopic{Name: s.Topic}
		sharing := func(other ksql.Source) bool { return other.Topic == s.Topic && other.TopicPlace == s.TopicPlace }
		if s.TopicPlace == ksql.OnCluster {
			topic.Stays = "it is the cluster's"
		} else if i := slices.IndexFunc(others, sharing); i >= 0 {
			topic.Stays = "the " + label(syntax.SourceType(others[i].Type), others[i].Name) + " is also on it"
		} else if s.tree != nil && s.tree.ReadOnly {
			topic.Stays = "the " + s.String() + " is read-only"
		}
		topics = append(topics, topic)
	}
	return topics, nil
}

// CarryOut has the server try the whole drop, and only then makes it. It returns
// the statements that ran. If it fails once it has begun, the error is a [*Halt].
func (d *Drop) CarryOut(ctx context.Context, session *ksql.Session, consent Consent) (ran string, err error) {
	shown := slices.EqualFunc(d.Steps, consent.Steps, func(step Step, sql string) bool { return step.SQL == sql })
	if !shown || slices.ContainsFunc(consent.DeleteTopics, func(name string) bool { return !slices.Contains(d.Topics, DropTopic{Name: name}) }) {
		return "", ErrChanged
	}
	var p Plan
	p.add(d.lineage.takeDown(consent.DeleteTopics)...)
	switch step, err := p.firstRefused(ctx, session); {
	case step != nil:
		return "", refusedStep(*step, err)
	case err != nil:
		return "", err
	}
	if _, err := p.carryOut(ctx, session); err != nil {
		return "", err
	}
	return script(p.Steps), nil
}

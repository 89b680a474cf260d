package testrunner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/syntax"
)

// A queryFailure is a persistent query that stopped at a record, and not by a bug.
type queryFailure struct{ error }

// A refusal is a statement that the engine turned down on purpose.
type refusal struct {
	cause  *engine.Error
	script string
	last   bool // whether it is about the script's last statement
}

func (r *refusal) Error() string {
	at := syntax.Locate(r.script, r.cause.Span.Start)
	line := strings.Split(r.script, "\n")[at.Line-1]
	text := fmt.Sprintf("%d:%d: %s\n  %s", at.Line, at.Column, r.cause.Msg, strings.TrimSpace(line))
	if r.cause.Hint != "" {
		text += "\n  hint: " + r.cause.Hint
	}
	return text
}

// refusalIn places a deliberate error in its script, and passes any other on.
func refusalIn(script string, err error) error {
	cause, ok := errors.AsType[*engine.Error](err)
	if !ok || errors.Is(err, engine.ErrInternal) {
		return err
	}
	pieces := syntax.Split(script)
	return &refusal{cause: cause, script: script, last: len(pieces) > 0 && cause.Span.Start >= pieces[len(pieces)-1].Start}
}

// runStepped runs a case of persistent queries, one query after another.
func (c *testCase) runStepped(ctx context.Context) error {
	return onBench(engine.Config{Stepped: true, Functions: c.functions}, func(b bench) error {
		err := b.execute(ctx, c)
		if err == nil {
			err = b.feed(ctx, c.Inputs)
		}
		switch {
		case c.ExpectedException != nil:
			return c.ExpectedException.judge(err)
		case err != nil:
			return err
		case len(b.Queries()) == 0:
			return errors.New("the statements leave no persistent query to test")
		}
		judge := outputJudge{bench: b, anyTimeForZero: len(c.Inputs) == 0, inexact: c.inexactNumbers()}
		return errors.Join(judge.all(ctx, c.Outputs), c.Post.judge(b))
	})
}

func (b bench) execute(ctx context.Context, c *testCase) error {
	script := strings.Join(c.Statements, "\n")
	statements, err := engine.Parse(script, engine.Session{Properties: c.properties()})
	if err != nil {
		return refusalIn(script, err)
	}
	if err := b.setUp(ctx, c, statements, true); err != nil {
		return err
	}
	for _, s := range statements {
		c.leavePartitionsToTopics(s)
		if err := b.executeOne(ctx, s); err != nil {
			return refusalIn(script, err)
		}
	}
	return nil
}

// leavePartitionsToTopics lets an entry of "topics" overrule the PARTITIONS of a statement on that topic.
func (c *testCase) leavePartitionsToTopics(s *engine.Statement) {
	tree, ok := s.Tree.(*syntax.CreateSource)
	if ok && slices.ContainsFunc(c.Topics, func(t topicSpec) bool { return t.Name == topicOf(tree, s.Session.Properties) }) {
		tree.With = slices.DeleteFunc(tree.With, func(p *syntax.Property) bool { return strings.EqualFold(p.Name.Text, "PARTITIONS") })
	}
}

// executeOne fails for a statement whose answer nothing would check.
func (b bench) executeOne(ctx context.Context, s *engine.Statement) error {
	if kind := s.Tree.Kind(); slices.Contains([]syntax.Kind{syntax.Pull, syntax.Push, syntax.Print, syntax.Show}, kind) {
		return fmt.Errorf("this kind of test cannot judge the answer to %s", s.Text)
	}
	_, err := b.Execute(ctx, s)
	return err
}

func (b bench) feed(ctx context.Context, records []record) error {
	inputs, err := b.encode(records)
	if err != nil {
		return err
	}
	for _, query := range b.Queries() {
		all, err := b.withStored(ctx, inputs, query)
		if err != nil {
			return err
		}
		if err := b.Feed(query.ID, all); err != nil {
			return failedQuery(err)
		}
	}
	return nil
}

func failedQuery(err error) error {
	if err == nil || errors.Is(err, engine.ErrInternal) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return queryFailure{err}
}

// withStored adds the content of each topic that the query reads and that has no inputs.
func (b bench) withStored(ctx context.Context, inputs []engine.Input, query engine.QueryInfo) ([]engine.Input, error) {
	inputs = slices.Clip(inputs)
	for _, scan := range query.Plan.Scans {
		name := scan.Source.Topic
		if slices.ContainsFunc(inputs, func(in engine.Input) bool { return in.Topic == name }) {
			continue
		}
		partitions, err := b.read(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, r := range slices.Concat(partitions...) {
			inputs = append(inputs, engine.Input{Topic: name, Record: r})
		}
	}
	return inputs, nil
}

// judge goes by the last word of the Java class, which tells at what point a run must fail.
func (e *expectedError) judge(err error) error {
	refused, isRefusal := errors.AsType[*refusal](err)
	_, isQueryFailure := errors.AsType[queryFailure](err)
	switch {
	case err == nil:
		return e.missed()
	case !isRefusal && !isQueryFailure:
		return fmt.Errorf("the test expects a refusal, which this is not: %w", err)
	case isRefusal && e.is("StreamsException"):
		return fmt.Errorf("the test expects a query to fail on its input, but a statement was refused: %w", err)
	case isQueryFailure && e.Type != "" && !e.is("StreamsException"):
		return fmt.Errorf("the test expects a statement to be refused, but %w", err)
	case isRefusal && e.is("KsqlStatementException") && !refused.last && refused.cause.Kind != engine.BadSyntax:
		return fmt.Errorf("the test expects the last statement to be refused, but an earlier one was: %w", err)
	default:
		return nil
	}
}

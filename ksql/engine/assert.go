package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// eventually tries an assertion until it holds or its TIMEOUT, by default a second, has passed.
func eventually(ctx context.Context, s *Statement, timeout *syntax.Duration, failure func() error) error {
	deadline := time.Now().Add(time.Second)
	if timeout != nil {
		deadline = time.UnixMilli(time.Now().UnixMilli() + timeout.Millis())
	}
	for {
		err := failure()
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) || !sleep.For(ctx, 50*time.Millisecond) {
			return s.refusal(AssertionFailed, syntax.Errorf(s.Tree, "%v", err))
		}
	}
}

// existence says why something is not as asserted.
func existence(what string, exists, notExists bool) error {
	switch {
	case exists && notExists:
		return fmt.Errorf("the %s exists", what)
	case !exists && !notExists:
		return fmt.Errorf("there is no %s", what)
	default:
		return nil
	}
}

func (e *Engine) assertTopic(ctx context.Context, s *Statement, tree *syntax.AssertTopic) error {
	request, err := plan.RequestedTopic(tree)
	if err != nil {
		return err
	}
	return eventually(ctx, s, tree.Timeout, func() error {
		var description topic.Description
		found, err := e.Topics().Topic(ctx, tree.Topic.Text)
		if err == nil {
			description, err = found.Describe(ctx)
		}
		switch {
		case err != nil && !errors.Is(err, topic.ErrNotFound) && !errors.Is(err, topic.ErrDeleted):
			return err
		case err == nil && !tree.NotExists:
			return checkTopic(tree.Topic.Text, description, request)
		default:
			return existence("topic "+tree.Topic.Text, err == nil, tree.NotExists)
		}
	})
}

func (e *Engine) assertSchema(ctx context.Context, s *Statement, tree *syntax.AssertSchema) error {
	what, subject, id := "schema", tree.Subject.Text, 0
	if subject != "" {
		what += " under the subject " + subject
	}
	if tree.ID != nil {
		value, _, err := plan.Evaluate(tree.ID)
		if id = int(value.Int()); err != nil || value.Kind() != types.Integer || id < 1 {
			return syntax.Errorf(tree.ID, "a schema's id is a whole number from 1 up")
		}
		what += fmt.Sprintf(" with the id %d", id)
	}
	if subject == "" && id == 0 {
		return syntax.Errorf(tree, "ASSERT SCHEMA needs a SUBJECT or an ID")
	}
	return eventually(ctx, s, tree.Timeout, func() error {
		err := e.findSchema(subject, id)
		if err != nil && !errors.Is(err, registry.ErrNotFound) {
			return err
		}
		return existence(what, err == nil, tree.NotExists)
	})
}

// findSchema takes "" for any subject, and 0 for any id.
func (e *Engine) findSchema(subject string, id int) error {
	schemas := e.Schemas()
	if subject == "" {
		_, err := schemas.Schema(id)
		return err
	}
	version, err := schemas.Version(subject, registry.Latest)
	for err == nil && id != 0 && version.ID != id {
		version, err = schemas.Version(subject, version.Number-1)
	}
	return err
}

package rerun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/results"
)

// rehearse has the server try a plan without changing anything. It reports
// whether a refusal has led to another plan, which needs its own yes.
func (c *comparison) rehearse(ctx context.Context, p *Plan) (revised bool, err error) {
	for {
		step, err := p.firstRefused(ctx, c.session)
		switch {
		case step == nil:
			return revised, err
		case step.replaces:
			c.irreplaceable = true
			return true, nil
		case step.dependant == "":
			return false, refusedStep(*step, err)
		}
		c.unfit[step.dependant], revised = firstLine(results.Redact(step.sql, err.Error())), true
		v, err := c.judge(ctx)
		// Only what has had a yes is sent, even to be tried.
		if err != nil || v.plan == nil || !v.plan.isPartOf(p) {
			return true, err
		}
		p = v.plan
	}
}

func (p *Plan) isPartOf(whole *Plan) bool {
	return !slices.ContainsFunc(p.Steps, func(step Step) bool {
		return !slices.ContainsFunc(whole.Steps, func(agreed Step) bool { return agreed.sql == step.sql })
	})
}

// firstRefused returns the step that the server would refuse, with its refusal.
func (p *Plan) firstRefused(ctx context.Context, session *ksql.Session) (*Step, error) {
	statements := make([]string, len(p.Steps))
	for i, step := range p.Steps {
		statements[i] = step.sql
	}
	if p.trial != "" {
		statements = []string{p.trial}
	}
	err := session.Check(ctx, statements...)
	if _, refused := errors.AsType[*ksql.Error](err); !refused {
		return nil, err
	}
	// A refusal does not say which statement it is about.
	after := sort.Search(len(statements)-1, func(n int) bool { return session.Check(ctx, statements[:len(statements)-1-n]...) == nil })
	return &p.Steps[len(p.Steps)-1-after], err
}

func refusedStep(step Step, err error) error {
	refusal := &ksql.Error{Message: fmt.Sprintf("nothing was changed, since the step “%s” would fail: %v", step.Does, err)}
	if cause, ok := errors.AsType[*ksql.Error](err); ok {
		refusal.Hint = cause.Hint
	}
	return refusal
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

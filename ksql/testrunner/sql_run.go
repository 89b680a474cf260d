package testrunner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// An expectable error is one that satisfies --@expected.error.
type expectable struct{ error }

// A sqlRun is a SQL test under way.
type sqlRun struct {
	bench
	session  engine.Session
	asserted map[string]int // how many of each topic's records ASSERT has taken
	scripts  []string       // those that RUN SCRIPT is inside
}

func (t *sqlTest) run(ctx context.Context) error {
	announced := t.index(errorDirective)
	if (announced < 0) != (t.index(messageDirective) < 0) {
		return errors.New("--@expected.error and --@expected.message only come as a pair")
	}
	return onBench(engine.Config{Stepped: true, Functions: t.functions}, func(b bench) error {
		r := sqlRun{bench: b, asserted: map[string]int{}}
		r.session.Properties = map[string]string{"auto.offset.reset": "latest"}
		for i, s := range t.steps {
			if err := r.step(ctx, s); err != nil {
				if _, ok := errors.AsType[expectable](err); ok && 0 <= announced && announced < i {
					return nil
				}
				return err
			}
		}
		if announced >= 0 {
			return (&expectedError{Message: t.steps[t.index(messageDirective)].text}).missed()
		}
		return nil
	})
}

func (t *sqlTest) index(directive string) int {
	return slices.IndexFunc(t.steps, func(s step) bool { return s.directive == directive })
}

func (r *sqlRun) step(ctx context.Context, s step) (err error) {
	switch path, isScript := cutWords(s.text, "RUN", "SCRIPT"); {
	case s.directive != "":
		return nil
	case isScript:
		err = r.runScript(ctx, path)
	case isTestAssertion(s.text):
		err = r.assert(ctx, s.text)
	default:
		err = explain(r.statement(ctx, s.text))
	}
	if err != nil {
		return s.fail(err)
	}
	return nil
}

// explain adds a refusal's hint, and marks what a test may expect. A syntax
// error is not among that, so that a slip of the pen cannot make a test pass.
func explain(err error) error {
	if _, ok := errors.AsType[queryFailure](err); ok {
		return expectable{err}
	}
	refused, ok := errors.AsType[*engine.Error](err)
	if !ok || errors.Is(err, engine.ErrInternal) {
		return err
	}
	if refused.Hint != "" {
		err = fmt.Errorf("%w (%s)", err, refused.Hint)
	}
	if refused.Kind == engine.BadSyntax {
		return err
	}
	return expectable{err}
}

func (r *sqlRun) statement(ctx context.Context, text string) error {
	statements, err := engine.Parse(text, r.session)
	if err != nil {
		return err
	}
	s := statements[0]
	r.session = s.Session
	if tree, ok := s.Tree.(*syntax.CreateSource); ok {
		if u := useOf(tree, r.env()); u.declared != nil {
			_ = r.ensureTopic(ctx, u.topic, u.declared.Topic, 1) // The statement will say what is wrong.
		}
	}
	if err := r.executeOne(ctx, s); err != nil || s.Tree.Kind() != syntax.Insert {
		return err
	}
	return failedQuery(r.Drain(ctx))
}

func (r *sqlRun) env() plan.Env {
	env := r.Catalog()
	env.Properties = r.session.Properties
	return env
}

// runScript takes what follows RUN SCRIPT.
func (r *sqlRun) runScript(ctx context.Context, argument string) error {
	parsed, _ := syntax.ParseExpr(strings.TrimSuffix(argument, ";"))
	name, ok := parsed.(*syntax.Literal)
	if !ok || name.Value.Kind() != types.String {
		return errors.New("RUN SCRIPT takes a file's path in single quotes")
	}
	path := name.Value.Text()
	if slices.Contains(r.scripts, path) {
		return fmt.Errorf("%s runs itself", path)
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	r.scripts = append(r.scripts, path)
	defer func() { r.scripts = r.scripts[:len(r.scripts)-1] }()
	for _, s := range stepsOf(path, text) {
		if err := r.step(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

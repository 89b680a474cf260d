package rerun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

// Plan is how to get from what exists to what a statement asks for. What it exports holds no secret.
type Plan struct {
	// Title is as in "Stream ORDERS differs from this statement".
	Title       string       `json:"title"`
	Differences []Difference `json:"differences,omitempty"`
	Steps       []Step       `json:"steps"`
	// Losses say which dependants are dropped for good, and why.
	Losses []string `json:"losses,omitempty"`
	// Notes say what becomes of records and state.
	Notes []string `json:"notes,omitempty"`

	subject string
	done    string // what it will have done to the subject
	doubted string // why the subject may differ in ways that cannot be told
	resumed string // the id of the query that it lets go on
	// abandoned would bring back the Losses, if they were mended.
	abandoned []Step
	// trial, if there is one, is checked in place of the steps.
	trial string
}

// Step is one statement of a Plan.
type Step struct {
	Does string `json:"does"`
	SQL  string `json:"sql"`

	sql      string
	replaces bool
	// dependant is set if the step brings one back. It runs with its own properties, not the session's.
	dependant  string
	properties map[string]string
}

func newPlan(subject string, differences []Difference, done string) *Plan {
	return &Plan{Title: subject + " differs from this statement", Differences: differences, subject: subject, done: done}
}

func (p *Plan) add(steps ...Step) {
	for _, step := range steps {
		step.SQL = step.shown()
		p.Steps = append(p.Steps, step)
	}
}

func (p *Plan) note(text string) { p.Notes = append(p.Notes, text) }

func (p *Plan) doubt(why string) {
	if p.doubted = why; len(p.Differences) == 0 {
		p.Title = p.subject + " exists, and may differ from this statement"
	}
	p.note(why)
}

func (p *Plan) abandon(step Step, why string) {
	p.abandoned = append(p.abandoned, step)
	p.Losses = append(p.Losses, fmt.Sprintf("%s would no longer work, and is not created again: %s", capital(step.dependant), why))
}

// ifNeeded returns the plan, unless there is nothing for it to do or the statement asks for nothing.
func (p *Plan) ifNeeded(ifNotExists bool) verdict {
	switch same := len(p.Differences) == 0; {
	case same && p.doubted == "":
		return unchanged(p.subject)
	case same && ifNotExists:
		return leftAlone(p.subject)
	case ifNotExists:
		return keptByIfNotExists(p.subject, p.Differences)
	default:
		return verdict{plan: p}
	}
}

func (p *Plan) passedOver() Outcome {
	if len(p.Differences) == 0 {
		return leftAlone(p.subject).Outcome
	}
	return leftAlone(p.subject, "It differs from this statement: "+spell(p.Differences)+".").Outcome
}

// String is the plan for a terminal.
func (p *Plan) String() string {
	lines := []string{p.Title + "."}
	for _, d := range p.Differences {
		lines = append(lines, "  - "+d.String())
	}
	lines = append(lines, "The plan:")
	for i, step := range p.Steps {
		lines = append(lines, fmt.Sprintf("  %d. %s", i+1, step.Does))
	}
	return strings.Join(slices.Concat(lines, p.Losses, p.Notes), "\n")
}

// shown is the step as a script, without its secrets.
func (s Step) shown() string {
	var before, after []string
	for _, name := range slices.Sorted(maps.Keys(s.properties)) {
		before = append(before, syntax.Format(&syntax.Set{Name: name, Value: results.Mask(name, s.properties[name])}))
		after = append(after, syntax.Format(&syntax.Unset{Name: name}))
	}
	statement := syntax.Piece{Text: s.sql}.Terminated()
	if s.dependant == "" { // A dependant's is what DESCRIBE shows, and must stay whole.
		statement = results.MaskStatement(statement)
	}
	return strings.Join(slices.Concat(before, []string{statement}, after), "\n")
}

func script(steps []Step) string { return list(steps, "\n", Step.shown) }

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

func (p *Plan) carryOut(ctx context.Context, session *ksql.Session) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	ctx = context.WithoutCancel(ctx) // A closed tab must not leave it half done.
	result := results.Result{Message: p.subject + " " + p.done, Warnings: p.Losses, QueryID: p.resumed}
	for i, step := range p.Steps {
		entities, err := step.session(session).Execute(ctx, step.sql)
		if err != nil {
			return Outcome{}, &Halt{
				Step: step.Does, Cause: results.Redact(step.sql, err.Error()),
				Done: script(p.Steps[:i]), Remaining: script(slices.Concat(p.Steps[i:], p.abandoned)),
			}
		}
		if step.dependant == "" {
			result.QueryID = cmp.Or(results.StartedQuery(entities), result.QueryID)
		}
	}
	if len(p.abandoned) > 0 {
		result.Tables = []results.Table{{Title: "Not created again", Text: script(p.abandoned), Runnable: true}}
	}
	return Outcome{Result: result}, nil
}

func (s Step) session(users *ksql.Session) *ksql.Session {
	session := users.WithoutVariables()
	if s.dependant != "" {
		for name := range session.Properties() {
			session.Unset(name)
		}
		for name, value := range s.properties {
			session.Set(name, value)
		}
	}
	return session
}

// Halt is the failure of a plan that had begun. It holds no secret.
type Halt struct {
	Step, Cause string
	// Done and Remaining are scripts. Remaining starts with the step that failed,
	// and may be the only copy of the definitions in it.
	Done, Remaining string
}

func (h *Halt) Error() string {
	return fmt.Sprintf("the plan stopped at the step “%s”: %s", h.Step, h.Cause)
}

package rerun

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/results"
)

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

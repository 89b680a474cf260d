package rerun

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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

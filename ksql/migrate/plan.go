package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// A Migrator works on one project and one server.
type Migrator struct {
	Client  *ksql.Client
	Project *Project
	// Variables are defined at the start of each file.
	Variables map[string]string
	// Until, unless it is 0, is the last version to apply.
	Until int
	// Retry takes a version that is Running to have been cut off.
	Retry bool
	// Redact, if it is set, hides a statement's secrets in a text: the statement itself, or an error about it.
	Redact func(statement, text string) string
}

// ErrRunning is wrapped by the refusal to go on past a version that is Running.
var ErrRunning = errors.New("another run may be under way")

// A Plan is what applying would do.
type Plan struct {
	Steps []Step
	// Warnings tell of skipped versions, and of statements that are probably wrong.
	Warnings []string

	history history
}

// A Step is a file that is due.
type Step struct {
	File
	Statements []Statement
}

// A Statement is one of a file's.
type Statement struct {
	// SQL has its variables filled in.
	SQL string
	// Place is FILE:LINE.
	Place string

	written string
}

// Plan checks the applied files against their checksums, and reads those that are due. It writes nothing.
func (m *Migrator) Plan(ctx context.Context) (*Plan, error) {
	if m.Until != 0 && !slices.ContainsFunc(m.Project.Files, func(f File) bool { return f.Version == m.Until }) {
		return nil, fmt.Errorf("%s has no version %d", m.Project.Dir, m.Until)
	}
	h, err := m.readHistory(ctx)
	if err != nil {
		return nil, err
	}
	plan := &Plan{history: h}
	var refusals []error
	for _, e := range m.Project.compare(h) {
		switch {
		case e.State == Changed || e.State == Missing:
			refusals = append(refusals, errors.New(e.Problem))
		case e.State == Running && !m.Retry:
			refusals = append(refusals, fmt.Errorf("%s: %w", e.Problem, ErrRunning))
		case e.State == Skipped && e.file != nil:
			plan.Warnings = append(plan.Warnings, e.Problem)
		case e.State != Migrated && e.file != nil && e.Version <= cmp.Or(m.Until, maxVersion):
			refusals = append(refusals, m.add(plan, *e.file))
		}
	}
	return plan, errors.Join(refusals...)
}

func (m *Migrator) add(plan *Plan, f File) error {
	switch {
	case !f.isText():
		return fmt.Errorf("%s is not UTF-8: save it in that encoding", f.Path)
	case strings.TrimSpace(f.text) == "":
		return fmt.Errorf("%s is empty, and could not be changed once applied: write its statements, or a comment if it is to do nothing", f.Path)
	}
	step, defined := Step{File: f}, syntax.Definitions{}
	for name, value := range m.Variables {
		defined[strings.ToUpper(name)] = value
	}
	line, counted := 1, 0
	for _, piece := range syntax.Split(f.text) {
		line, counted = line+strings.Count(f.text[counted:piece.Start], "\n"), piece.Start
		st := Statement{Place: fmt.Sprintf("%s:%d", f.Path, line), written: piece.Terminated()}
		if takeOn(st.written, defined) {
			continue
		}
		if err := st.prepare(defined); err != nil {
			return m.blame(st, err)
		}
		if _, err := syntax.ParseStatement(st.SQL); err != nil { // A newer server may know better.
			plan.Warnings = append(plan.Warnings, m.blame(st, err).Error())
		}
		if unfilled := reference.FindString(st.SQL); unfilled != "" && syntax.Classify(st.SQL) != syntax.Connector { // Connectors have templates of their own.
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("%s: %s is not defined, and stays as it is", st.Place, unfilled))
		}
		step.Statements = append(step.Statements, st)
	}
	plan.Steps = append(plan.Steps, step)
	return nil
}

var reference = regexp.MustCompile(`\$\{\w+\}`)

// takeOn carries out a DEFINE or UNDEFINE, and reports whether the statement is one.
func takeOn(statement string, defined syntax.Definitions) bool {
	filled, _ := syntax.Substitute(statement, defined) // If that fails, so will preparing it.
	tree, err := syntax.ParseStatement(filled)
	return err == nil && defined.Apply(tree)
}

// prepare fills in the statement's variables, and refuses what a migration cannot hold.
func (st *Statement) prepare(defined syntax.Definitions) (err error) {
	if st.SQL, err = syntax.Substitute(st.written, defined); err != nil {
		return err
	}
	switch kind := syntax.Classify(st.SQL); {
	case len(st.SQL) > syntax.MaxStatementBytes:
		return syntax.CheckLength(st.SQL)
	case kind == syntax.Setting || kind == syntax.Unknown:
		_, err = syntax.ParseStatement(st.SQL)
		return err
	case slices.Contains([]syntax.Kind{syntax.Pull, syntax.Push, syntax.Print, syntax.Show}, kind):
		return errors.New("a migration cannot hold SELECT, PRINT, SHOW, DESCRIBE or EXPLAIN")
	default:
		return nil
	}
}

// blame names a statement by its place and its text.
func (m *Migrator) blame(st Statement, err error) error {
	return fmt.Errorf("%s: %s\n  %s", st.Place, m.cause(st, err), strings.ReplaceAll(m.shown(st), "\n", "\n  "))
}

func (m *Migrator) shown(st Statement) string {
	return fmt.Sprintf("%.2000s", m.redact(st.written, st.written))
}

func (m *Migrator) cause(st Statement, err error) string {
	message, hint := err.Error(), ""
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		message, hint = fault.Msg, fault.Hint
	} else if refusal, ok := errors.AsType[*ksql.Error](err); ok {
		hint = refusal.Hint
	}
	if hint != "" {
		message += " (" + hint + ")"
	}
	return fmt.Sprintf("%.2000s", m.redact(cmp.Or(st.SQL, st.written), message))
}

func (m *Migrator) redact(statement, text string) string {
	if m.Redact == nil {
		return text
	}
	return m.Redact(statement, text)
}

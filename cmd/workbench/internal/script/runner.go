package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/results"
)

// A Runner runs scripts on one server.
type Runner struct {
	Client *ksql.Client
	// Cluster names a real cluster, on which any write needs a yes. It is empty
	// for the embedded engine.
	Cluster string
	// Kafka names the cluster under the embedded engine, if any. An insert into one of its topics needs a yes.
	Kafka string
	// ReadOnly refuses statements that write.
	ReadOnly bool
	// Yes agrees to whatever the page would ask about.
	Yes bool
	// Timeout, unless it is zero, is the time that each statement gets. A query
	// that has no end of its own then simply stops, and any other statement fails.
	Timeout time.Duration
	// Sample is how long a query with no end runs when there is no Timeout,
	// unless it ends SQL text: then it runs until the context is cancelled.
	Sample time.Duration

	Results  *output.Writer
	Messages io.Writer

	// reused has the streams that a CREATE found to exist, until an insert has warned of that.
	reused map[string]bool
}

// Run runs the scripts in order, each in a new session. Its error is an [*Error].
func (r *Runner) Run(ctx context.Context, scripts []*Script) error {
	r.reused = map[string]bool{}
	remaining := 0
	for _, s := range scripts {
		remaining += len(s.statements)
		// Checking first leaves no script half applied.
		for _, st := range s.statements {
			if err := r.check(st); err != nil {
				return st.fail(err).adding("Nothing was run.")
			}
		}
	}
	for _, s := range scripts {
		r.introduce(s)
		session := r.Client.NewSession()
		for _, st := range s.statements {
			remaining--
			if failure := r.runStatement(ctx, session, st, remaining == 0 && s.notebook == nil); failure != nil {
				return failure.adding(notRun(remaining))
			}
		}
	}
	return nil
}

func (r *Runner) introduce(s *Script) {
	for _, note := range s.notes {
		r.say("%s", note)
	}
	if len(s.statements) == 0 {
		r.say("%s: there is no statement to run", s.name)
	}
}

func notRun(statements int) string {
	switch statements {
	case 0:
		return ""
	case 1:
		return "The statement after it was not run."
	default:
		return fmt.Sprintf("The %d statements after it were not run.", statements)
	}
}

func (r *Runner) check(st statement) error {
	if err := syntax.CheckLength(st.Text); err != nil {
		return err
	}
	return cmp.Or(r.checkConsent(st.Text), live.CheckFrom(st.from()))
}

func (r *Runner) checkConsent(sql string) error {
	if r.ReadOnly {
		if err := guard.CheckReadOnly(sql); err != nil {
			return err
		}
	}
	if r.Yes {
		return nil
	}
	if question := guard.Question(sql, r.Cluster); question != "" {
		return errors.New(question + " Add --yes to agree.")
	}
	return nil
}

func (r *Runner) runStatement(ctx context.Context, session *ksql.Session, st statement, mayFollow bool) *Error {
	bound, err := notebooks.Bind(st.Text, st.cell.script.params, session.Variables())
	if err != nil {
		return st.fail(err)
	}
	tree := live.Parse(bound.Text)
	e := execution{Runner: r, statement: st, sql: bound.Text, tree: tree, kind: live.KindOf(bound.Text, tree), mayFollow: mayFollow}
	if err := e.run(ctx, session); err != nil {
		return st.failAsBound(err, bound)
	}
	return nil
}

func (r *Runner) say(format string, args ...any) {
	fmt.Fprintln(r.Messages, output.Printable(fmt.Sprintf(format, args...)))
}

// An execution is one statement being run.
type execution struct {
	*Runner
	statement statement
	sql       string           // with its parameters and variables filled in
	tree      syntax.Statement // nil if it does not parse
	kind      syntax.Kind
	mayFollow bool // It can run for ever without holding anything up.
}

func (e *execution) run(ctx context.Context, session *ksql.Session) error {
	if err := e.checkConsent(e.sql); err != nil {
		return err
	}
	limited, cancel := e.withTimeout(ctx)
	defer cancel()
	if err := e.checkClusterInsert(limited); err != nil {
		return e.explain(limited, err)
	}
	session = e.sessionFrom(session)
	outcome, err := e.settle(limited, session)
	if halt, halted := errors.AsType[*rerun.Halt](err); halted {
		return fmt.Errorf("%w\nDone:\n%s\nStill to do, and perhaps the only copy:\n%s", halt, cmp.Or(halt.Done, "nothing"), halt.Remaining)
	}
	if err != nil {
		return e.explain(limited, err)
	}
	e.noteReuse(outcome)
	if !outcome.Send {
		return e.showOutcome(outcome.Result)
	}
	result, err := e.start(limited, session)
	if err != nil {
		return e.explain(limited, err)
	}
	defer result.Close()
	if result.Rows != nil || result.Lines != nil {
		return e.showQuery(limited, result)
	}
	results.MarkPaused(limited, session, result.Entities)
	answer := results.Of(e.sql, e.tree, result.Entities)
	answer.Warnings = append(answer.Warnings, outcome.Result.Warnings...)
	return e.showOutcome(answer)
}

func (e *execution) checkClusterInsert(ctx context.Context) error {
	insert, inserts := e.tree.(*syntax.InsertValues)
	if !inserts || e.Kafka == "" || e.Yes {
		return nil
	}
	question, err := rerun.ClusterQuestion(ctx, e.Client, insert, e.Kafka)
	if question != "" {
		return errors.New(question + " Add --yes to agree.")
	}
	return err
}

// settle sends a CREATE OR REPLACE as it is: a script that says so has given its yes to that, and to no more.
func (e *execution) settle(ctx context.Context, session *ksql.Session) (rerun.Outcome, error) {
	if create, ok := e.tree.(*syntax.CreateSource); ok && create.OrReplace {
		return rerun.Outcome{Send: true}, nil
	}
	return rerun.Settle(ctx, session, rerun.Statement{Text: e.sql, Tree: e.tree}, e.agree)
}

// noteReuse warns where the page would ask before it repeats an insert. Scripts rely on
// their inserts being sent, and a run has no record of earlier ones, so it goes by the CREATE.
func (e *execution) noteReuse(outcome rerun.Outcome) {
	switch tree := e.tree.(type) {
	case *syntax.CreateSource:
		e.reused[tree.Name.Text] = outcome.Result.Idle && tree.Type == syntax.Stream
	case *syntax.InsertValues:
		if e.reused[tree.Target.Text] {
			e.note("warning: the stream %s existed already, so these inserts add to the rows of any earlier run", tree.Target)
		}
		delete(e.reused, tree.Target.Text)
	}
}

// agree answers for the user where the page would show a plan.
func (e *execution) agree(plan *rerun.Plan) (bool, error) {
	switch {
	case len(plan.Losses) > 0:
		return false, fmt.Errorf("nothing was changed, since the plan would lose a definition.\n%s\nDrop what no longer fits before this statement",
			strings.Join(plan.Losses, "\n"))
	case !e.Yes:
		return false, fmt.Errorf("%s\nAdd --yes to agree", plan)
	}
	e.note("%s", plan)
	return true, nil
}

func (e *execution) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if e.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, e.Timeout)
}

// sessionFrom returns the session to run the statement in, given the script's.
func (e *execution) sessionFrom(session *ksql.Session) *ksql.Session {
	session.OnWait(func(status ksql.CommandStatus) { e.note("waiting for the server: %s", status.Status) })
	switch {
	case e.kind == syntax.Setting: // It is meant to change the script's session.
		return session
	case strings.Contains(e.sql, "${"): // That is part of a value, not to be filled in again.
		return session.WithoutVariables()
	default:
		return session.Clone()
	}
}

func (e *execution) start(ctx context.Context, session *ksql.Session) (*ksql.Result, error) {
	start, err := live.StartFrom(ctx, session, e.sql, e.tree, e.statement.from())
	if err != nil {
		return nil, err
	}
	if records, _ := live.BacklogFrom(ctx, session, e.tree); records >= live.BigBacklog {
		e.note("reading about %d records from the beginning", records)
	}
	ctx = ksql.OnReplyHeld(ctx, func(held error) { e.note("warning: %v", held) })
	return start.Run(ctx, session, func() (*ksql.Result, error) { return session.Run(ctx, e.sql) })
}

// explain words an error that came of the context's end.
func (e *execution) explain(ctx context.Context, err error) error {
	consequence := ""
	if guard.Writes(e.kind) {
		consequence = "; the server may still carry it out"
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the statement did not finish within the --timeout of %s%s", e.Timeout, consequence)
	case ctx.Err() != nil:
		return fmt.Errorf("interrupted%s", consequence)
	default:
		return err
	}
}

// note tells the user something about the statement.
func (e *execution) note(format string, args ...any) {
	e.say("%s: %s", e.statement.cell.place(e.statement.Start), fmt.Sprintf(format, args...))
}

func (e *execution) showOutcome(outcome results.Result) error {
	if outcome.Message != "" {
		e.say("%s", outcome.Message)
	}
	for _, warning := range outcome.Warnings {
		e.note("warning: %s", warning)
	}
	for _, table := range outcome.Tables {
		if table.Columns == nil {
			e.Results.BeginText(table.Title)
			e.Results.Text(strings.TrimRight(table.Text, "\n"))
		} else {
			e.Results.Begin(output.Header{Title: table.Title, Columns: output.TextColumns(table.Columns...)})
		}
		for _, row := range table.Rows {
			e.Results.TextRow(row...)
		}
		if err := e.Results.Flush(); err != nil {
			return err
		}
	}
	return nil
}

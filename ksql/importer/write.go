package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/types"
)

// flushEvery is the most rows whose fate a broken connection can leave unknown.
const flushEvery = 5000

// The reasons for a slow import.
const (
	oneByOne = "ksqlDB takes a ROWTIME, or a row with no key, only in an INSERT statement, so each row is sent alone."
	noStream = "ksqlDB streams inserts only over HTTP/2, which a proxy in front of it does not pass on, so each row is sent alone."
)

// ErrStopped means that an import's context ended before the import did.
var ErrStopped = errors.New("the import was stopped")

// An Outcome says what an import has done, however it ended.
type Outcome struct {
	// Source is the target's name, and Created says that the import has made it.
	Source  string `json:"source"`
	Created bool   `json:"created"`
	// Written rows are in: the first so many of the file's Rows.
	Written int `json:"written"`
	Rows    int `json:"rows"`
	// Unsure rows come next. They were sent, and the server has not said whether it has them.
	Unsure int `json:"unsure,omitempty"`
	// NextLine is that of the first row that is not known to be in. It is 0 if
	// there is none, or if rows share lines.
	NextLine int      `json:"nextLine,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	target string
}

func (o Outcome) String() string {
	var text string
	switch {
	case o.Written == o.Rows && o.Created:
		return fmt.Sprintf("Created %s and imported %s.", o.target, Counted(o.Rows, "row"))
	case o.Written == o.Rows:
		return fmt.Sprintf("Imported %s into %s.", Counted(o.Rows, "row"), o.target)
	case o.Written == 0 && o.Unsure == 0:
		return fmt.Sprintf("No row was written to %s.", o.target)
	case o.Written == 0:
		text = fmt.Sprintf("None of the %s is known to be in %s.", Counted(o.Rows, "row"), o.target)
	default:
		text = fmt.Sprintf("Of %s, %s has the first %s.", Counted(o.Rows, "row"), o.target, Counted(o.Written, "row"))
	}
	if o.Unsure > 0 {
		text += fmt.Sprintf(" The server has not confirmed %s after that, which it may have too.", Counted(o.Unsure, "row"))
	}
	if o.NextLine > 0 && o.Written > 0 {
		text += fmt.Sprintf(" The rest start on line %d.", o.NextLine)
	}
	return text
}

// Outcome returns that of a plan that has written nothing.
func (p *Plan) Outcome() Outcome {
	return Outcome{Source: p.Target.Name, Rows: p.Rows, Notes: p.Notes, target: p.Target.String()}
}

// Checked is the sentence for a dry run.
func (p *Plan) Checked() string {
	return fmt.Sprintf("Checked %s for %s. Nothing was written.", Counted(p.Rows, "row"), p.Target)
}

// Write creates the target if it is new, and writes the rows in order. Call it once.
//
// Ending ctx gives [ErrStopped], once the rows under way are confirmed, so that the outcome is exact.
func (p *Plan) Write(ctx context.Context) (Outcome, error) {
	outcome := p.Outcome()
	if ctx.Err() != nil {
		return outcome, ErrStopped
	}
	sending := context.WithoutCancel(ctx) // The client limits each wait.
	if p.Create != "" {
		if _, err := p.Client.Execute(sending, p.Create); err != nil {
			return outcome, fmt.Errorf("create %s: %w", p.Target, err)
		}
		outcome.Created = true
	}
	file, err := p.open(Writing)
	if err != nil {
		return outcome, err
	}
	out, err := p.connect(sending)
	if err != nil {
		return outcome, err
	}
	if slow, ok := out.(*statementSink); ok {
		file.progress.Note = slow.note
	}

	// lines holds those of the rows since the last flush, and of one more.
	var lines []int
	row, flushed := make([]types.Value, len(p.from)), 0
	err = file.each(context.WithoutCancel(ctx), func(record *records.Record) error {
		if len(lines) == flushEvery {
			if err := out.flush(); err != nil {
				return err
			}
			flushed, lines = flushed+len(lines), lines[:0]
		}
		lines = append(lines, record.Line)
		rowTime, f := p.convert(record, row)
		switch {
		case ctx.Err() != nil:
			return ErrStopped
		case f != nil:
			return fmt.Errorf("the file has changed since it was checked: %w", f)
		}
		return out.write(row, rowTime)
	})
	var closeErr error
	outcome.Written, outcome.Unsure, closeErr = out.close()
	if next := outcome.Written - flushed; next < len(lines) && !p.sharedLines {
		outcome.NextLine = lines[next]
	}
	if err = cmp.Or(closeErr, err); err == nil && outcome.Written != p.Rows {
		err = errors.New("the file has changed since it was checked")
	}
	return outcome, err
}

// Question is what the user must say yes to, before the plan is carried out on a real cluster.
func (p *Plan) Question(cluster string) string {
	if p.Create != "" {
		return fmt.Sprintf("Create %s on %s, and write %s to it?", p.Target, cluster, Counted(p.Rows, "row"))
	}
	return fmt.Sprintf("Write %s to %s on %s?", Counted(p.Rows, "row"), p.Target, cluster)
}

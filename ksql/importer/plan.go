package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/words"
)

// leftOut is the place in the target of a column that has none.
const leftOut = -1

// A Plan is an import that knows its file.
type Plan struct {
	Import
	Target *Target
	// Create is the statement that makes the target, or empty if it exists.
	Create string
	Rows   int
	// Notes say what was left out or concluded, which the user should see.
	Notes []string

	reading records.Options
	layout  records.Layout
	columns []*column
	// agreed holds the conventions that the columns prove between them.
	agreed spelling.Conventions
	// from holds the column that fills each of the target's, or nil.
	from []*column
	// rowTime is the column that becomes ROWTIME. It is nil if the target has a TIMESTAMP column.
	rowTime *column
	// limit is the most rows to read, or 0 for all.
	limit int
	// sharedLines says that some rows are on one line, so a line does not name a row.
	sharedLines bool
	// wordsLine is that of the first row, if it has no number or time, as a row of units has none.
	wordsLine int
	// nullKeys says that some row of a stream has no key.
	nullKeys bool
	refusal  Refusal
}

// A column is one of the file's.
type column struct {
	name  string
	index int
	tally spelling.Tally
	// into is its place among the target's columns, or leftOut.
	into        int
	conventions spelling.Conventions
}

// prepare learns the file and maps it to the target. It gathers faults in the
// plan's refusal, and goes on as far as it can, so that a preview has something to show.
func (im Import) prepare(ctx context.Context, limit int) (*Plan, error) {
	p := &Plan{Import: im, reading: im.Options.reading, limit: limit}
	err := p.findTarget(ctx)
	if err == nil {
		err = p.survey(ctx)
	}
	if err == nil && p.Options.Creates() {
		err = p.design(ctx)
	} else if err == nil {
		p.match()
	}
	return p, p.gather(err)
}

// gather takes an error that is a fault into the refusal.
func (p *Plan) gather(err error) error {
	if f, ok := errors.AsType[*Fault](err); ok {
		p.refusal.add(f)
		return nil
	}
	return err
}

func (p *Plan) findTarget(ctx context.Context) (err error) {
	name, exact := unquote(p.Source)
	upper := name
	if !exact {
		upper = strings.ToUpper(name)
	}
	if p.Options.Creates() {
		return p.claimName(ctx, upper)
	}
	if p.Target, err = Describe(ctx, p.Client, upper); errors.Is(err, ErrNoSource) && upper != name {
		p.Target, err = Describe(ctx, p.Client, name)
	}
	switch {
	case errors.Is(err, ErrNoSource):
		return fault.New("%v named %s", ErrNoSource, upper).Or("create", "true", "Create it")
	case err == nil:
		p.reading.Expected = p.Target.Columns.Names()
	}
	return err
}

// unquote reports whether a name was in backticks, and so has its case.
func unquote(name string) (string, bool) {
	if len(name) > 2 && name[0] == '`' && name[len(name)-1] == '`' {
		return strings.ReplaceAll(name[1:len(name)-1], "``", "`"), true
	}
	return name, false
}

// columnNamed finds the file's column that an option names. If there is none, that is a fault.
func (p *Plan) columnNamed(name string) *column {
	names := make([]string, len(p.columns))
	for i, c := range p.columns {
		names[i] = c.name
	}
	if i := spelling.FindName(names, name); i >= 0 {
		return p.columns[i]
	}
	for _, rename := range p.Options.renames {
		if i := spelling.FindName(names, rename.column); i >= 0 && strings.EqualFold(rename.value, name) {
			return p.columns[i]
		}
	}
	p.refusal.add(fault.New("the file has no column %s: it has %s", fault.Quote(name), list(names)))
	return nil
}

// renames returns the name that the options give to each of some columns.
func (p *Plan) renames() map[*column]string {
	renames := map[*column]string{}
	for _, rename := range p.Options.renames {
		if c := p.columnNamed(rename.column); c != nil {
			renames[c] = rename.value
		}
	}
	return renames
}

// chosenTime returns the column that the options choose for the rows' time, or one named ROWTIME, or nil.
func (p *Plan) chosenTime() *column {
	switch p.Options.timestamp {
	case none:
		return nil
	case "":
		if i := slices.IndexFunc(p.columns, (*column).isRowTime); i >= 0 && p.Target.Timestamp == "" {
			return p.columns[i]
		}
		return nil
	default:
		return p.columnNamed(p.Options.timestamp)
	}
}

func (c *column) isRowTime() bool { return strings.EqualFold(c.name, "ROWTIME") }

// typeOf returns the type that a column is read as, which is that of NULL if it is not read.
func (p *Plan) typeOf(c *column) types.Type {
	switch {
	case c.into != leftOut:
		return p.Target.Columns[c.into].Type
	case c == p.rowTime:
		return types.Of(types.Timestamp)
	default:
		return types.Type{}
	}
}

// note adds a sentence, once. A file could give any number of them.
func (p *Plan) note(format string, args ...any) {
	const most = 30
	if note := fmt.Sprintf(format, args...); len(p.Notes) < most && !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

// list spells the first of some names.
func list(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fault.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// Counted is as in "1 row" and "12,000 rows".
func Counted(n int, noun string) string { return words.Counted(n, noun) }

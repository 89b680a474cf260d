// Package advice finds what is wrong or surprising in KSQL before it runs, and
// says how to mend it.
//
// The parser and the planner find the errors, and tables of small rules say
// more about those that they recognise:
//
//   - slips: text from KSQL 5 or another SQL that does not parse
//   - refusals: statements that parse, and that the planner refuses
//   - checks: what a server refuses beyond that
//   - notes: what is accepted, but means something else
//
// Nothing is said about a name that the catalog is not certain of. Fixes keep
// comments and layout, and copy a ${variable} as it was written, never its
// value. Offsets are in bytes. The functions are safe for concurrent use.
package advice

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/syntax"
)

// Level says whether a finding keeps its statement from running.
type Level string

// The levels.
const (
	Error Level = "error"
	Note  Level = "note"
)

// Finding is something to say about a place in a cell.
type Finding struct {
	Level Level
	// Rule names the rule that found it.
	Rule            string
	Span, Statement syntax.Span
	Title, Hint     string
	// Fixes are alternatives. If one is safe, it is the first.
	Fixes []Fix
	// Unfinished means that the statement has no semicolon yet, and that more
	// text at its end could make the finding untrue.
	Unfinished bool

	// bypass gets the error out of the way, so that those behind it can be found.
	bypass []Edit
}

// Fix is a way to mend a statement.
type Fix struct {
	Title string
	// Assumes is what must be true of the data or the writer's intent. A fix
	// that assumes anything is the writer's choice.
	Assumes string
	// Edits are in order and do not overlap.
	Edits []Edit
}

// Safe reports whether the fix keeps the statement's meaning.
func (f Fix) Safe() bool { return f.Assumes == "" }

// Scope is what a cell's statements are read against.
type Scope struct {
	// Catalog has had the cells above applied. It is not changed.
	Catalog *assist.Catalog
	// Bind fills variables and any parameters into one statement. Its error is a *syntax.Error.
	Bind func(statement string, variables map[string]string) (Bound, error)
}

// Bound is a statement with its variables filled in.
type Bound struct {
	Text string
	// Source takes a span of Text back to the statement as it was written.
	Source func(syntax.Span) syntax.Span
}

// Check returns a cell's findings, in the order of their places. A statement
// has notes only once it has no errors, and a cell has each note only once.
func Check(ctx context.Context, cell string, scope Scope) []Finding {
	var all []Finding
	noted := map[string]bool{}
	for piece, s := range scope.statements(ctx, cell) {
		found := slices.Collect(s.errors)
		if len(found) == 0 && !s.long {
			found = s.notes(noted)
		}
		for _, f := range found {
			all = append(all, f.placedIn(piece))
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return all
}

// maxRounds bounds the fixes that FixAll makes to one statement.
const maxRounds = 1000

// FixAll applies a cell's safe fixes, and those that they bring to light, until
// none is left. It returns the cell and how many it applied.
func FixAll(ctx context.Context, cell string, scope Scope) (fixed string, count int) {
	for range maxRounds {
		var edits []Edit
		for piece, s := range scope.statements(ctx, cell) {
			if fix, ok := s.firstSafeFix(); ok {
				edits = append(edits, shifted(fix.Edits, piece.Start)...)
				count++
			}
		}
		if len(edits) == 0 {
			break
		}
		cell = Apply(cell, edits)
	}
	return cell, count
}

func (s *statement) firstSafeFix() (Fix, bool) {
	for f := range s.errors {
		if len(f.Fixes) > 0 && f.Fixes[0].Safe() {
			return f.Fixes[0], true
		}
	}
	return Fix{}, false
}

// statements yields each statement with the catalog that those before it leave.
func (scope Scope) statements(ctx context.Context, cell string) iter.Seq2[syntax.Piece, *statement] {
	return func(yield func(syntax.Piece, *statement) bool) {
		scope := Scope{scope.Catalog.Clone(), scope.Bind}
		pieces := syntax.Split(cell)
		for i, piece := range pieces {
			s := scope.read(piece.Text)
			s.endsCell = i == len(pieces)-1
			if ctx.Err() != nil || !yield(piece, s) {
				return
			}
			scope.Catalog.Apply(s.Text)
		}
	}
}

func (f Finding) placedIn(piece syntax.Piece) Finding {
	f.Span, f.Statement = f.Span.Shift(piece.Start), piece.Span
	f.Fixes = slices.Clone(f.Fixes)
	for i, fix := range f.Fixes {
		f.Fixes[i].Edits = shifted(fix.Edits, piece.Start)
	}
	return f
}

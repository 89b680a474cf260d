package notebooks

import (
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/textfile"
)

// MaxStatements is the most that an uploaded script may have, since each becomes an editor.
const MaxStatements = 1000

// ErrWrongType is the error for an upload that is neither a notebook nor a script.
var ErrWrongType = errors.New("only Markdown (.md) and SQL (.sql) files can be uploaded")

// Upload adds a file from elsewhere as a notebook, and returns its path as
// Create does. A script becomes NAME.md, with a cell for each statement.
func (w *Workspace) Upload(name string, from io.Reader) (string, error) {
	script := extensionOf(name) == ".sql" || extensionOf(name) == ".ksql"
	if !script && !isNotebook(name) {
		return "", fmt.Errorf("%s: %w", name, ErrWrongType)
	}
	src, err := io.ReadAll(io.LimitReader(textfile.NewReader(from), MaxSize+1))
	if err == nil && script {
		src, err = fromScript(string(src))
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if script {
		name = strings.TrimSuffix(name, path.Ext(name)) + ".md"
	}
	return w.Create(name, src)
}

func fromScript(script string) ([]byte, error) {
	if len(script) > MaxSize {
		return nil, tooLarge(MaxSize)
	}
	all := splitLines(script)
	if err := checkText(all); err != nil {
		return nil, err
	}
	parts := cutScript(all.text())
	if len(parts) > MaxStatements {
		return nil, fmt.Errorf("%w: it has %d statements and the limit is %d; split it, or give it to workbench run",
			ErrTooLarge, len(parts), MaxStatements)
	}
	cells := make([]Cell, len(parts))
	for i, part := range parts {
		_, body := splitLines(part).cutLeadingBlanks()
		body, _ = body.cutTrailingBlanks()
		cells[i] = Cell{Kind: SQL, Text: body.text()}
	}
	return (&Notebook{newline: all.newline("\n")}).WithCells(cells)
}

// restOfLine matches what may follow a statement on its line and still belong to it.
var restOfLine = regexp.MustCompile(`^(?:[ \t;]|/\*(?:[^*\n]|\*+[^*/\n])*\*+/)*(?:--.*)?\n`)

// cutScript cuts after each statement but the last, and drops no text. A
// comment goes with the statement on its line, or else with the next one.
func cutScript(script string) []string {
	var parts []string
	pieces, start := syntax.Split(script), 0
	for i := 1; i < len(pieces); i++ {
		end := pieces[i-1].End
		rest := restOfLine.FindString(script[end:pieces[i].Start])
		parts = append(parts, script[start:end]+rest)
		if start = end + len(rest); rest == "" { // The next one begins on this line, and is not indented.
			start = len(script) - len(strings.TrimLeft(script[end:], " \t"))
		}
	}
	return append(parts, script[start:])
}

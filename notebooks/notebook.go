// Package notebooks reads, renders and saves notebooks.
//
// Any markdown file is a notebook: its top-level sql and ksql fences are SQL
// cells, and what lies between them is prose. Saving the cells that were read
// changes no byte, and saving an edited cell changes only that cell's lines.
//
// A Notebook never changes, and a Workspace is safe for concurrent use.
package notebooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxSize is the most bytes that a notebook may have.
const MaxSize = 2 << 20

// Errors for a file that cannot be a notebook.
var (
	ErrTooLarge = errors.New("the file is too large")
	ErrNotUTF8  = errors.New("the text is not UTF-8; save the file with that encoding")
)

// Notebook is a parsed markdown file.
type Notebook struct {
	// FrontMatter is the YAML between the --- lines.
	FrontMatter string
	// Title is from the front matter, or else the first top-level heading.
	Title string
	// Connection is the one that the front matter names, if any.
	Connection string
	Params     []Param
	// Problems says what is wrong with the front matter. The cells work anyway.
	Problems []string
	Cells    []Cell

	head    lines // the byte order mark, front matter and blank lines before the first cell
	newline string
}

// Cell is a piece of prose or of SQL.
type Cell struct {
	Kind Kind `json:"kind"`
	// Text has \n between its lines, whatever the file has.
	Text string `json:"text"`
	// Attrs are a SQL cell's fence attributes, by lower-case name. Saving nil
	// leaves them as they were.
	Attrs map[string]string `json:"attrs"`
	// Line is where Text starts in the file, counted from 1.
	Line int `json:"line"`
	// Origin is an opaque record of how the cell was written. It stays with the
	// cell through edits, moves and saves, and is empty for a new cell.
	Origin string `json:"origin"`
}

// Kind tells prose from SQL.
type Kind string

// The kinds of cells.
const (
	Markdown Kind = "markdown"
	SQL      Kind = "sql"
)

// Manual reports whether the cell runs only when it is asked for by itself.
func (c Cell) Manual() bool { return c.Attrs["run"] == "manual" }

// Parse reads a notebook. It fails only with ErrTooLarge or ErrNotUTF8.
func Parse(src []byte) (*Notebook, error) {
	if len(src) > MaxSize {
		return nil, tooLarge(MaxSize)
	}
	head, frontMatter, body := splitHead(string(src))
	all := slices.Concat(head, body)
	if err := checkText(all); err != nil {
		return nil, err
	}
	nb := &Notebook{head: head, newline: all.newline("\n")}
	nb.readFrontMatter(frontMatter)
	nb.readCells(body)
	return nb, nil
}

func checkText(all lines) error {
	switch i := slices.IndexFunc(all, isNotText); {
	case i < 0:
		return nil
	case utf8.ValidString(all[i]):
		return fmt.Errorf("line %d: a zero byte must be removed, or else %w", all[:i].breaks()+1, ErrNotUTF8)
	default:
		return fmt.Errorf("line %d: %w", all[:i].breaks()+1, ErrNotUTF8)
	}
}

// isNotText also catches UTF-16 with no byte order mark, by its zero bytes.
func isNotText(line string) bool {
	return !utf8.ValidString(line) || strings.ContainsRune(line, 0)
}

func (nb *Notebook) readCells(body lines) {
	if nb.Title == "" {
		nb.Title = firstHeading(body)
	}
	line := nb.head.breaks() + 1
	blocks := splitBlocks(body)
	for i, b := range blocks {
		nb.Cells = append(nb.Cells, Cell{
			Kind:   b.kind,
			Text:   b.text(),
			Attrs:  b.attrs(),
			Line:   line + len(b.open),
			Origin: b.origin(i == len(blocks)-1),
		})
		line += len(b.lines())
	}
}

func tooLarge(limit int) error {
	return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
}

// RunsOn reports whether its front matter names this connection, or none.
func (nb *Notebook) RunsOn(connection string) bool {
	return nb.Connection == "" || strings.EqualFold(nb.Connection, connection)
}

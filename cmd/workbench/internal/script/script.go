// Package script runs notebooks and SQL text without a browser.
//
// Statements run one at a time, in order, and the first failure ends the run.
// An error names its file, line and column, and shows the line.
package script

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/textfile"
	"ksqlworkbench/notebooks"
)

const maxFileSize = 64 << 20

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// A Script is the statements of one notebook or SQL text. They share a session.
type Script struct {
	name       string
	notebook   *notebooks.Notebook // nil for SQL text
	params     []notebooks.Param
	statements []statement
	// notes are told to the user before the script runs.
	notes []string
}

// CheckPin refuses a notebook that names another connection.
func (s *Script) CheckPin(connection string) error {
	if s.notebook == nil || s.notebook.RunsOn(connection) {
		return nil
	}
	return fmt.Errorf("the front matter of %s pins it to the connection %q, so it does not run on %s", s.name, s.notebook.Connection, connection)
}

// A cell is a SQL cell of a notebook, or a text of any other script.
type cell struct {
	notebooks.Cell
	script *Script
}

type statement struct {
	syntax.Piece
	cell *cell
}

// from is where the statement's cell says that queries start, if it does.
func (st statement) from() string { return st.cell.Attrs["from"] }

// SQL returns the script that some texts hold. Errors refer to it by name, and
// count lines as if each text began a new one.
func SQL(name string, texts ...string) *Script {
	s, line := &Script{name: name}, 1
	for _, text := range texts {
		s.add(notebooks.Cell{Text: text, Line: line})
		line += strings.Count(text, "\n") + 1
	}
	return s
}

// Read reads a notebook if name ends in .md or .markdown, and otherwise SQL.
func Read(name string, from io.Reader) (*Script, error) {
	text, err := readText(from)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(name))) {
		return SQL(name, text), nil
	}
	notebook, err := notebooks.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return fromNotebook(name, notebook), nil
}

func readText(from io.Reader) (string, error) {
	switch text, err := textfile.Read(from, maxFileSize); {
	case err != nil:
		return "", err
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", errors.New("the text is not UTF-8; save the file with that encoding")
	default:
		return newlines.Replace(text), nil
	}
}

func fromNotebook(name string, notebook *notebooks.Notebook) *Script {
	s := &Script{name: name, notebook: notebook, params: notebook.Params}
	for _, problem := range notebook.Problems {
		s.notes = append(s.notes, fmt.Sprintf("%s: warning: %s", name, problem))
	}
	for _, c := range notebook.Cells {
		switch {
		case c.Kind != notebooks.SQL:
		case c.Manual():
			s.notes = append(s.notes, fmt.Sprintf("%s:%d: this cell has run=manual, so it is left out", name, c.Line))
		default:
			s.add(c)
		}
	}
	return s
}

func (s *Script) add(source notebooks.Cell) {
	c := &cell{Cell: source, script: s}
	for _, piece := range syntax.Split(c.Text) {
		s.statements = append(s.statements, statement{Piece: piece, cell: c})
	}
}

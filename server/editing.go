package server

import (
	"iter"
	"unicode/utf16"

	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
)

// editedCell is what each request from the editor holds. A request that needs
// more embeds it.
type editedCell struct {
	Text string `json:"text"`
	// Above holds the texts of the SQL cells above, which may not have run.
	Above  []string          `json:"above"`
	Params []notebooks.Param `json:"params"`
}

// editedStatement is one statement of an editedCell.
type editedStatement struct {
	// Piece is the statement as written, with its span in the cell.
	syntax.Piece
	// Bound has parameters and variables filled in. If that fails, BindErr says
	// why, with a span in Piece.Text, and Bound.Text is Piece.Text.
	Bound   notebooks.Bound
	BindErr error
	// Catalog is as it is just before the statement.
	Catalog *assist.Catalog
}

// inCell takes a span of Bound.Text to the cell's text.
func (st editedStatement) inCell(span syntax.Span) syntax.Span {
	return st.Bound.Source(span).Shift(st.Start)
}

// catalogAbove returns the connection's last known catalog, with the cells
// above applied. It is the caller's own, and costs no request.
func (s *Server) catalogAbove(conn Connection, cell editedCell) *assist.Catalog {
	catalog := s.catalogs.current(conn)
	for _, text := range cell.Above {
		for range statementsOf(text, cell.Params, catalog) {
		}
	}
	return catalog
}

// statements yields a cell's statements in order. They share one Catalog, to
// which each is applied when the loop moves on: use it in the loop's body, or
// Clone it.
func (s *Server) statements(conn Connection, cell editedCell) iter.Seq[editedStatement] {
	return statementsOf(cell.Text, cell.Params, s.catalogAbove(conn, cell))
}

func statementsOf(text string, params []notebooks.Param, catalog *assist.Catalog) iter.Seq[editedStatement] {
	return func(yield func(editedStatement) bool) {
		for _, piece := range syntax.Split(text) {
			st := editedStatement{Piece: piece, Catalog: catalog}
			if st.Bound, st.BindErr = notebooks.Bind(piece.Text, params, catalog.Variables); st.BindErr != nil {
				st.Bound = notebooks.Bound{Text: piece.Text}
			}
			if !yield(st) {
				return
			}
			catalog.Apply(st.Bound.Text)
		}
	}
}

// editorRange is a part of a cell as the editor counts: in UTF-16 code units.
type editorRange struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// editorRange converts a span of the cell's bytes.
func (cell editedCell) editorRange(span syntax.Span) editorRange {
	return editorRange{cell.editorOffset(span.Start), cell.editorOffset(span.End)}
}

// editorOffset converts an offset in bytes, which is clamped to the text.
func (cell editedCell) editorOffset(offset int) int {
	units := 0
	for _, r := range cell.Text[:min(max(offset, 0), len(cell.Text))] {
		units += utf16.RuneLen(r)
	}
	return units
}

// byteOffset is the reverse of editorOffset.
func (cell editedCell) byteOffset(units int) int {
	for offset, r := range cell.Text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(cell.Text)
}

package server

import (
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

// catalogAbove returns the connection's last known catalog, with the cells
// above applied. It is the caller's own, and costs no request.
func (s *Server) catalogAbove(conn Connection, cell editedCell) *assist.Catalog {
	catalog := s.catalogs.current(conn)
	for _, text := range cell.Above {
		for _, piece := range syntax.Split(text) {
			cell.apply(catalog, piece)
		}
	}
	return catalog
}

// apply makes a catalog what it would be after a statement. One that cannot be bound counts as written.
func (cell editedCell) apply(catalog *assist.Catalog, statement syntax.Piece) {
	text := statement.Text
	if bound, err := notebooks.Bind(text, cell.Params, catalog.Variables); err == nil {
		text = bound.Text
	}
	catalog.Apply(text)
}

// editorRange is a part of a cell as the editor counts: in UTF-16 code units.
type editorRange struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// editorRanges returns what converts spans of the cell's bytes, which are clamped to the text. It counts through that only once.
func (cell editedCell) editorRanges() func(syntax.Span) editorRange {
	units, count := make([]int32, len(cell.Text)+1), int32(0)
	for offset, r := range cell.Text {
		units[offset] = count
		count += int32(utf16.RuneLen(r))
	}
	units[len(cell.Text)] = count
	at := func(offset int) int { return int(units[min(max(offset, 0), len(cell.Text))]) }
	return func(span syntax.Span) editorRange { return editorRange{at(span.Start), at(span.End)} }
}

// byteOffset converts an offset that the editor has counted.
func (cell editedCell) byteOffset(units int) int {
	for offset, r := range cell.Text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(cell.Text)
}

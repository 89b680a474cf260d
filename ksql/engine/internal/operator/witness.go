package operator

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// A sample's text and a value in it are cut off after this many bytes.
const maxText, maxLiteral = 300, 80

// witness knows the record that is being processed, so that any step can sample it.
type witness struct {
	scan   *plan.Scan
	record *topic.Record // nil for a row of a table's view
	row    *Row          // nil for a record that made none
}

// place is a sample with no text, which is cheap.
func (w *witness) place() (s ksql.Sample) {
	if r := w.record; r != nil {
		s = ksql.Sample{Topic: w.scan.Source.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Time}
	}
	if w.row != nil {
		s.Time = w.row.Time
	}
	return s
}

func (w *witness) sample() ksql.Sample {
	s := w.place()
	if w.row == nil {
		s.Text = spellBytes(w.record.Value)
		return s
	}
	var columns types.Schema
	var values []types.Value
	for i, column := range w.scan.Source.Schema {
		if column.Role == types.KeyRole || w.scan.Wanted[i] && !w.row.Deleted {
			columns, values = append(columns, column), append(values, w.row.Values[plan.SlotFirstColumn+i])
		}
	}
	s.Text = spellRow(columns, values)
	return s
}

func spellBytes(data []byte) string {
	if utf8.Valid(data) && !strings.ContainsRune(string(data[:min(len(data), maxText)]), 0) {
		return clip(string(data[:min(len(data), maxText+1)]), maxText)
	}
	return clip("0x"+hex.EncodeToString(data[:min(len(data), maxText)]), maxText)
}

// Literal spells some values as they would be typed, and briefly.
func Literal(values ...types.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		if texts[i] = clip(v.String(), maxLiteral); v.Kind() == types.String {
			texts[i] = syntax.QuoteString(texts[i])
		}
	}
	return strings.Join(texts, ", ")
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func spell(e syntax.Expr) string { return clip(syntax.Format(e), maxText) }

func spellRow(columns types.Schema, values []types.Value) string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = syntax.QuoteName(column.Name) + " = " + Literal(values[i])
	}
	return clip(strings.Join(cells, ", "), maxText)
}

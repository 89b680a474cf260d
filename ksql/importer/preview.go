package importer

import (
	"context"
	"fmt"

	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

const (
	// previewRows is how many rows a preview checks, and shownRows how many of them it shows.
	previewRows = 10_000
	shownRows   = 20
	// shownLength is the most characters of a value that a preview shows.
	shownLength = 200
)

// A Preview is what an import would do, going by the start of its file.
type Preview struct {
	// Format is JSON, or the Separator and the Header's line say how the text is laid out.
	JSON      bool   `json:"json"`
	Separator string `json:"separator"`
	Header    int    `json:"header"`

	Columns []PreviewColumn `json:"columns"`
	Shown   []PreviewRow    `json:"shown"`
	// Rows were checked, and Whole says that the file has no others.
	Rows  int  `json:"rows"`
	Whole bool `json:"whole"`

	// Into lists the target's columns, and Timestamp names the one that gives a row its time, if one does.
	Into      []TargetColumn `json:"into"`
	Table     bool           `json:"table"`
	Timestamp string         `json:"timestamp"`
	Create    string         `json:"create"`
	// Local is as in [Target].
	Local bool `json:"-"`
	// OneByOne is set if ksqlDB would have to take the rows that way, and says why.
	OneByOne string   `json:"oneByOne"`
	Notes    []string `json:"notes"`
	Refusal
}

// A PreviewColumn is one of the file's.
type PreviewColumn struct {
	Name string `json:"name"`
	// Into is the target's column, as it is written in SQL, or empty.
	Into string `json:"into"`
	// Time says that it gives each row its time.
	Time bool `json:"time"`
}

// A TargetColumn has its name and its type as they are written in SQL.
type TargetColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Key  bool   `json:"key"`
}

// A PreviewRow has a cell for each column, or none if it cannot be split.
type PreviewRow struct {
	Line  int           `json:"line"`
	Cells []PreviewCell `json:"cells"`
}

// A PreviewCell is a value as it would be written or, if it would not be, as the file has it.
type PreviewCell struct {
	// Text is nil for NULL.
	Text *string `json:"text"`
	// Kind is the kind of value that Text spells, if it has been read.
	Kind  string `json:"kind,omitempty"`
	Fault string `json:"fault,omitempty"`
}

// Preview checks the first 10,000 rows, and writes nothing. Faults are in the preview, and are no error.
func (im Import) Preview(ctx context.Context) (*Preview, error) {
	p, err := im.prepare(ctx, previewRows)
	if err != nil {
		return nil, err
	}
	v := &Preview{JSON: p.layout.JSON, Header: p.layout.Header, Rows: p.Rows, Whole: p.wholeFile(), Create: p.Create}
	v.Local = p.Target != nil && p.Target.Local
	if p.layout.Separator != 0 {
		v.Separator = string(p.layout.Separator)
	}
	if len(p.columns) > 0 {
		v.describe(p)
		err = p.check(ctx, func(record *records.Record) {
			if len(v.Shown) < shownRows {
				v.Shown = append(v.Shown, p.show(record))
			}
		})
	}
	if v.Notes, v.Refusal = p.Notes, p.refusal; p.needsRecords() {
		v.OneByOne = oneByOne
	}
	return v, err
}

func (v *Preview) describe(p *Plan) {
	if v.Table = p.Target.Table; p.Target.Timestamp != "" {
		v.Timestamp = syntax.QuoteName(p.Target.Timestamp)
	}
	for _, c := range p.Target.Columns {
		v.Into = append(v.Into, TargetColumn{syntax.QuoteName(c.Name), c.Type.Spell(syntax.QuoteName), c.Role == types.KeyRole})
	}
	for _, c := range p.columns {
		column := PreviewColumn{Name: c.name, Time: c == p.rowTime}
		if c.into != leftOut {
			column.Into = v.Into[c.into].Name
			column.Time = column.Time || column.Into == v.Timestamp
		}
		v.Columns = append(v.Columns, column)
	}
}

func (p *Plan) show(record *records.Record) PreviewRow {
	row := PreviewRow{Line: record.Line}
	if record.Err == nil {
		for _, c := range p.columns {
			row.Cells = append(row.Cells, p.showCell(c, record.Cell(c.index)))
		}
	}
	return row
}

func (p *Plan) showCell(c *column, cell records.Cell) (shown PreviewCell) {
	text, null := cell.Text, cell.Kind == records.Null
	if c.into != leftOut {
		switch v, err := p.value(c, cell); {
		case err != nil:
			shown.Fault = err.Error()
		case !v.Kind().Nested():
			text, null, shown.Kind = v.String(), v.IsNull(), v.Kind().String()
		}
	}
	if !null {
		shown.Text = new(fmt.Sprintf("%.*s", shownLength, text))
	}
	return shown
}

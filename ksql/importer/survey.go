package importer

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/importer/internal/spelling"
)

var totalsLabel = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|summe|gesamt|totaal|totale)( ?:)?$`)

// survey is the first reading of the file.
func (p *Plan) survey(ctx context.Context) error {
	file, err := p.open(Reading)
	if p.layout = file.Layout; err != nil {
		return err
	}
	var last spelling.Sighting // of the last row's first value
	grow := func() {
		for i := len(p.columns); i < len(file.Names); i++ {
			p.columns = append(p.columns, &column{name: file.Names[i], index: i, into: leftOut})
		}
	}
	grow()
	err = file.each(ctx, func(record *records.Record) error {
		grow()
		if file.progress.Rows == 0 && !file.JSON && !slices.ContainsFunc(p.columns, func(c *column) bool { return spelling.IsNumberOrTime(record.Cell(c.index).Text) }) {
			p.wordsLine = record.Line
		}
		p.sharedLines, last = p.sharedLines || record.Row > 0, spelling.Sighting{Line: record.Line}
		for _, c := range p.columns {
			cell := record.Cell(c.index)
			last.Text = cmp.Or(last.Text, cell.Text)
			switch cell.Kind {
			case records.Text:
				c.tally.AddText(record.Line, cell.Text)
			case records.JSON:
				c.tally.AddJSON(cell.Text)
			case records.Null:
			}
		}
		return nil
	})
	if p.layout, p.Rows = file.Layout, file.progress.Rows; err != nil {
		p.columns = nil
		return err
	}
	p.columns = slices.DeleteFunc(p.columns, func(c *column) bool { return c.tally.Values == 0 && c.name == records.Unnamed(c.index) })
	if p.wholeFile() && !p.layout.JSON && !p.Options.keepTotals && p.Rows > 1 && len(p.columns) > 1 && totalsLabel.MatchString(last.Text) {
		p.refusal.add(fault.At(last.Line, "the last row starts with %s, so it may be totals and not data", fault.Quote(last.Text)).
			Or("skip", strconv.Itoa(last.Line), "Leave it out").Or("keep-totals", "true", "It is data"))
	}
	p.noteLayout()
	p.agree()
	return nil
}

// wholeFile reports whether the survey has read every row.
func (p *Plan) wholeFile() bool { return !p.File.Cut && (p.limit == 0 || p.Rows < p.limit) }

func (p *Plan) noteLayout() {
	if n := p.layout.Titles; n > 0 {
		p.note("The columns' names are on line %d. Left out: %s above it.", p.layout.Header, Counted(n, "row"))
	}
	if n := p.layout.Repeats; n > 0 {
		p.note("Left out: %s with the columns' names again.", Counted(n, "row"))
	}
	if n := p.layout.Skipped; n > 0 {
		p.note("Left out, as asked: %s.", Counted(n, "row"))
	}
}

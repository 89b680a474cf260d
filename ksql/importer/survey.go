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
	"ksqlworkbench/ksql/types"
)

var totalsLabel = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|summe|gesamt|totaal|totale)( ?:)?$`)

// survey is the first reading of the file.
func (p *Plan) survey(ctx context.Context) error {
	file, err := p.open(Reading)
	if err != nil {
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

// settle gives a column its conventions: those of the options, or else those that its own
// values prove, or else those that the file's other columns agree on. whole says that it holds integers.
func (p *Plan) settle(c *column, whole bool) {
	c.conventions = p.Options.conventions
	c.conventions.Unknown = func(member string) {
		p.note("Left out: the member %s in %s, as there is no such field.", fault.Quote(member), fault.Quote(c.name))
	}
	if c.isRowTime() {
		c.conventions.Epoch = cmp.Or(c.conventions.Epoch, spelling.Millis)
	}
	if c.conventions.Decimal == "" {
		c.conventions.Decimal = cmp.Or(c.tally.Decimal, p.likelyMark(c, whole))
	}
	if c.conventions.Dates == "" {
		c.conventions.Dates = cmp.Or(c.tally.Dates, p.agreed.Dates)
	}
}

// likelyMark reads a column whose numbers are all like 1,234 or 1.234. It is empty if the user must say.
func (p *Plan) likelyMark(c *column, whole bool) spelling.Mark {
	// Where the comma is the decimal mark, spreadsheets separate fields with semicolons.
	pointsAreUsual := c.tally.Doubt == spelling.Point && p.layout.Separator != ';'
	switch {
	case c.tally.Doubt == "":
		return ""
	case pointsAreUsual && p.agreed.Decimal != spelling.Comma:
		return spelling.Point
	case !pointsAreUsual && p.agreed.Decimal != "":
		return p.agreed.Decimal
	case whole && c.tally.Fraction:
		return c.tally.Doubt.Other()
	default:
		return ""
	}
}

// agree finds the conventions that some columns prove and none contradicts.
func (p *Plan) agree() {
	marks, orders := map[spelling.Mark]bool{}, map[spelling.Order]bool{}
	for _, c := range p.columns {
		switch kind := c.tally.Type(c.tally.Decimal, false).Kind; {
		case kind.Numeric() && c.tally.Decimal != "":
			p.agreed.Decimal, marks[c.tally.Decimal] = c.tally.Decimal, true
		case kind.Temporal() && c.tally.Dates != "":
			p.agreed.Dates, orders[c.tally.Dates] = c.tally.Dates, true
		}
	}
	if len(marks) > 1 {
		p.agreed.Decimal = ""
	}
	if len(orders) > 1 {
		p.agreed.Dates = ""
	}
}

// noteProofs says how a column was found to spell what other files spell differently.
func (p *Plan) noteProofs(c *column, kind types.Kind) {
	given, t := p.Options.conventions, &c.tally
	switch {
	case kind.Numeric() && given.Decimal == "" && t.Decimal == spelling.Comma:
		p.note("Numbers in %s have a decimal comma, as %s on line %d shows.", fault.Quote(c.name), t.DecimalProof.Text, t.DecimalProof.Line)
	case kind.Temporal() && given.Dates == "" && t.Dates != "":
		p.note("Dates in %s are %s, as %s on line %d shows.", fault.Quote(c.name), t.Dates, t.DateProof.Text, t.DateProof.Line)
	}
}

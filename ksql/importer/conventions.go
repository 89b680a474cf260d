package importer

import (
	"cmp"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/types"
)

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
	commasAreOdd := p.layout.JSON || p.layout.Separator == ','
	switch {
	case c.tally.Doubt == "":
		return ""
	case pointsAreUsual && p.agreed.Decimal != spelling.Comma:
		return spelling.Point
	case p.agreed.Decimal != "" && (!pointsAreUsual || !commasAreOdd):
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
	if kind.Numeric() && t.Currency != "" {
		p.note("Left out: the currency signs in %s, such as %s.", fault.Quote(c.name), t.Currency)
	}
	switch {
	case kind.Numeric() && given.Decimal == "" && t.Decimal == spelling.Comma:
		p.note("Numbers in %s have a decimal comma, as %s on line %d shows.", fault.Quote(c.name), t.DecimalProof.Text, t.DecimalProof.Line)
	case kind.Temporal() && given.Dates == "" && t.Dates != "":
		p.note("Dates in %s are %s, as %s on line %d shows.", fault.Quote(c.name), t.Dates, t.DateProof.Text, t.DateProof.Line)
	}
}

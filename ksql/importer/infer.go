package importer

import (
	"slices"
	"strconv"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/types"
)

// infer returns the type of a new column, and speaks up where another may have been expected.
func (p *Plan) infer(c *column, isClock bool) types.Type {
	t := c.tally.Type(c.conventions.Decimal, p.layout.JSON)
	epoch, name := c.conventions.Epoch, fault.Quote(c.name)
	serial := t.Kind.Numeric() && c.tally.Serial() && namesTime(c.name)
	switch spoiler := c.tally.Spoiler(); {
	case isClock && t.Kind == types.Bigint && (epoch == spelling.Millis || epoch == "" && !c.tally.Small):
	case isClock, serial && epoch == spelling.Excel:
		return types.Of(types.Timestamp)
	case serial:
		p.note("%s is a %s, but its numbers may be a spreadsheet's dates. The option epoch, with the value excel, reads them so.", name, t)
	case t.Kind != types.String:
	case spoiler.Alone && spoiler.Line == p.wordsLine:
		p.askAboutUnits(c, spoiler)
	case spoiler.Line > 0:
		p.note("%s is a STRING because line %d has %s, though most of its values are %s.", name, spoiler.Line, fault.Quote(spoiler.Text), spoiler.Most)
	case c.tally.Type(c.conventions.Decimal, false).Kind.Numeric():
		p.note("%s is a STRING because its numbers are in quotes. A type that is chosen reads them as numbers.", name)
	}
	return t
}

func namesTime(name string) bool {
	return slices.ContainsFunc(spelling.Words(name), func(word string) bool {
		return slices.Contains([]string{"DATE", "DAY", "TIME", "TIMESTAMP", "DATETIME", "AT", "ON"}, word)
	})
}

func (p *Plan) askAboutUnits(c *column, spoiler spelling.Spoiler) {
	f := fault.At(spoiler.Line, "%s is above values that are all %s, so this row may be units and not data", fault.Quote(spoiler.Text), spoiler.Most)
	f.Column = c.name
	p.refusal.add(f.Or("skip", strconv.Itoa(spoiler.Line), "Leave it out").Or("type", c.name+"=STRING", "Keep the column as text"))
}

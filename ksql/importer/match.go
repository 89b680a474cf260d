package importer

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// match maps the file's columns to those of a target that exists.
func (p *Plan) match() {
	p.from = make([]*column, len(p.Target.Columns))
	if p.Rows == 0 && len(p.columns) == 0 {
		return
	}
	renames := p.renames()
	var free []*column
	for _, c := range p.columns {
		if to, renamed := renames[c]; renamed {
			p.sendTo(c, to)
		} else {
			free = append(free, c)
		}
	}
	p.matchNames(free)
	p.matchTime()
	for _, c := range p.columns {
		kind := p.typeOf(c).Kind
		p.settle(c, kind == types.Integer || kind == types.Bigint)
		p.noteProofs(c, kind)
	}
	p.reviewMatch(free)
}

func (p *Plan) link(c *column, into int) { c.into, p.from[into] = into, c }

func (p *Plan) sendTo(c *column, to string) {
	name, _ := unquote(to)
	switch into := spelling.FindName(p.Target.Columns.Names(), name); {
	case to == "":
	case into < 0:
		p.refusal.add(fault.New("%s has no column %s: it has %s", p.Target, fault.Quote(name), list(p.Target.Columns.Names())))
	case p.from[into] != nil:
		p.refusal.add(fault.New("both %s and %s are put in %s", fault.Quote(p.from[into].name), fault.Quote(c.name), p.Target.Columns[into].Name))
	default:
		p.link(c, into)
	}
}

// matchNames links columns that have the same name or, in a file with no names, the same place.
func (p *Plan) matchNames(free []*column) {
	if p.layout.Header == records.NoHeader {
		for _, c := range free {
			if c.index < len(p.from) && p.from[c.index] == nil {
				p.link(c, c.index)
			}
		}
		return
	}
	// An exact name comes first, since a target can have both ID and `id`.
	for _, find := range []func([]string, string) int{slices.Index[[]string], spelling.FindName} {
		for _, c := range free {
			if c.into != leftOut {
				continue
			}
			if into := find(p.unfilledNames(), c.usableName()); into >= 0 {
				p.link(c, into)
			}
		}
	}
}

// unfilledNames returns the target's names, with one that nothing matches for each column that is filled.
func (p *Plan) unfilledNames() []string {
	names := p.Target.Columns.Names()
	for i, c := range p.from {
		if c != nil {
			names[i] = "\x00"
		}
	}
	return names
}

// usableName differs from the name for one such as WINDOWSTART, which a new source has with a number.
func (c *column) usableName() string {
	if upper := strings.ToUpper(c.name); !c.isRowTime() && profile.FreeName(upper, nil) != upper {
		return profile.FreeName(upper, nil)
	}
	return c.name
}

func (p *Plan) matchTime() {
	switch chosen := p.chosenTime(); {
	case p.Target.Timestamp == "":
		p.rowTime = chosen
	case chosen != nil && chosen != p.from[p.Target.Columns.Index(p.Target.Timestamp)]:
		p.refusal.add(fault.New("%s takes each row's time from its column %s, so no other can be chosen", p.Target, syntax.QuoteName(p.Target.Timestamp)).
			Or("map", chosen.name+"="+syntax.QuoteName(p.Target.Timestamp), "Put it in that column"))
	}
}

// reviewMatch tells of the columns, on either side, that have no partner.
func (p *Plan) reviewMatch(free []*column) {
	var unread, unfilled []string
	for _, c := range free {
		if c.into == leftOut && c != p.rowTime {
			unread = append(unread, c.name)
		}
	}
	if !slices.ContainsFunc(p.from, func(c *column) bool { return c != nil }) {
		p.refusal.add(fault.New("no column of the file (%s) is named as one of %s is (%s)", list(unread), p.Target, list(p.Target.Columns.Names())).
			Or("map", "", "Map the columns"))
		return
	}
	for i, column := range p.Target.Columns {
		switch name := syntax.QuoteName(column.Name); {
		case p.from[i] != nil:
		case p.Target.Table && column.Role == types.KeyRole:
			p.refusal.add(fault.New("the file has no column for the primary key %s", name).Or("map", "", "Map a column to it"))
		case column.Name == p.Target.Timestamp:
			p.refusal.add(fault.New("the file has no column for %s, which gives each row its time", name).Or("map", "", "Map a column to it"))
		default:
			unfilled = append(unfilled, column.Name)
		}
	}
	if len(unread) > 0 {
		p.note("Left out, as %s has no such column: %s.", p.Target, list(unread))
	}
	if len(unfilled) > 0 {
		p.note("NULL in every row, as the file has no such column: %s.", list(unfilled))
	}
}

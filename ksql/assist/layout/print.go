package layout

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	width = 80
	step  = 2 // of indentation
)

// printer writes words in order, and breaks what does not fit at its weakest joint.
type printer struct {
	out strings.Builder
	// column is the width of the line's code. Comments do not count, so they cause no breaks but their own.
	column int
	indent int  // of the current line
	fresh  bool // nothing is on the line yet
	last   *word
}

func printStatement(words phrase) string {
	p := &printer{fresh: true}
	query := slices.IndexFunc(words, func(w *word) bool { return w.is("SELECT") })
	switch query {
	case -1:
		p.head(words)
	case 0:
		p.query(words, 0)
	default:
		p.head(words[:query])
		p.query(words[query:], step)
	}
	return p.out.String()
}

// head prints a statement up to its query.
func (p *printer) head(words phrase) {
	parts := words.cut(func(i int) bool { return words[i].is("WITH", "VALUES", "ADD") })
	name := parts[0]
	hasColumns, isOpened := name[len(name)-1].closes, !name.fits(width)
	p.phrase(name, 0)
	for _, part := range parts[1:] {
		switch {
		case hasColumns && isOpened, // It follows the bracket that closes them.
			part[0].is("WITH") && !hasColumns,
			!part[0].is("WITH") && words.fits(width):
			p.phrase(part, 0)
		default:
			p.lineOf(part, step)
		}
	}
}

func (p *printer) query(words phrase, indent int) {
	for _, clause := range words.cut(words.startsClause) {
		p.newLine(indent)
		switch {
		case p.fits(clause):
			p.words(clause)
		case clause[0].is("SELECT"):
			p.words(clause[:1])
			p.list(clause[1:], indent+step)
		case clause[0].is("GROUP", "PARTITION"):
			p.words(clause[:2])
			p.list(clause[2:], indent+step)
		default:
			p.phrase(clause, indent)
		}
	}
}

func (p phrase) startsClause(i int) bool {
	switch w, before := p[i], p[i-1]; {
	case w.is("FROM"):
		return !before.is("DISTINCT")
	case w.is("JOIN"):
		return !before.is("INNER", "LEFT", "RIGHT", "FULL", "OUTER")
	default:
		return w.is("INNER", "LEFT", "RIGHT", "FULL", "WINDOW", "WHERE", "GROUP", "PARTITION", "HAVING", "EMIT", "LIMIT")
	}
}

// joints are the words that a long line breaks before, the weakest first.
var joints = [][]string{{"WITHIN", "ON"}, {"THEN"}, {"OR"}, {"AND"}, {"+", "-", "||"}}

// phrase goes on from where the printer is. Lines that it adds are indented further than indent.
func (p *printer) phrase(words phrase, indent int) {
	if p.fits(words) {
		p.words(words)
		return
	}
	for _, joint := range joints {
		if parts := words.cutBefore(joint); len(parts) > 1 {
			p.phrase(parts[0], indent+step)
			for _, part := range parts[1:] {
				p.lineOf(part, indent+step)
			}
			return
		}
	}
	p.openBrackets(words)
}

// cutBefore passes over a sign, and over the AND of a BETWEEN.
func (p phrase) cutBefore(joint []string) []phrase {
	between := false
	return p.cut(func(i int) bool {
		w := p[i]
		if w.is("BETWEEN") || between && w.is("AND") {
			between = !between
			return false
		}
		return w.is(joint...) && (w.keyword || p[i-1].endsOperand())
	})
}

// openBrackets gives lines of their own to the contents of each bracket that does not fit.
func (p *printer) openBrackets(words phrase) {
	parts := words.cut(func(i int) bool { return words[i].inside > 1 })
	for _, part := range parts {
		inside := part[0].inside
		if inside <= 1 || p.fits(part) {
			p.words(part)
			continue
		}
		p.words(part[:1])
		indent := p.indent
		if part[0].is("CASE") {
			p.branches(part[1:inside], indent+step)
		} else {
			p.list(part[1:inside], indent+step)
		}
		p.commentsAbove(part[inside], indent+step)
		p.newLine(indent)
		p.words(part[inside:])
	}
}

func (p *printer) branches(words phrase, indent int) {
	for _, branch := range words.cut(func(i int) bool { return words[i].is("WHEN", "ELSE") }) {
		p.lineOf(branch, indent)
	}
}

func (p *printer) list(words phrase, indent int) {
	for _, item := range words.cut(func(i int) bool { return words[i-1].is(",") }) {
		p.lineOf(item, indent)
	}
}

func (p *printer) lineOf(words phrase, indent int) {
	p.newLine(indent)
	p.phrase(words, indent)
}

func (p *printer) fits(words phrase) bool {
	if p.fresh || words[0].glued {
		return words.fits(width - p.column)
	}
	return words.fits(width - p.column - 1)
}

func (p *printer) words(words phrase) {
	for _, w := range words {
		if !p.fresh && (w.above != nil || p.last.endsLine()) {
			p.newLine(p.indent + step)
		}
		p.commentsAbove(w, p.indent)
		p.word(w)
	}
}

func (p *printer) word(w *word) {
	switch {
	case p.fresh:
		p.out.WriteString(strings.Repeat(" ", p.indent))
	case !w.glued || p.last.beside != nil:
		p.out.WriteByte(' ')
		p.column++
	}
	p.out.WriteString(strings.Join(append([]string{w.text}, w.beside...), " "))
	p.column += utf8.RuneCountInString(w.text)
	p.fresh, p.last = false, w
}

func (p *printer) commentsAbove(w *word, indent int) {
	for _, comment := range w.above {
		p.newLine(indent)
		p.out.WriteString(strings.Repeat(" ", indent) + comment + "\n")
	}
	w.above = nil
}

func (p *printer) newLine(indent int) {
	if !p.fresh {
		p.out.WriteByte('\n')
	}
	p.column, p.indent, p.fresh = indent, indent, true
}

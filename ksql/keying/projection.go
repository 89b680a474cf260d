package keying

import (
	"fmt"
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// projection is a query's result columns, as it gains more.
type projection struct {
	Query
	names    []string
	exprs    []string // what each column computes, as spell has it, or "" if that is not known
	appended []string // the text to add to the SELECT list
}

func newProjection(q Query) *projection {
	p := &projection{Query: q}
	for _, c := range q.Explained {
		if c.Role != types.KeyRole {
			p.names = append(p.names, c.Name)
		}
	}
	p.exprs = make([]string, len(p.names))
	for i, item := range q.Tree.Items {
		if item.Star {
			p.expand(item)
		} else if at := p.position(i); at >= 0 && at < len(p.exprs) {
			p.exprs[at] = p.spell(item.Expr)
		}
	}
	return p
}

// position finds an item's column with no need to know how many a star gives.
func (p *projection) position(item int) int {
	items := p.Tree.Items
	isStar := func(item *syntax.SelectItem) bool { return item.Star }
	switch {
	case !slices.ContainsFunc(items[:item], isStar):
		return item
	case !slices.ContainsFunc(items[item:], isStar):
		return len(p.names) - (len(items) - item)
	default:
		return slices.Index(p.names, items[item].Alias.Text)
	}
}

// expand notes the columns of * or of source.*. In a join their names have a prefix.
func (p *projection) expand(star *syntax.SelectItem) {
	for i, relation := range p.Tree.Relations() {
		source := relation.Qualifier()
		if star.Expr != nil || star.Source.Text != "" && star.Source.Text != source {
			continue
		}
		for _, name := range columnsOf(p.Sources[i]) {
			result := name
			if len(p.Sources) > 1 {
				result = source + "_" + name
			}
			if at := slices.Index(p.names, result); at >= 0 {
				p.exprs[at] = p.spell(column(source, name))
			}
		}
	}
}

func columnsOf(source Source) []string {
	names := source.Schema().Names()
	if source.Windowed() {
		names = append(names, "WINDOWSTART", "WINDOWEND")
	}
	return names
}

// spell gives one text for all the ways to write an expression.
func (p *projection) spell(e syntax.Expr) string {
	return syntax.FormatResolved(e, func(ref *syntax.ColumnRef) string {
		source := ref.Source.Text
		if source == "" {
			owner := slices.IndexFunc(p.Sources, func(s Source) bool { return s.Schema().Index(ref.Name.Text) >= 0 })
			source = p.Tree.Relations()[max(owner, 0)].Qualifier()
		}
		return syntax.QuoteName(source) + "." + ref.Name.String()
	})
}

// holders returns the columns that have the value of any of the expressions.
func (p *projection) holders(equal ...syntax.Expr) []int {
	var columns []int
	for i, selected := range p.exprs {
		if slices.ContainsFunc(equal, func(e syntax.Expr) bool { return selected == p.spell(e) || selected == p.spell(asValue(e)) }) {
			columns = append(columns, i)
		}
	}
	return columns
}

// add appends a column and returns its position.
func (p *projection) add(e syntax.Expr, name string) int {
	item := ", " + syntax.Format(e)
	if alias := syntax.QuoteName(name); item != ", "+alias {
		item += " AS " + alias
	}
	p.appended = append(p.appended, item)
	p.names, p.exprs = append(p.names, name), append(p.exprs, p.spell(e))
	return len(p.names) - 1
}

func (p *projection) freeName() string {
	for n := 1; ; n++ {
		if name := fmt.Sprint("KEY_", n); !slices.Contains(p.names, name) && p.Explained.Index(name) < 0 {
			return name
		}
	}
}

func column(source, name string) syntax.Expr {
	return &syntax.ColumnRef{Source: syntax.Name{Text: source}, Name: syntax.Name{Text: name}}
}

func call(name string, args ...syntax.Expr) syntax.Expr {
	return &syntax.Call{Name: syntax.Name{Text: name}, Args: args}
}

func asValue(e syntax.Expr) syntax.Expr { return call("AS_VALUE", e) }

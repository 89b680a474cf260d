package keying

import (
	"errors"
	"slices"

	"ksqlworkbench/ksql/syntax"
)

// equalToKey returns the expressions that equal a key column of the first table
// in every row of the result. In an outer join a side can be missing, and its
// copy of the key is then null.
func (p *projection) equalToKey(key string) ([]syntax.Expr, error) {
	if len(p.Tree.Joins) == 0 {
		return []syntax.Expr{column("", key)}, nil
	}
	copies := []syntax.Expr{column(p.Tree.From.Qualifier(), key)}
	present := slices.Clone(copies)
	for i, join := range p.Tree.Joins {
		right, onKeys := p.joinedKey(i, copies)
		if !onKeys {
			if join.Type == syntax.InnerJoin || join.Type == syntax.LeftJoin {
				continue // A foreign-key join keeps the key of its left side.
			}
			return nil, errors.New("it is an outer join on something other than the tables' keys")
		}
		copies = append(copies, right)
		switch join.Type {
		case syntax.InnerJoin:
			present = append(present, right)
		case syntax.RightJoin:
			present = []syntax.Expr{right}
		case syntax.FullJoin:
			present = []syntax.Expr{call("COALESCE", slices.Clone(copies)...)}
		case syntax.LeftJoin:
		}
	}
	return present, nil
}

// joinedKey returns the key of the right side of a join, if the join equates it
// with one of copies.
func (p *projection) joinedKey(index int, copies []syntax.Expr) (syntax.Expr, bool) {
	join, keys := p.Tree.Joins[index], p.Sources[index+1].Schema().Keys()
	on, ok := join.On.(*syntax.Binary)
	if !ok || on.Op != syntax.Equal || len(keys) != 1 {
		return nil, false
	}
	key := column(join.Right.Qualifier(), keys[0].Name)
	sides := []string{p.spell(on.Left), p.spell(on.Right)}
	isSide := func(e syntax.Expr) bool { return slices.Contains(sides, p.spell(e)) }
	return key, isSide(key) && slices.ContainsFunc(copies, isSide)
}

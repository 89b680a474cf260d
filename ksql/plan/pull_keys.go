package plan

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// maxLookups is where multiplying out a WHERE clause stops paying, and a scan takes over.
const maxLookups = 100_000

// partialKey has a value for the key's columns that a condition fixes, and NULL for the rest.
type partialKey = []types.Value

// lookups returns keys that cover every row that WHERE can match, or nil if it
// leaves some open. The condition still runs on the rows that they find.
func (b *builder) lookups() [][]types.Value {
	keys := b.keysAllowedBy(b.stmt.Where)
	if slices.ContainsFunc(keys, func(key partialKey) bool { return slices.ContainsFunc(key, types.Value.IsNull) }) {
		return nil
	}
	return keys
}

func (b *builder) keysAllowedBy(condition syntax.Expr) []partialKey {
	switch e := condition.(type) {
	case *syntax.Binary:
		switch e.Op {
		case syntax.Equal:
			return []partialKey{b.keyFixedBy(e.Left, e.Right)}
		case syntax.Or:
			return append(b.keysAllowedBy(e.Left), b.keysAllowedBy(e.Right)...)
		case syntax.And:
			return bothOf(b.keysAllowedBy(e.Left), b.keysAllowedBy(e.Right))
		}
	case *syntax.In:
		if !e.Not {
			keys := make([]partialKey, len(e.List))
			for i, option := range e.List {
				keys[i] = b.keyFixedBy(e.X, option)
			}
			return keys
		}
	}
	return []partialKey{make(partialKey, len(b.keys))}
}

func bothOf(left, right []partialKey) []partialKey {
	if len(left)*len(right) > maxLookups {
		return left
	}
	var keys []partialKey
	for _, a := range left {
		for _, z := range right {
			key := slices.Clone(a)
			for i := range key {
				if key[i].IsNull() {
					key[i] = z[i]
				}
			}
			keys = append(keys, key)
		}
	}
	return keys
}

func (b *builder) keyFixedBy(left, right syntax.Expr) partialKey {
	key := make(partialKey, len(b.keys))
	if i, value, ok := b.keyComparison(left, right); ok {
		if key[i] = assigned(value, b.keys[i].Column, b.env); key[i].IsNull() {
			refuse(value, "a primary key is never NULL")
		}
	}
	return key
}

// keyComparison finds a column of the key on one side and no column on the other.
func (b *builder) keyComparison(left, right syntax.Expr) (keyIndex int, value syntax.Expr, ok bool) {
	for _, sides := range [][2]syntax.Expr{{left, right}, {right, left}} {
		id := b.scope.id(sides[0])
		i := slices.IndexFunc(b.keys, func(k keyColumn) bool { return k.spelledBy(id) })
		if i >= 0 && len(b.scope.columnsIn(sides[1])) == 0 {
			return i, sides[1], true
		}
	}
	return 0, nil, false
}

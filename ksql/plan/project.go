package plan

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// projectAll ends a transient query, whose result has every item as a value.
// The key keeps its own names, by which a tombstone finds its columns.
func (b *builder) projectAll() {
	keys, chosen := keySchema(b.keys), b.chooseKeyItems()
	for i, item := range chosen {
		if item >= 0 && len(b.stmt.GroupBy) > 0 {
			keys[i].Name = b.items[item].name
		} else if item >= 0 {
			keys[i].Name = b.spellingOf(b.keys[i], b.items[item]).name
		}
	}
	b.project(keys, b.items)
	b.query.Columns = slices.Clone(b.query.Root.Row)
}

// projectForSink ends a persistent query, which must select its whole key, once.
// Those columns then live in the record's key alone.
func (b *builder) projectForSink() {
	keys, chosen := keySchema(b.keys), b.chooseKeyItems()
	for i, item := range chosen {
		if item < 0 {
			b.project(keys, b.items) // A fault in an item goes first, since that item may be the key, misspelled.
			panic(b.missingKey(b.keys[i]))
		}
		keys[i].Name = b.items[item].name
	}
	var values []item
	for i, it := range b.items {
		if slices.Contains(chosen, i) {
			continue
		}
		if types.IsPseudocolumn(it.name) {
			panic(syntax.Errorf(it.expr, "%s is the name of a pseudocolumn, so a stream or table cannot have it", it.name).Because(PseudocolumnSelected).WithHint("give it an alias with AS"))
		}
		values = append(values, it)
	}
	if len(values) == 0 {
		panic(syntax.Errorf(b.stmt.Items[0], "the query selects only its key").Because(OnlyKeys).WithHint("add a column, or a copy of the key with AS_VALUE"))
	}
	b.project(keys, values)
	b.query.Columns = slices.Concat(keys, b.query.Root.Row)
}

func (b *builder) missingKey(key keyColumn) *syntax.Error {
	ids := make([]string, len(key.spellings))
	for i, s := range key.spellings {
		ids[i] = s.id
	}
	at := syntax.Span{Start: b.stmt.Items[0].Start, End: b.stmt.Items[len(b.stmt.Items)-1].End}
	err := syntax.Errorf(at, "the query for %s must select its key", syntax.QuoteName(b.sink)).Because(MissingKey)
	err.Missing = ids[0]
	return err.WithHint("add " + strings.Join(ids, " or "))
}

// chooseKeyItems names the items, and returns the one that stands for each
// column of the key, or -1.
func (b *builder) chooseKeyItems() []int {
	ids := make([]string, len(b.items))
	for i, it := range b.items {
		ids[i] = b.scope.id(it.expr)
	}
	chosen := make([]int, len(b.keys))
	for i, key := range b.keys {
		chosen[i] = b.keyItem(key, ids)
		if chosen[i] >= 0 && b.items[chosen[i]].name == "" && len(b.stmt.GroupBy) == 0 {
			b.items[chosen[i]].name = key.Name
		}
	}
	b.nameItems()
	return chosen
}

func (b *builder) keyItem(key keyColumn, ids []string) int {
	for _, s := range key.spellings {
		first := slices.Index(ids, s.id)
		if first < 0 {
			continue
		}
		if again := slices.Index(ids[first+1:], s.id); again >= 0 && (b.sink != "" || len(b.stmt.GroupBy) > 0) {
			twice := b.items[first+1+again].expr
			panic(syntax.Errorf(twice, "a key can be selected only once").Because(KeyTwice).WithHint("AS_VALUE(" + syntax.Format(twice) + ") copies it into the value"))
		}
		return first
	}
	return -1
}

func (b *builder) spellingOf(key keyColumn, it item) spelling {
	id := b.scope.id(it.expr)
	return key.spellings[slices.IndexFunc(key.spellings, func(s spelling) bool { return s.id == id })]
}

func (b *builder) nameItems() {
	seen := map[string]bool{}
	for i := range b.items {
		it := &b.items[i]
		if it.name == "" {
			it.name = b.names.nameFor(it.expr)
		}
		if seen[it.name] {
			panic(syntax.Errorf(it.expr, "the result has two columns named %s", syntax.QuoteName(it.name)).WithHint("give one an alias with AS"))
		}
		seen[it.name] = true
	}
}

func (b *builder) project(keys types.Schema, items []item) {
	input := b.step.Output()
	step := &Project{Shape: Shape{Table: input.Table, Key: keys, Window: input.Window}, Input: b.step}
	step.Columns, step.Row = make([]Evaluator, len(items)), make(types.Schema, len(items))
	for i, it := range items {
		x := b.compile(it.expr)
		if x.typ.Contains(types.Null) {
			panic(syntax.Errorf(it.expr, "a column cannot be a NULL of no type").WithHint(castNull))
		}
		step.Columns[i], step.Row[i] = b.evaluator(x), types.Column{Name: it.name, Type: x.typ}
	}
	b.trace(step, b.scope, exprsOf(items)...)
	b.query.Root = step
}

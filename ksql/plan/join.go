package plan

import (
	"maps"
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// joinSide is one input of a join, with its half of the condition.
type joinSide struct {
	flow
	expr syntax.Expr
	key  compiled
}

// onKey reports whether the side's rows already have the join's key.
func (s *joinSide) onKey() bool {
	id := s.scope.id(s.expr)
	return len(s.keys) == 1 && (s.keys[0].spelledBy(id) || slices.Contains(s.keys[0].equals, id))
}

func (s *joinSide) isTable() bool { return s.step.Output().Table }

func (b *builder) join(clause *syntax.Join) {
	left, right := &joinSide{flow: b.flow}, &joinSide{flow: b.scan(clause.Right)}
	b.checkJoinedSources(clause, right.scope.sources[clause.Right.Qualifier()])
	b.splitCondition(clause, left, right)
	checkJoinWindows(clause, left, right)

	step := &Join{Type: clause.Type}
	b.trace(step, left.scope, left.expr)
	b.trace(step, right.scope, right.expr)
	switch {
	case left.isTable() && !right.isTable():
		panic(syntax.Errorf(clause.Right, "a table cannot be joined to a stream").WithHint("put the stream first"))
	case !right.isTable():
		step.Span = joinSpan(clause)
	case clause.Within != nil:
		refuse(clause.Within, "only a join of two streams takes WITHIN")
	case !right.onKey():
		panic(syntax.Errorf(right.expr, "a join with a table must be on its whole primary key, which is %s", keySchema(right.keys).Spell(syntax.QuoteName)).Because(JoinOffKey))
	case left.isTable() && !left.onKey():
		b.foreignKeyJoin(clause, step, left, right)
		return
	case !left.isTable() && clause.Type != syntax.InnerJoin && clause.Type != syntax.LeftJoin:
		refuse(clause, "a stream and a table can only have an INNER or a LEFT join")
	}
	b.checkPartitions(clause)
	key := joinKey(clause.Type, left, right)
	b.moveToKey(left, key)
	b.moveToKey(right, key)
	b.finishJoin(step, left, right, []keyColumn{key})
}

func (b *builder) checkJoinedSources(clause *syntax.Join, joined *Source) {
	if b.scope.sources[clause.Right.Qualifier()] != nil {
		refuse(clause.Right, "the query already has a source called %s", syntax.QuoteName(clause.Right.Qualifier()))
	}
	for _, source := range b.scope.sources {
		if source == joined {
			panic(syntax.Errorf(clause.Right, "%s cannot be joined to itself", joined).WithHint("copy it with CREATE … AS SELECT, and join the copy"))
		}
	}
	b.checkNoKafkaValues(clause, "JOIN")
}

const copyToJSON = "copy it to JSON with CREATE … WITH (VALUE_FORMAT='JSON') AS SELECT"

func (b *builder) checkNoKafkaValues(at syntax.Node, clause string) {
	for _, scan := range b.query.Scans {
		if scan.Source.Value.Name == kafkaFormat {
			panic(syntax.Errorf(at, "%s has the value format KAFKA, which cannot carry the rows of a %s", scan.Source, clause).
				WithHint(copyToJSON))
		}
	}
}

func (b *builder) checkPartitions(clause *syntax.Join) {
	first, last := b.query.Scans[0].Source, b.query.Scans[len(b.query.Scans)-1].Source
	if first.Partitions != last.Partitions {
		panic(syntax.Errorf(clause.Right, "a join needs as many partitions on each side, but %s has %d and %s has %d", first, first.Partitions, last, last.Partitions).
			WithHint("copy one with CREATE … WITH (PARTITIONS=…) AS SELECT"))
	}
}

// splitCondition gives each side its half of ON a = b.
func (b *builder) splitCondition(clause *syntax.Join, left, right *joinSide) {
	on, ok := clause.On.(*syntax.Binary)
	if !ok || on.Op != syntax.Equal {
		panic(syntax.Errorf(clause.On, "a join's condition must be one equality").WithHint("put other conditions in WHERE"))
	}
	both := joinScopes(left.scope, right.scope, 0)
	left.expr, right.expr = on.Left, on.Right
	switch onLeft, onRight, joined := both.soleSource(on.Left), both.soleSource(on.Right), clause.Right.Qualifier(); {
	case (onLeft == joined) == (onRight == joined):
		refuse(on, "exactly one side of the condition must refer to %s", syntax.QuoteName(joined))
	case onLeft == joined:
		left.expr, right.expr = on.Right, on.Left
	}
	left.key, right.key = b.in(left.flow).compile(left.expr), b.in(right.flow).compile(right.expr)
	if !left.key.typ.Equal(right.key.typ) {
		panic(syntax.Errorf(on, "cannot join %s to %s", left.key.typ, right.key.typ).Because(JoinTypes).WithHint("CAST the stream's side to the other's type"))
	}
	checkKeyType(left.key)
}

// soleSource returns the qualifier of the one source whose columns e uses.
func (s *scope) soleSource(e syntax.Expr) string {
	qualifiers := map[string]bool{}
	for _, c := range s.columnsIn(e) {
		qualifiers[c.qualifier] = true
	}
	if len(qualifiers) != 1 {
		refuse(e, "each side of a join's condition must use the columns of exactly one source")
	}
	return slices.Collect(maps.Keys(qualifiers))[0]
}

func checkJoinWindows(clause *syntax.Join, left, right *joinSide) {
	a, z := left.step.Output().Window, right.step.Output().Window
	switch {
	case a.Present() != z.Present():
		refuse(clause, "a windowed source can only be joined to another")
	case (a.Type == syntax.Session) != (z.Type == syntax.Session):
		refuse(clause, "%s windows cannot be joined to %s windows", a.Type, z.Type)
	case a.Present() && (!left.onKey() || !right.onKey()):
		refuse(clause.On, "windowed sources can only be joined on their keys")
	}
}

const day = types.MillisPerDay

func joinSpan(clause *syntax.Join) *JoinSpan {
	within := clause.Within
	if within == nil {
		panic(syntax.Errorf(clause.Right, "a join of two streams must say how far apart in time its rows may be").Because(NoWithin).
			WithHint("add WITHIN 1 MINUTE GRACE PERIOD 10 SECONDS before ON"))
	}
	span := &JoinSpan{Before: within.Before.Millis(), After: within.After.Millis(), HoldUnmatched: within.Grace != nil}
	if span.Grace = max(0, day-2*span.Before); within.Grace != nil {
		span.Grace = within.Grace.Millis()
	}
	return span
}

// joinKey finds the ways to select a join's key: the columns in its condition.
// In a full join either can be NULL, so there the key is a column of its own.
func joinKey(joinType syntax.JoinType, sides ...*joinSide) keyColumn {
	key := keyColumn{Column: types.Column{Type: sides[0].key.typ}}
	for _, side := range sides {
		ref, isColumn := side.expr.(*syntax.ColumnRef)
		switch {
		case joinType == syntax.FullJoin:
		case side.onKey() && len(side.scope.sources) > 1:
			if !side.keys[0].madeUp {
				key.spellings = append(key.spellings, side.keys[0].spellings...)
			}
			key.equals = append(key.equals, side.keys[0].equals...)
		case isColumn:
			c := side.scope.resolve(ref)
			key.spellings = append(key.spellings, spelling{c.id(), c.prefixed()})
		default:
			key.equals = append(key.equals, side.scope.id(side.expr))
		}
	}
	if len(key.spellings) > 0 {
		key.Name = key.spellings[0].name
	}
	return key
}

func (b *builder) moveToKey(side *joinSide, key keyColumn) {
	if !side.onKey() {
		key.Name = side.scope.namer().unique(key.Name)
		side.flow = b.rekey(side.flow, []keyColumn{key}, []compiled{side.key})
	}
}

func (b *builder) foreignKeyJoin(clause *syntax.Join, step *Join, left, right *joinSide) {
	switch {
	case clause != b.stmt.Joins[0]:
		refuse(clause.On, "only the first join of a query can be on a foreign key")
	case clause.Type != syntax.InnerJoin && clause.Type != syntax.LeftJoin:
		refuse(clause, "a join on a foreign key can only be INNER or LEFT")
	}
	step.ForeignKey = b.evaluator(left.key)
	keys := slices.Clone(left.keys)
	for i, key := range keys {
		name := b.stmt.From.Qualifier() + "_" + key.Name
		keys[i].Name, keys[i].spellings = name, []spelling{{key.spellings[0].id, name}}
	}
	b.finishJoin(step, left, right, keys)
}

func (b *builder) finishJoin(step *Join, left, right *joinSide, keys []keyColumn) {
	leftRow, rightRow := left.step.Output().Row, right.step.Output().Row
	joined := joinScopes(left.scope, right.scope, len(leftRow))
	row := withHiddenSlots(slices.Concat(leftRow, rightRow), len(keys))
	if key := &keys[0]; len(key.spellings) == 0 {
		made := column{name: joined.namer().unique("ROWKEY"), typ: &key.Type, slot: len(row) - 1}
		joined.columns = append(joined.columns, made)
		key.Name, key.spellings, key.madeUp = made.name, []spelling{{made.id(), made.name}}, true
	}
	for _, c := range joined.columns {
		row[c.slot] = types.Column{Name: c.prefixed(), Type: *c.typ}
	}
	step.Left, step.Right = left.step, right.step
	step.Shape = Shape{Table: left.isTable(), Key: keySchema(keys), Window: left.step.Output().Window, Row: row}
	b.flow = flow{step, joined, keys}
	if b.query.KeyFormat.Name == noneFormat {
		b.query.KeyFormat = b.query.Scans[len(b.query.Scans)-1].Source.Key
	}
	if b.query.KeyFormat.Name == noneFormat {
		b.query.KeyFormat = b.env.defaultKeyFormat()
	}
}

// joinScopes forgets a key that an earlier join made up: only the last one's can be selected.
func joinScopes(left, right *scope, rightOffset int) *scope {
	joined := &scope{sources: maps.Clone(left.sources)}
	joined.columns = slices.DeleteFunc(slices.Clone(left.columns), func(c column) bool { return c.qualifier == "" })
	maps.Copy(joined.sources, right.sources)
	for _, c := range right.columns {
		c.slot += rightOffset
		joined.columns = append(joined.columns, c)
	}
	return joined
}

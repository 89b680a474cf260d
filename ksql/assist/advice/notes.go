package advice

import (
	"fmt"
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// notes are about text that is accepted, but means something else than in
// KSQL 5 or other SQLs. Each speaks only where the difference is likely to
// matter, and its fixes are all choices.
var notes = []rule{
	{"pull-on-stream", pullOnStream},
	{"star", star},
	{"key-read-from-value", keyReadFromValue},
	{"key-of-other-type", keyOfOtherType},
	{"key-among-fields", keyAmongFields},
	{"shared-topic", sharedTopic},
	{"nulls-are-no-tombstone", nullsAreNoTombstone},
	{"json-with-schema", jsonWithSchema},
	{"written-to-key-alone", writtenToKeyAlone},
	{"null-group", nullGroup},
	{"and-before-or", andBeforeOr},
	{"outer-join-filtered", outerJoinFiltered},
	{"index-zero", indexZero},
	{"whole-division", wholeDivision},
	{"decimal-literal", decimalLiteral},
	{"made-up-name", madeUpName},
	{"stddev-samp", stddevSamp},
	{"spread-of-one-row", spreadOfOneRow},
	{"group-by-constant", groupByConstant},
	{"varchar-length", varcharLength},
	{"set-alone", setAlone},
	{"no-grace", noGrace},
}

// notes returns those that have not been given yet, and adds them to given.
func (s *statement) notes(given map[string]bool) []Finding {
	var found []Finding
	for _, rule := range notes {
		if given[rule.name] {
			continue
		}
		if f := rule.find(s).from(rule.name); f != nil {
			f.Unfinished = f.Unfinished && !s.end.is(";")
			found, given[rule.name] = append(found, *f), true
		}
	}
	return found
}

func pullOnStream(s *statement) *draft {
	q := s.pull()
	if q == nil {
		return nil
	}
	if source := s.catalog.Sources[q.From.Source.Text]; source == nil || source.IsTable() {
		return nil
	}
	return s.note(s.first, "This reads the stream's history, and stops", "In KSQL 5 it waited for new rows. That now takes EMIT CHANGES.").
		choice("Add EMIT CHANGES", "that you want rows as they come.", s.addClause("EMIT CHANGES")).unlessContinued()
}

// star speaks if the query filters by a time that it does not show, or if the key moves.
func star(s *statement) *draft {
	q, isQuery := s.tree.(*syntax.Select)
	if !isQuery || len(q.Items) != 1 || !q.Items[0].Star || q.Items[0].Expr != nil || len(q.Joins) > 0 {
		return nil
	}
	d := s.note(q.Items[0], "* has no ROWTIME or ROWKEY, and keys come first", "In KSQL 5 it began with those two. Now they are selected by name, and the key by its column's.").
		choice("Select ROWTIME too", "that you want each row's time.", s.selectFirst("ROWTIME"))
	for ref := range each[*syntax.ColumnRef](q.Where) {
		if ref.Name.Text == "ROWTIME" {
			return d
		}
	}
	if source := s.sourceOf(q.From.Source.Text); source != nil && len(source.Schema.Keys()) > 0 && source.Schema[0].Role != types.KeyRole {
		return d
	}
	return nil
}

// declaredKeys yields each column that a CREATE declares, with the key of that
// name, if there is one, of another source on the same topic.
func (s *statement) declaredKeys(yield func(*syntax.ColumnDef, otherKey) bool) {
	create := s.create()
	if create == nil || property(create, "KAFKA_TOPIC") == nil {
		return
	}
	topic, _ := textOf(property(create, "KAFKA_TOPIC").Value)
	for _, other := range s.othersOn(topic, create.Name.Text) {
		keys := other.Schema.Keys()
		for _, def := range create.Columns {
			if i := keys.Index(def.Name.Text); i >= 0 && !yield(def, otherKey{other.String(), keys[i].Type}) {
				return
			}
		}
	}
}

type otherKey struct {
	owner string
	typ   types.Type
}

func keyReadFromValue(s *statement) *draft {
	create := s.create()
	if create == nil || slices.ContainsFunc(create.Columns, isKey) {
		return nil
	}
	explain := func(def *syntax.ColumnDef, why string) *draft {
		return s.note(def.Name, def.Name.String()+" is read from the record's value", why+" Without KEY, it is NULL if only the key holds it.").
			choice("Mark it as KEY", "that it is the record's key, as a "+s.written(def.Type)+".", s.after(def, " KEY"))
	}
	for def, key := range s.declaredKeys {
		return explain(def, "The "+key.owner+" has it as the key of this topic.")
	}
	if def := first(create.Columns, func(def *syntax.ColumnDef) bool { return def.Name.Text == "ROWKEY" }); def != nil {
		return explain(def, "The name no longer makes it the key.")
	}
	return nil
}

func keyOfOtherType(s *statement) *draft {
	for def, key := range s.declaredKeys {
		if declared, err := def.Type.Resolve(s.catalog.Types); err == nil && isKey(def) && !declared.Equal(key.typ) {
			name := key.typ.Spell(syntax.QuoteName)
			return s.note(def.Type, "The "+key.owner+" has this key as "+name, "A record whose key cannot be read as the declared type is dropped.").
				choice("Write "+name, "that the other source is right about the topic.", s.replace(def.Type, name))
		}
	}
	return nil
}

// writtenToKeyAlone speaks where something else is likely to read the records:
// after PARTITION BY, or if the statement chooses their topic or format.
func writtenToKeyAlone(s *statement) *draft {
	create := s.create()
	if create == nil || create.As == nil || s.calls("AS_VALUE") != nil {
		return nil
	}
	q := create.As
	keys := q.PartitionBy
	if property(create, "KAFKA_TOPIC") != nil || property(create, "VALUE_FORMAT") != nil {
		keys = slices.Concat(keys, q.GroupBy)
		if len(keys) == 0 && len(q.Joins) > 0 && q.Joins[0].Type != syntax.FullJoin {
			keys = q.Joins[len(q.Joins)-1].On.Operands()
		}
	}
	for _, item := range q.Items {
		key := first(keys, func(e syntax.Expr) bool { return !item.Star && unqualified(e) == unqualified(item.Expr) })
		if _, isColumn := key.(*syntax.ColumnRef); isColumn {
			column := s.written(item.Expr)
			return s.note(item.Expr, column+" is written to the record's key alone", "It keeps its own type there, and the value does not have it. That matters to programs that read the topic.").
				choice("Copy it into the value", "that something reads it from there.", s.selectLast("AS_VALUE("+column+") AS "+s.copyName(item.Expr)))
		}
	}
	return nil
}

// nullGroup speaks where NULLs are to be expected: in the columns that a LEFT JOIN adds.
func nullGroup(s *statement) *draft {
	q := s.query()
	if q == nil {
		return nil
	}
	for _, e := range q.GroupBy {
		if ref, isColumn := e.(*syntax.ColumnRef); isColumn && s.addedByLeftJoin(ref) {
			return s.note(ref, "Rows where "+s.written(ref)+" is NULL are dropped", "They form no group, so the rows that the LEFT JOIN finds no match for are not counted. IFNULL can give them one.")
		}
	}
	return nil
}

func (s *statement) calls(name string) *syntax.Call {
	for call := range each[*syntax.Call](s.roots()...) {
		if call.Name.Text == name {
			return call
		}
	}
	return nil
}

func madeUpName(s *statement) *draft {
	create := s.create()
	if create == nil || create.As == nil {
		return nil
	}
	for _, item := range create.As.Items {
		if _, isColumn := item.Expr.(*syntax.ColumnRef); isColumn || item.Star || item.Alias.Text != "" {
			continue
		}
		if field, ok := item.Expr.(*syntax.FieldRef); ok {
			return s.note(item, "This column is named after its field, "+field.Field.String(), "KSQL 5 put the struct's name in front. AS gives it a name of your own.")
		}
		return s.note(item, "This column gets a name such as KSQL_COL_0", "The number counts only the columns that have no name, and no longer all of them. AS gives it a name of your own.")
	}
	return nil
}

func groupByConstant(s *statement) *draft {
	q := s.query()
	if q == nil {
		return nil
	}
	for _, e := range q.GroupBy {
		isSelected := func(item *syntax.SelectItem) bool { return !item.Star && unqualified(item.Expr) == unqualified(e) }
		if n, ok := wholeNumber(e); ok && !slices.ContainsFunc(q.Items, isSelected) {
			return s.note(e, fmt.Sprintf("This groups by the constant %d", n), "It is not the place of a column, so all rows have it alike.")
		}
	}
	return nil
}

func varcharLength(s *statement) *draft {
	for _, t := range s.tokens {
		if open := t.next; t.is("VARCHAR", "STRING") && open.is("(") && open.next.Kind == syntax.Number && open.closer != nil {
			length := run{open, open.closer}
			return s.note(length, "The length is ignored", "Text of any length is taken, and none is cut.").
				choice("Remove the length", "that it is of no use to the reader either.", s.replace(length, ""))
		}
	}
	return nil
}

// setAlone speaks of a SET that no statement follows in its cell.
func setAlone(s *statement) *draft {
	if _, isSet := s.tree.(*syntax.Set); !isSet || !s.endsCell {
		return nil
	}
	return s.note(s.first, "This applies to the cells below, and to none above",
		"The workbench sends it with each of their statements. A server forgets a SET by its next request, so other clients must do the same.")
}

func noGrace(s *statement) *draft {
	q := s.query()
	if q == nil {
		return nil
	}
	join := first(q.Joins, func(join *syntax.Join) bool { return join.Within != nil && join.Within.Grace == nil })
	if join == nil {
		return nil
	}
	const grace = "GRACE PERIOD 10 SECONDS"
	hint := "That is deprecated. It takes late rows for about a day"
	if join.Type != syntax.InnerJoin {
		hint += ", and gives an unmatched row at once, even if a match comes later"
	}
	return s.note(join.Within, "This join has no GRACE PERIOD", hint+".").
		choice("Add "+grace, "that no row comes more than ten seconds late.", s.after(join.Within, " "+grace))
}

package advice

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// The columns and the WITH clause of a CREATE.

func foreignType(s *statement, err *syntax.Error) *draft {
	t := s.tokenAt(err.Span.Start)
	same, ok := syntax.ForeignTypes[t.Value()]
	if !ok || !s.verbatim(t) {
		return nil
	}
	return s.relay(err).fix("Write "+same, s.replace(t, same))
}

func unknownProperty(s *statement, err *syntax.Error) *draft {
	create := s.create()
	if create == nil {
		return nil
	}
	switch p := first(create.With, func(p *syntax.Property) bool { return p.Name.Span == err.Span }); strings.ToUpper(p.Name.Text) {
	case "KEY":
		return s.keyProperty(create, p)
	case "CLEANUP_POLICY":
		return s.fault(p, "CLEANUP_POLICY cannot be set", "A server prints it, but works it out itself from the kind of source.").
			fix("Remove it", s.removeProperty(create, p)...)
	default:
		return nil
	}
}

func (s *statement) keyProperty(create *syntax.CreateSource, p *syntax.Property) *draft {
	mark := keyMark(create.Type)
	d := s.fault(p, "The KEY property is gone", "KSQL 5 named the key here. Now its column is marked "+mark+", and is read from the record's key alone.")
	name, _ := textOf(p.Value)
	column := first(create.Columns, func(def *syntax.ColumnDef) bool { return strings.EqualFold(def.Name.Text, name) })
	keyed := slices.ContainsFunc(create.Columns, isKey)
	if column != nil && !keyed {
		d.choice(fmt.Sprintf("Mark %s as %s", s.written(column.Name), mark),
			fmt.Sprintf("that each record's key is its %s, as a %s. In DELIMITED values, the field must then be absent.", s.written(column.Name), s.written(column.Type)),
			append(s.removeProperty(create, p), s.after(column, " "+mark))...)
	}
	if create.Type == syntax.Stream || keyed || column == nil {
		d.choice("Remove the property", "that "+name+" is to be read as its column is declared.", s.removeProperty(create, p)...)
	}
	if format := property(create, "VALUE_FORMAT"); format != nil && len(d.Fixes) == 2 {
		if name, _ := textOf(format.Value); strings.EqualFold(name, "DELIMITED") { // KSQL 5 needed the field in the value.
			slices.Reverse(d.Fixes)
			d.bypassWith(d.Fixes[0].Edits...)
		}
	}
	return d
}

func isKey(def *syntax.ColumnDef) bool { return def.Constraint.Role() == types.KeyRole }

func keyMark(kind syntax.SourceType) string {
	if kind == syntax.Table {
		return string(syntax.PrimaryKey)
	}
	return string(syntax.Key)
}

func (s *statement) removeProperty(create *syntax.CreateSource, p *syntax.Property) []Edit {
	if r := s.runOf(p); len(create.With) == 1 {
		return []Edit{s.remove(run{r.first.prev.prev, r.last.next})}
	}
	return s.removeItem(p)
}

// addProperty follows the layout of the last property, or adds the WITH clause too.
func (s *statement) addProperty(create *syntax.CreateSource, name, value string) Edit {
	if len(create.With) == 0 {
		end := s.runOf(create.Name).last.next.until(oneOf("AS")).prev
		return s.after(end, " WITH ("+name+"="+value+")")
	}
	last, equals := s.runOf(create.With[len(create.With)-1]), " = "
	if last.first.touchesNext() {
		equals = "="
	}
	if last.first.Text == strings.ToLower(last.first.Text) {
		name = strings.ToLower(name)
	}
	return s.after(last, ","+s.gapBefore(last.first)+name+equals+value)
}

func unknownFormat(s *statement, err *syntax.Error) *draft {
	p := first(s.create().With, func(p *syntax.Property) bool { return p.Span == err.Span })
	if p == nil || !s.verbatim(p.Value) {
		return nil
	}
	d := s.relay(err)
	if name, _ := textOf(p.Value); strings.EqualFold(name, "CSV") {
		return d.fix("Write 'DELIMITED'", s.replace(p.Value, "'DELIMITED'"))
	}
	if meant := syntax.QuoteString(err.Meant()); err.Meant() != "" {
		d.choice("Write "+meant, "that it is a typing mistake.", s.replace(p.Value, meant))
	}
	return d
}

func noTopic(s *statement, err *syntax.Error) *draft {
	create := s.create()
	d := s.fault(err.Span, "The WITH clause needs a KAFKA_TOPIC", "It names the topic that holds the records.").unlessContinued()
	if !s.verbatim(create.Name) {
		return d
	}
	topic := syntax.QuoteString(strings.ToLower(create.Name.Text))
	return d.choice("Add KAFKA_TOPIC="+topic, "that the topic has this name.", s.addProperty(create, "KAFKA_TOPIC", topic))
}

func noFormat(s *statement, err *syntax.Error) *draft {
	create := s.create()
	d := s.fault(err.Span, "The WITH clause needs a VALUE_FORMAT", "It says how the records' values are written. PRINT shows that of a topic.").unlessContinued()
	for _, format := range []string{"JSON", "AVRO"} {
		d.choice("Add VALUE_FORMAT='"+format+"'", "that the topic's values are "+format+".", s.addProperty(create, "VALUE_FORMAT", "'"+format+"'"))
	}
	return d
}

// maxKeyChoices is how many of a table's first columns are offered as its key.
const maxKeyChoices = 3

func noPrimaryKey(s *statement, err *syntax.Error) *draft {
	create := s.create()
	d := s.fault(err.Span, "A table needs a PRIMARY KEY", "It is the column that is read from the record's key. KSQL 5 added one by itself, as ROWKEY.")
	for _, def := range create.Columns[:min(len(create.Columns), maxKeyChoices)] {
		if name := s.written(def.Name); def.Constraint == "" {
			d.choice("Mark "+name+" as PRIMARY KEY", fmt.Sprintf("that each record's key is its %s, as a %s.", name, s.written(def.Type)), s.after(def, " PRIMARY KEY"))
		}
	}
	const rowKey = "ROWKEY STRING PRIMARY KEY"
	add := s.after(create.Name, " ("+rowKey+")")
	if len(create.Columns) > 0 {
		add = s.before(create.Columns[0], rowKey+","+s.gapBefore(s.runOf(create.Columns[0]).first))
	}
	return d.choice("Add "+rowKey, "that the records' keys are text.", add)
}

func wrongKeyWord(s *statement, err *syntax.Error) *draft {
	key := s.runOf(err.Span).last
	if key.prev.is("PRIMARY") {
		return s.fault(run{key.prev, key}, capitalized(err.Msg), "Many of its rows can have the same key.").fix("Write KEY", s.remove(key.prev))
	}
	return s.fault(key, capitalized(err.Msg), "It has one row for each key.").fix("Write PRIMARY KEY", s.before(key, "PRIMARY "))
}

func pseudocolumnDeclared(s *statement, err *syntax.Error) *draft {
	create, t := s.create(), s.tokenAt(err.Span.Start)
	other := s.spell(asColumnName(t.Value()))
	d := s.fault(t, t.Value()+" is a reserved column name", "KSQL supplies that column itself, and backticks do not help.").
		choice("Rename it to "+other, "that the records' field has that name, or that the format goes by position.", s.replace(t, other))
	if len(create.Columns) > 1 {
		def := first(create.Columns, func(def *syntax.ColumnDef) bool { return def.Name.Span == err.Span })
		d.choice("Remove the column", "that you mean the one that KSQL supplies.", s.removeItem(def)...)
	}
	return d
}

// asColumnName turns ROWTIME into ROW_TIME, and WINDOWSTART into WINDOW_START.
func asColumnName(pseudocolumn string) string {
	return strings.NewReplacer("ROW", "ROW_", "WINDOW", "WINDOW_").Replace(pseudocolumn)
}

// keyTooWide is found by a server only after planning, when it lays out the records.
func (s *statement) keyTooWide(made *plan.Source) *draft {
	if made == nil || made.Key.Name != "KAFKA" || len(made.Schema.Keys()) < 2 || !s.catalog.Connected {
		return nil
	}
	create := s.create()
	d := s.fault(create.Name, "The key format KAFKA holds only one column",
		fmt.Sprintf("This key has %d: %s.", len(made.Schema.Keys()), strings.Join(made.Schema.Keys().Names(), ", ")))
	d.Rule = "key-too-wide"
	edit := s.addProperty(create, "KEY_FORMAT", "'JSON'")
	if p := property(create, "KEY_FORMAT"); p != nil {
		edit = s.replace(p.Value, "'JSON'")
	} else if property(create, "FORMAT") != nil {
		return d
	}
	return d.choice("Use KEY_FORMAT='JSON'", "that whatever else reads or writes the topic takes its keys as JSON.", edit)
}

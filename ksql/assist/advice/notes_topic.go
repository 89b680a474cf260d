package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Statements that do not fit the records of their topic.

// othersOn returns the sources, other than one, that are known to read a topic.
func (s *statement) othersOn(topic, name string) (others []*plan.Source) {
	for _, otherName := range slices.Sorted(maps.Keys(s.catalog.Sources)) {
		if other := s.sourceOf(otherName); other != nil && other.Topic == topic && otherName != name {
			others = append(others, other)
		}
	}
	return others
}

// declared returns the source that a CREATE with columns makes, or nil.
func (s *statement) declared() *plan.Source {
	create := s.create()
	if create == nil || create.As != nil || s.changesNothing(create) {
		return nil
	}
	made, _ := s.planCreate(create)
	return made
}

// sharedTopic speaks of a table and a keyless stream that have no column in common.
func sharedTopic(s *statement) *draft {
	made := s.declared()
	if made == nil || made.Value.Name != "JSON" {
		return nil
	}
	for _, other := range s.othersOn(made.Topic, made.Name) {
		table, stream := made, other
		if other.IsTable() {
			table, stream = other, made
		}
		alike := slices.ContainsFunc(stream.Schema, func(c types.Column) bool { return table.Schema.Index(c.Name) >= 0 })
		if !table.IsTable() || stream.IsTable() || len(stream.Schema.Keys()) > 0 || alike || other.Value.Name != "JSON" {
			continue
		}
		return s.note(property(s.create(), "KAFKA_TOPIC").Value, "The "+other.String()+" is on this topic too",
			"The table skips the stream's records, which have no key, and the table's rows are all NULL in the stream. Give each a topic of its own.")
	}
	return nil
}

// keyAmongFields speaks where a KEY stands between other columns, as a field of the line would.
func keyAmongFields(s *statement) *draft {
	made := s.declared()
	if made == nil || made.IsTable() || made.Value.Name != "DELIMITED" || property(s.create(), "PARTITIONS") != nil {
		return nil
	}
	columns := s.create().Columns
	at := slices.IndexFunc(columns, isKey)
	if at < 1 {
		return nil
	}
	key := columns[at]
	return s.note(key, s.written(key.Name)+" is not read from the DELIMITED value",
		fmt.Sprintf("A KEY comes from the record's key. A value with more than %d fields does not fit the other columns, and is skipped.", len(made.Schema.Values()))).
		choice("Remove KEY", "that the value has this field too.", s.remove(s.runOf(key).last))
}

// nullsAreNoTombstone speaks of an INSERT of nothing but NULLs onto a table's topic.
func nullsAreNoTombstone(s *statement) *draft {
	insert, ok := s.tree.(*syntax.InsertValues)
	if !ok || !s.catalog.CanCheck(insert) {
		return nil
	}
	insertion, err := plan.Insert(insert, s.catalog.Env)
	if err != nil || !slices.ContainsFunc(insert.Values, isNull) {
		return nil
	}
	target := insertion.Target
	for i, c := range target.Schema {
		if c.Role == types.ValueRole && !insertion.Row[i].IsNull() {
			return nil
		}
	}
	table := first(s.othersOn(target.Topic, ""), (*plan.Source).IsTable)
	if wrap := target.Value.WrapSingleValue; table == nil || target.Value.Name == "KAFKA" || target.Value.Name == "DELIMITED" || wrap != nil && !*wrap {
		return nil
	}
	return s.note(insert.Target, "This leaves a row of NULLs in the "+table.String(),
		"To delete a key, the whole value must be null. Insert that through a stream on the same topic, with one value column and VALUE_FORMAT='KAFKA'.")
}

func isNull(e syntax.Expr) bool {
	if cast, ok := e.(*syntax.Cast); ok {
		e = cast.X
	}
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Value.IsNull()
}

// jsonWithSchema speaks of a source connector that leaves JsonConverter at its default.
func jsonWithSchema(s *statement) *draft {
	const setting = "value.converter.schemas.enable"
	create, ok := s.tree.(*syntax.CreateConnector)
	if !ok || s.first.next.is("SINK") {
		return nil
	}
	named := func(name string) *syntax.Property {
		return first(create.With, func(p *syntax.Property) bool { return p.Name.Text == name })
	}
	converter := named("value.converter")
	if converter == nil || named(setting) != nil {
		return nil
	}
	if class, _ := textOf(converter.Value); !strings.HasSuffix(class, ".JsonConverter") {
		return nil
	}
	gap := s.gapBefore(s.runOf(converter).first)
	return s.note(converter.Value, "Each value comes wrapped with its schema", "That is this converter's default, and the JSON format reads every column of such a value as NULL.").
		choice("Turn the wrapping off", "that a stream or table is to read the topic.", s.after(converter, ","+gap+"'"+setting+"' = 'false'"))
}

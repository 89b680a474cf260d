package profile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// lineWidth is where a STRUCT starts to get a line for each field.
const lineWidth = 72

// A draft is a CREATE STREAM or TABLE that is being written.
type draft struct {
	name, topic string
	table       bool
	key, value  side
	window      plan.Windowing
	timestamp   *timeColumn

	notes   []string
	remarks remarks
}

// A side is the key or the value.
type side struct {
	format  serde.Format
	columns types.Schema
	// registered leaves the columns to the schema registry, and out of the statement.
	registered bool
}

func (s side) present() bool { return s.registered || len(s.columns) > 0 }

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

func (d *draft) String() string {
	kind, keyWord := "STREAM", " KEY"
	if d.table {
		kind, keyWord = "TABLE", " PRIMARY KEY"
	}
	columns, list := slices.Concat(d.key.definitions(keyWord), d.value.definitions("")), ""
	if len(columns) > 0 {
		list = " (\n  " + strings.Join(columns, ",\n  ") + "\n)"
	}
	return fmt.Sprintf("CREATE %s %s%s WITH (\n  %s\n);", kind, syntax.QuoteName(d.name), list, strings.Join(d.properties(), ",\n  "))
}

func (s side) definitions(suffix string) (lines []string) {
	if s.registered {
		return nil
	}
	for _, c := range s.columns {
		lines = append(lines, syntax.QuoteName(c.Name)+" "+spell(c.Type, "  ")+suffix)
	}
	return lines
}

func spell(t types.Type, indent string) string {
	switch short := t.Spell(syntax.QuoteName); {
	case len(indent)+len(short) <= lineWidth || !t.Kind.Nested():
		return short
	case t.Kind == types.Array:
		return "ARRAY<" + spell(*t.Elem, indent) + ">"
	case t.Kind == types.Map:
		return "MAP<" + spell(*t.Key, indent) + ", " + spell(*t.Elem, indent) + ">"
	}
	lines := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		lines[i] = indent + "  " + syntax.QuoteName(f.Name) + " " + spell(f.Type, indent+"  ")
	}
	return "STRUCT<\n" + strings.Join(lines, ",\n") + "\n" + indent + ">"
}

// properties names the key's format even where it is the default, which a server can change.
func (d *draft) properties() []string {
	with := []string{property("KAFKA_TOPIC", d.topic)}
	if d.key.present() {
		with = append(with, d.key.properties("KEY")...)
	}
	if d.window.Present() {
		with = append(with, property("WINDOW_TYPE", string(d.window.Type)))
	}
	if d.window.Size > 0 {
		with = append(with, property("WINDOW_SIZE", spellDuration(d.window.Size)))
	}
	with = append(with, d.value.properties("VALUE")...)
	if t := d.timestamp; t != nil {
		with = append(with, property("TIMESTAMP", syntax.QuoteName(t.name)))
		if t.pattern != "" {
			with = append(with, property("TIMESTAMP_FORMAT", t.pattern))
		}
	}
	return with
}

func (s side) properties(prefix string) []string {
	f := s.format
	with := []string{property(prefix+"_FORMAT", f.Name)}
	if f.Delimiter != nil && *f.Delimiter != "," {
		with = append(with, property(prefix+"_DELIMITER", *f.Delimiter))
	}
	if f.SchemaID != 0 {
		with = append(with, fmt.Sprintf("%s_SCHEMA_ID = %d", prefix, f.SchemaID))
	}
	if f.NullableRepresentation != "" {
		with = append(with, property(prefix+"_PROTOBUF_NULLABLE_REPRESENTATION", f.NullableRepresentation))
	}
	if f.WrapSingleValue != nil && !*f.WrapSingleValue {
		with = append(with, "WRAP_SINGLE_VALUE = FALSE")
	}
	return with
}

func property(name, value string) string { return name + " = " + syntax.QuoteString(value) }

var notInName = regexp.MustCompile(`[^A-Z0-9_]+`)

// sourceName is the one that was typed or else, after the topic, a free one that needs no backticks.
func sourceName(typed, topic string, env plan.Env) string {
	if typed = strings.TrimSpace(typed); typed != "" {
		return Name(strings.Trim(typed, "`"))
	}
	stem := cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToUpper(topic), "_"), "_"), "TOPIC")
	if syntax.QuoteName(stem) != stem {
		stem = "FROM_" + stem
	}
	name := stem
	for n := 2; env.Sources[name] != nil; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

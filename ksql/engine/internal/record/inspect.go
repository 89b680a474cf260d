package record

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// An inspection looks at values up to this size, and names so many unread fields, each up to a length.
const maxInspected, maxUnread, maxName = 256 << 10, 5, 100

// document is the fields of a record's value. A field that has fields is a document too.
type document = map[string]any

// Inspector compares the fields that records have with those that their source declares.
func Inspector(schemasOf func(*plan.Source) registry.Registry) operator.Inspector {
	return func(field plan.Field, r *topic.Record) ksql.NullField {
		source, column, schemas := field.Source, field.Source.Schema[field.Path[0]], schemasOf(field.Source)
		null := ksql.NullField{Source: source.Name, Name: pathName(field)}
		switch {
		case r == nil:
		case column.Role == types.KeyRole:
			null.Key = r.Key == nil
			null.Similar = similar(column.Name, documentOf(source, r.Value, schemas), source.Schema.Values().Fields())
		case column.Role == types.ValueRole:
			compare(&null, field, documentOf(source, r.Value, schemas))
		}
		return null
	}
}

func pathName(field plan.Field) string {
	var names []string
	fields := field.Source.Schema.Fields()
	for _, i := range field.Path {
		names, fields = append(names, syntax.QuoteName(fields[i].Name)), fields[i].Type.Fields
	}
	return strings.Join(names, "->")
}

// documentOf returns nil for a value whose fields have no names.
func documentOf(source *plan.Source, value []byte, schemas registry.Registry) (doc document) {
	format, columns := serde.Format(source.Value), source.Schema.Values()
	switch {
	case len(value) > maxInspected || format.Bare(columns):
	case format.Name == serde.JSON:
		_ = json.NewDecoder(bytes.NewReader(value)).Decode(&doc) // Anything but an object has no fields.
	case format.UsesRegistry():
		if described, err := Place(source, schemas).Describe(format, columns, value); err == nil {
			doc = namesIn(described)
		}
	}
	return doc
}

func namesIn(v types.Value) (doc document) {
	if v.Kind() == types.Map {
		doc = document{}
	}
	for _, entry := range v.Entries() {
		doc[entry.Key.Text()] = namesIn(entry.Value)
	}
	return doc
}

// compare follows a field's path into a document, as far as that has it.
func compare(null *ksql.NullField, field plan.Field, doc document) {
	declared, siblings, prefix := field.Source.Schema.Fields(), field.Source.Schema.Values().Fields(), ""
	for _, i := range field.Path {
		if doc == nil {
			return
		}
		names := slices.Sorted(maps.Keys(doc))
		at := slices.IndexFunc(names, func(name string) bool { return name == declared[i].Name || strings.ToUpper(name) == declared[i].Name })
		if at < 0 {
			others := unread(doc, declared)
			null.Absent, null.Unread = true, others[:min(len(others), maxUnread)]
			if name := similar(declared[i].Name, doc, siblings); name != "" {
				null.Similar = prefix + name
			}
			return
		}
		doc, _ = doc[names[at]].(document)
		declared, siblings, prefix = declared[i].Type.Fields, declared[i].Type.Fields, prefix+names[at]+"."
	}
}

func unread(doc document, declared []types.Field) []string {
	names := map[string]bool{}
	for _, field := range declared {
		names[field.Name] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(doc)), func(name string) bool {
		return len(name) > maxName || names[name] || names[strings.ToUpper(name)]
	})
}

// similar finds the undeclared field that a name may stand for: the same but for
// its case and punctuation, perhaps one level down, or else a near miss.
func similar(name string, doc document, declared []types.Field) string {
	others := unread(doc, declared)
	same := func(other string) bool { return letters(other) == letters(name) }
	if i := slices.IndexFunc(others, same); i >= 0 {
		return others[i]
	}
	for _, outer := range others {
		inner, _ := doc[outer].(document)
		if names := unread(inner, nil); slices.ContainsFunc(names, same) {
			return outer + "." + names[slices.IndexFunc(names, same)]
		}
	}
	return syntax.Nearest(name, others)
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, name)
}

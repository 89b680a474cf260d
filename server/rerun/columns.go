package rerun

import (
	"context"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var registryFormats = []string{"AVRO", "JSON_SR", "PROTOBUF"}

// declaredColumns returns the columns that a source has and those that a
// statement lists, but for those that the statement leaves to the schema registry.
func (c *comparison) declaredColumns(ctx context.Context, change *sourceChange, with properties) (now, wanted types.Schema, err error) {
	custom, err := c.types(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, def := range change.wanted.Columns {
		t, err := custom.resolve(def.Type)
		if err != nil {
			return nil, nil, err
		}
		wanted = append(wanted, types.Column{Name: def.Name.Text, Type: t, Role: def.Constraint.Role(), HeaderKey: def.HeaderKey})
	}
	now = change.old.Schema()
	for side, role := range map[string]types.Role{"KEY": types.KeyRole, "VALUE": types.ValueRole} {
		onSide := func(column types.Column) bool { return column.Role == role }
		if !slices.ContainsFunc(wanted, onSide) && slices.Contains(registryFormats, with[side+"_FORMAT"]) {
			now = slices.DeleteFunc(now, onSide)
			change.inferred = change.inferred || with[side+"_SCHEMA_ID"] == ""
		}
	}
	return now, wanted, nil
}

func compareColumns(now, wanted types.Schema) (differences []Difference) {
	names := wanted.Names()
	for _, name := range now.Names() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		differences = append(differences, differ("column "+syntax.QuoteName(name), spellColumn(now, name), spellColumn(wanted, name))...)
	}
	shared := func(schema, other types.Schema) string {
		return list(slices.DeleteFunc(schema.Names(), func(name string) bool { return other.Index(name) < 0 }), ", ", syntax.QuoteName)
	}
	return append(differences, differ("the order of columns", shared(now, wanted), shared(wanted, now))...)
}

// spellColumn is as in "STRING KEY", or empty if there is no such column.
func spellColumn(schema types.Schema, name string) string {
	i := schema.Index(name)
	if i < 0 {
		return ""
	}
	return strings.TrimPrefix(schema[i:i+1].Spell(syntax.QuoteName), syntax.QuoteName(name)+" ")
}

// onlyAdds reports whether the wanted columns are the present ones, and then some values.
func onlyAdds(now, wanted types.Schema) bool {
	return len(wanted) > len(now) && len(compareColumns(now, wanted[:len(now)])) == 0 && len(wanted.Keys()) == len(now.Keys())
}

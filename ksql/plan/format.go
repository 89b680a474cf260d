package plan

import (
	"cmp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// FormatNames are the formats that a statement can name.
var FormatNames = []string{"AVRO", "DELIMITED", "JSON", "JSON_SR", kafkaFormat, noneFormat, "PROTOBUF", "PROTOBUF_NOSR"}

func (env Env) defaultKeyFormat() Format {
	return Format{Name: strings.ToUpper(cmp.Or(env.Properties["ksql.persistence.default.format.key"], kafkaFormat))}
}

func (env Env) defaultValueFormat() Format {
	return Format{Name: strings.ToUpper(env.Properties["ksql.persistence.default.format.value"])}
}

// WrittenFormat returns the KEY or VALUE format of a CREATE that has run. What
// its WITH clause leaves open comes from the inherited format.
func WrittenFormat(stmt *syntax.CreateSource, side string, inherited Format) (Format, error) {
	w := with{stmt, map[string]*syntax.Property{}}
	for _, p := range stmt.With { // A server adds properties that it would not accept.
		w.properties[strings.ToUpper(p.Name.Text)] = p
	}
	return attempt(func() Format { return w.format(side, inherited) })
}

// format reads the properties that start with side, which is KEY or VALUE. What
// they leave open comes from the inherited format.
func (w with) format(side string, inherited Format) Format {
	if w.has("FORMAT") && w.has(side+"_FORMAT") {
		refuse(w.place(side+"_FORMAT"), "FORMAT sets both formats, so it cannot go with %s_FORMAT", side)
	}
	f := Format{Name: strings.ToUpper(w.text(side+"_FORMAT", w.text("FORMAT", inherited.Name)))}
	switch {
	case f.Name == "" && !w.has(side+"_FORMAT"):
		panic(syntax.Errorf(w.at, "the WITH clause needs a VALUE_FORMAT").Because(NoFormat).WithHint("add VALUE_FORMAT='JSON'"))
	case !slices.Contains(FormatNames, f.Name):
		panic(syntax.Errorf(w.place(side+"_FORMAT", "FORMAT"), "there is no format %s", f.Name).Because(UnknownFormat).WithHint(formatHint(f.Name)))
	case f.Name == inherited.Name:
		f.Delimiter, f.NullableRepresentation = inherited.Delimiter, inherited.NullableRepresentation
	}
	if w.has(side + "_DELIMITER") {
		f.Delimiter = new(w.text(side+"_DELIMITER", ""))
	}
	f.SchemaID = int(w.number(side+"_SCHEMA_ID", 1))
	f.SchemaFullName = w.schemaFullName(side)
	f.NullableRepresentation = strings.ToUpper(w.text(side+"_PROTOBUF_NULLABLE_REPRESENTATION", f.NullableRepresentation))
	if side == "VALUE" {
		f.WrapSingleValue = w.flag("WRAP_SINGLE_VALUE")
	}
	return f
}

func formatHint(name string) string {
	if name == "CSV" {
		return "use DELIMITED"
	}
	return nearest(name, FormatNames, "the formats are "+strings.Join(FormatNames, ", "))
}

func (w with) schemaFullName(side string) string {
	property, older := side+"_SCHEMA_FULL_NAME", side+"_AVRO_SCHEMA_FULL_NAME"
	if w.has(property) && w.has(older) {
		refuse(w.place(older), "%s cannot go with %s", older, property)
	}
	name := strings.TrimSpace(w.text(property, w.text(older, "")))
	if name == "" && (w.has(property) || w.has(older)) {
		refuse(w.place(property, older), "a schema's name cannot be empty")
	}
	return name
}

// applyWrapDefault lets a property decide the wrapping of a lone value column,
// in the formats that have the choice.
func (env Env) applyWrapDefault(source *Source) {
	setting, isSet := env.Properties["ksql.persistence.wrap.single.values"]
	hasChoice := slices.Contains([]string{"AVRO", "JSON", "JSON_SR"}, source.Value.Name)
	if isSet && hasChoice && source.Value.WrapSingleValue == nil && len(source.Schema.Values()) == 1 {
		source.Value.WrapSingleValue = new(setting == "true")
	}
}

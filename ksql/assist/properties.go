package assist

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// property is a name in a WITH clause or after SET.
type property struct {
	name, doc string
	// example is a value as it is written, and values all that are known.
	example string
	values  []string
}

func (pr property) option(insert string) Option {
	option := Option{Kind: Property, Label: pr.name, Insert: insert}
	if pr.doc != "" {
		option.help = func() *Help {
			help := &Help{Title: strings.TrimSuffix(insert, "="), Doc: pr.doc}
			if pr.example != "" {
				help.Example = help.Title + " = " + pr.example
			}
			return help.with("Values", strings.Join(pr.values, ", "))
		}
	}
	return option
}

func (pr property) valueOptions() []Option {
	options := make([]Option, len(pr.values))
	for i, value := range pr.values {
		quoted := syntax.QuoteString(value)
		options[i] = Option{Kind: Value, Label: value, Insert: quoted, help: says(quoted, valueDocs[value])}
	}
	return options
}

// inProperties completes in the WITH clause that the outer tokens have opened.
func (p place) inProperties(outer, inner tokens) []Option {
	known := propertiesOf(outer)
	switch entry := inner.since(","); {
	case len(entry) == 0:
		return p.propertyNames(known, inner)
	case len(entry) != 2 || !entry[1].Is("="):
		return nil
	case slices.Contains([]string{"KAFKA_TOPIC", "KAFKA.TOPIC", "TOPICS"}, strings.ToUpper(entry[0].Value())):
		return p.topics()
	case entry[0].Is("TIMESTAMP"):
		return p.timeColumns(outer)
	default:
		return named(known, entry[0].Value()).valueOptions()
	}
}

func propertiesOf(statement tokens) []property {
	switch {
	case statement.has("CONNECTOR"):
		return connectorProperties
	case statement[0].Is("INSERT"):
		return insertProperties
	case statement[0].Is("ASSERT"):
		return []property{named(sourceProperties, "PARTITIONS"), named(sourceProperties, "REPLICAS")}
	default:
		return sourceProperties
	}
}

func named(properties []property, name string) property {
	if i := slices.IndexFunc(properties, func(pr property) bool { return strings.EqualFold(pr.name, name) }); i >= 0 {
		return properties[i]
	}
	return property{}
}

// propertyNames leaves out those that the clause has set.
func (p place) propertyNames(known []property, before tokens) []Option {
	set := map[string]bool{}
	clause := slices.Concat(before, p.after)
	for i, t := range clause {
		if t.Is(")") {
			break
		}
		if t.Is("=") {
			set[strings.ToUpper(clause[:i].last().Value())] = true
		}
	}
	var options []Option
	for _, pr := range known {
		if set[strings.ToUpper(pr.name)] || strings.HasPrefix(pr.name, "WINDOW_") && p.after.has("SELECT") {
			continue
		}
		insert := pr.name
		if syntax.QuoteName(insert) != insert {
			insert = syntax.QuoteString(insert)
		}
		if !p.nextIs("=") {
			insert += "="
		}
		options = append(options, pr.option(insert))
	}
	return options
}

// timeColumns offers the declared columns that can give a row its time.
func (p place) timeColumns(outer tokens) []Option {
	tree, _ := syntax.ParseStatement(outer[:len(outer)-2].in(p.Text))
	create, ok := tree.(*syntax.CreateSource)
	if !ok {
		return nil
	}
	var options []Option
	for _, column := range p.Catalog.declared(create.Columns) {
		if slices.Contains([]types.Kind{types.Bigint, types.Timestamp, types.String}, column.Type.Kind) {
			option := columnOption(column, nil)
			option.Insert = syntax.QuoteString(option.Insert)
			options = append(options, option)
		}
	}
	return options
}

// settings offers the usual properties, and then the others that the server lets SET change.
func (p place) settings() []Option {
	var options []Option
	for _, pr := range settingProperties {
		options = append(options, pr.option(syntax.QuoteString(pr.name)))
	}
	for _, name := range slices.Sorted(slices.Values(p.Catalog.Settings)) {
		if setting(name).name == "" {
			options = append(options, property{name: name}.option(syntax.QuoteString(name)))
		}
	}
	return options
}

func (p place) settingValues(name string) []Option {
	if strings.HasSuffix(name, ".enabled") {
		return property{values: trueOrFalse}.valueOptions()
	}
	return setting(name).valueOptions()
}

func setting(name string) property {
	return named(settingProperties, strings.TrimPrefix(name, "ksql.streams."))
}

package assist

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

const notRun = "not run yet"

// sorted lists the sources by name, but the server's own log last.
func (c *Catalog) sorted() []*plan.Source {
	rank := map[string]int{"KSQL_PROCESSING_LOG": 1}
	return slices.SortedFunc(maps.Values(c.Sources), func(a, b *plan.Source) int {
		return cmp.Or(rank[a.Name]-rank[b.Name], strings.Compare(a.Name, b.Name))
	})
}

func (p place) sources(wanted ...syntax.SourceType) []Option {
	var options []Option
	for _, source := range p.Catalog.sorted() {
		if slices.Contains(wanted, source.Type) {
			options = append(options, p.sourceOption(source))
		}
	}
	return options
}

func (p place) sourceOption(source *plan.Source) Option {
	catalog, kind := p.Catalog, strings.ToLower(string(source.Type))
	option := Option{
		Kind: Kind(kind), Label: source.Name, Insert: syntax.QuoteName(source.Name), Type: kind,
		help: func() *Help { return catalog.sourceHelp(source) },
	}
	if catalog.Pending(source.Name) {
		option.Origin = notRun
	}
	return option
}

func (c *Catalog) sourceHelp(source *plan.Source) *Help {
	help := &Help{Title: string(source.Type) + " " + syntax.QuoteName(source.Name)}
	if c.Pending(source.Name) {
		help.Doc = "A statement above makes it, and has not run yet."
	}
	if source != c.live[source.Name] && UsesRegistry(source, types.ValueRole) {
		help.Doc = strings.TrimSpace(help.Doc + " Its columns will come from the schema registry.")
	}
	return help.with("Topic", source.Topic).with("Key format", source.Key.Name).with("Value format", source.Value.Name).
		with("Window", string(source.Window.Type)).with("Reads", strings.Join(source.Reads, ", ")).listing(source.Schema)
}

var pseudocolumnDocs = map[string]string{
	"ROWTIME":      "The row's time, in milliseconds since 1970.",
	"ROWPARTITION": "The partition of the row's record. Pull queries do not have it.",
	"ROWOFFSET":    "The offset of the row's record in its partition. Pull queries do not have it.",
	"WINDOWSTART":  "When the row's window starts, in milliseconds since 1970.",
	"WINDOWEND":    "When the row's window ends, in milliseconds since 1970.",
}

// columnOption takes a nil source for a name that belongs to none.
func columnOption(column types.Column, source *plan.Source) Option {
	option := Option{Kind: Column, Label: column.Name, Insert: syntax.QuoteName(column.Name), Type: brief(column.Type)}
	if column.Role == types.KeyRole {
		option.Kind = Key
	}
	if source != nil {
		option.Origin, option.help = source.Name, func() *Help { return columnHelp(column, source) }
	}
	return option
}

func columnHelp(column types.Column, source *plan.Source) *Help {
	role := map[types.Role]string{types.KeyRole: "A key column", types.ValueRole: "A column", types.HeaderRole: "A header column"}[column.Role]
	doc := fmt.Sprintf("%s of the %s `%s`.", role, strings.ToLower(string(source.Type)), source.Name)
	return typedHelp(column.Name, column.Type, cmp.Or(pseudocolumnDocs[column.Name], doc))
}

func (p place) topics() []Option {
	var options []Option
	for _, name := range slices.Sorted(maps.Keys(p.Catalog.Topics)) {
		options = append(options, Option{
			Kind: Topic, Label: name, Insert: syntax.QuoteString(name), Type: "topic",
			help: func() *Help { return p.Catalog.topicHelp(name) },
		})
	}
	return options
}

func (c *Catalog) topicHelp(name string) *Help {
	var users []string
	for _, source := range c.sorted() {
		if source.Topic == name {
			users = append(users, source.Name)
		}
	}
	help := &Help{Title: "TOPIC " + syntax.QuoteString(name)}
	if partitions := c.Topics[name]; partitions > 0 {
		help.with("Partitions", strconv.Itoa(partitions))
	}
	return help.with("Used by", cmp.Or(strings.Join(users, ", "), "no stream or table"))
}

func (p place) queries() []Option {
	var options []Option
	for _, id := range slices.Sorted(maps.Keys(p.Catalog.Queries)) {
		query := p.Catalog.Queries[id]
		options = append(options, Option{
			Kind: Query, Label: id, Insert: syntax.QuoteName(id), Origin: strings.Join(query.Sinks, ", "), Type: "query",
			help: func() *Help { return &Help{Title: id, Example: query.QueryString} },
		})
	}
	return options
}

func (p place) connectors() []Option {
	var options []Option
	for _, entity := range p.Ask("SHOW CONNECTORS;") {
		if list, ok := entity.(*ksql.ConnectorList); ok {
			for _, c := range list.Connectors {
				options = append(options, Option{
					Kind: Connector, Label: c.Name, Insert: syntax.QuoteName(c.Name), Type: c.Type,
					help: func() *Help {
						return (&Help{Title: "CONNECTOR " + syntax.QuoteName(c.Name)}).with("Class", c.ClassName)
					},
				})
			}
		}
	}
	return options
}

// variables offers each ${name}. A parameter hides a variable of the same name.
func (p place) variables() []Option {
	var options []Option
	add := func(name, origin, kind, doc, value string) {
		use := "${" + name + "}"
		if !slices.ContainsFunc(options, func(o Option) bool { return strings.EqualFold(o.Label, use) }) {
			help := func() *Help { return (&Help{Title: use, Doc: doc}).with("Value", cmp.Or(value, "''")) }
			options = append(options, Option{Kind: Variable, Label: use, Insert: use, Origin: origin, Type: kind, help: help})
		}
	}
	for _, param := range p.Parameters {
		add(param.Name, "parameter", param.Type, "A parameter of the notebook. It is only ever a value, or a part of a string.", param.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Catalog.Variables)) {
		add(name, "variable", "", "A variable from a `DEFINE` above.", p.Catalog.Variables[name])
	}
	return options
}

func (p place) definedVariables() []Option {
	var options []Option
	for _, name := range slices.Sorted(maps.Keys(p.Catalog.Variables)) {
		options = append(options, Option{Kind: Variable, Label: name, Insert: name})
	}
	return options
}

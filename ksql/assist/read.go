package assist

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// listTimeout bounds the wait for the lists that a catalog can do without.
const listTimeout = 5 * time.Second

// Read asks a connection what it has. It fails only if the streams and tables
// cannot be read: any other list that is refused or slow is left out.
func Read(ctx context.Context, client *ksql.Client) (*Catalog, error) {
	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	needed := []string{"DESCRIBE STREAMS;", "DESCRIBE TABLES;"}
	statements := slices.Concat(needed, []string{"SHOW TOPICS;", "SHOW TYPES;", "SHOW FUNCTIONS;", "SHOW PROPERTIES;"})
	replies, errs := make([]ksql.Entities, len(statements)), make([]error, len(needed))
	var requests sync.WaitGroup
	for i, statement := range statements {
		requests.Go(func() {
			if i < len(needed) {
				replies[i], errs[i] = client.Execute(ctx, statement)
			} else {
				replies[i], _ = client.Execute(listCtx, statement)
			}
		})
	}
	requests.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return catalogOf(slices.Concat(replies...)), nil
}

func catalogOf(entities ksql.Entities) *Catalog {
	c := Unread()
	c.Connected, c.Places = true, map[string]ksql.TopicPlace{}
	var described []ksql.SourceDescription
	for _, entity := range entities {
		switch list := entity.(type) {
		case *ksql.SourceDescriptionList:
			described = append(described, list.Sources...)
		case *ksql.TopicList:
			c.SomeTopics = len(list.Warnings) > 0
			for _, topic := range list.Topics {
				c.Topics[topic.Name] = len(topic.ReplicaInfo)
			}
		case *ksql.TypeList:
			c.vagueTypes = false
			for name, schema := range list.Types {
				c.Types[name] = schema.Type()
			}
		case *ksql.FunctionList:
			c.Functions, c.FunctionFaults = map[string]ksql.Function{}, list.Warnings
			for _, function := range list.Functions {
				c.Functions[strings.ToUpper(function.Name)] = function
			}
		case *ksql.PropertyList:
			c.addProperties(list.Properties)
		}
	}
	for _, description := range described {
		c.addDescribed(description)
	}
	c.live = c.Clone().Sources
	return c
}

// addProperties keeps only the values that planning reads, as others can be secrets.
func (c *Catalog) addProperties(properties []ksql.Property) {
	for _, p := range properties {
		if p.Editable {
			c.Settings = append(c.Settings, p.Name)
		}
		planned := strings.HasPrefix(p.Name, "ksql.persistence.") || p.Name == "ksql.output.topic.name.prefix"
		if planned && p.Value != nil && *p.Value != "" {
			c.Properties[p.Name] = *p.Value
		}
	}
}

// SourceOf returns a described stream or table as the planner takes it.
func SourceOf(d ksql.SourceDescription) *plan.Source {
	source := &plan.Source{
		Name: d.Name, Type: syntax.SourceType(d.Type), Schema: d.Schema(), Topic: d.Topic, Partitions: d.Partitions,
		Key: plan.Format{Name: d.KeyFormat}, Value: plan.Format{Name: d.ValueFormat},
		Window: plan.Windowing{Type: syntax.WindowType(d.WindowType)}, Statement: d.Statement,
	}
	create := syntax.DefinitionIn(d.Statement) // It has what DESCRIBE leaves out.
	source.ReadOnly, source.Window.Size, source.Reads = create.ReadOnly, windowSize(create), sourcesOf(create.As)
	return source
}

func (c *Catalog) addDescribed(d ksql.SourceDescription) {
	source := SourceOf(d)
	unsized := source.Window.Present() && source.Window.Type != syntax.Session && source.Window.Size == 0
	c.Sources[d.Name], c.vague[d.Name] = source, unsized || d.Partitions == 0
	if d.TopicPlace != "" {
		c.Places[d.Name] = d.TopicPlace
	}
	if d.Partitions > 0 {
		c.Topics[d.Topic] = d.Partitions
	}
	for _, query := range d.WriteQueries {
		c.Queries[query.ID] = query
	}
}

// windowSize returns 0 if the statement gives none, as for a session.
func windowSize(create *syntax.CreateSource) int64 {
	if q := create.As; q != nil && q.Window != nil && q.Window.Type != syntax.Session {
		return q.Window.Size.Millis()
	}
	if size, err := syntax.ParseDuration(propertyText(create.With, "WINDOW_SIZE")); err == nil {
		return size.Millis()
	}
	return 0
}

func sourcesOf(query *syntax.Select) []string {
	if query == nil || query.From == nil {
		return nil
	}
	var names []string
	for _, relation := range query.Relations() {
		names = append(names, relation.Source.Text)
	}
	return names
}

// propertyText returns a value from a WITH clause, or "" if it has none.
func propertyText(with []*syntax.Property, name string) string {
	for _, p := range with {
		if literal, ok := p.Value.(*syntax.Literal); ok && strings.EqualFold(p.Name.Text, name) {
			return literal.Value.String()
		}
	}
	return ""
}

package results

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// sorted orders a list, since the server promises no order.
func (t Table) sorted() Table {
	slices.SortStableFunc(t.Rows, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return t
}

// withPlaces adds a column that says where each row's topic is, if the connection has two places.
func withPlaces[T any](t Table, items []T, placeOf func(T) string) Table {
	if !slices.ContainsFunc(items, func(item T) bool { return placeOf(item) != "" }) {
		return t
	}
	t.Columns = append(slices.Clip(t.Columns), "Where")
	for i, item := range items {
		t.Rows[i] = append(t.Rows[i], placeOf(item))
	}
	return t
}

func placeOfTopic(t ksql.Topic) string {
	return string(t.Place) + either(t.Hides, ", hides the cluster's", "")
}

func sourceList(sources []ksql.Source) Table {
	table := tableOf(sources, []string{"Name", "Topic", "Key format", "Value format", "Windowed"}, func(s ksql.Source) []any {
		return []any{s.Name, s.Topic, s.KeyFormat, s.ValueFormat, s.IsWindowed}
	})
	return withPlaces(table, sources, func(s ksql.Source) string { return string(s.TopicPlace) }).sorted().linking(0, describeSource).linking(1, printTopic)
}

var topicColumns = []string{"Name", "Partitions", "Replicas"}

func topicRow(t ksql.Topic) []any {
	var replicas []string
	for _, n := range slices.Compact(slices.Sorted(slices.Values(t.ReplicaInfo))) {
		replicas = append(replicas, fmt.Sprint(n))
	}
	return []any{t.Name, len(t.ReplicaInfo), join(replicas)}
}

func topicList(topics []ksql.Topic) Table {
	return withPlaces(tableOf(topics, topicColumns, topicRow), topics, placeOfTopic).sorted().linking(0, printTopic)
}

func extendedTopicList(topics []ksql.ExtendedTopic) Table {
	table := tableOf(topics, slices.Concat(topicColumns, []string{"Consumers", "Consumer groups"}), func(t ksql.ExtendedTopic) []any {
		return append(topicRow(t.Topic), t.ConsumerCount, t.ConsumerGroupCount)
	})
	return withPlaces(table, topics, func(t ksql.ExtendedTopic) string { return placeOfTopic(t.Topic) }).sorted().linking(0, printTopic)
}

func queryList(queries []ksql.RunningQuery) Table {
	explainable := func(id string) string {
		if slices.ContainsFunc(queries, func(q ksql.RunningQuery) bool { return q.ID == id && q.QueryType == "PERSISTENT" }) {
			return explainQuery(id)
		}
		return ""
	}
	return tableOf(queries, []string{"ID", "Type", "Status", "Writes to", "Statement"}, func(q ksql.RunningQuery) []any {
		return []any{q.ID, q.QueryType, queryStatus(q), join(q.Sinks), oneLine(q.QueryString)}
	}).sorted().linking(0, explainable).linking(3, describeSource)
}

// queryStatus goes by the hosts' counts, because the state of a paused query is RUNNING.
func queryStatus(q ksql.RunningQuery) string {
	if q.Waiting != "" {
		return "WAITING: " + q.Waiting
	}
	statuses := slices.Sorted(maps.Keys(q.StatusCount))
	if len(statuses) == 0 {
		return string(q.State)
	}
	if len(statuses) > 1 {
		for i, status := range statuses {
			statuses[i] = fmt.Sprintf("%s on %d", status, q.StatusCount[status])
		}
	}
	return join(statuses)
}

func propertyList(list *ksql.PropertyList) Table {
	return tableOf(list.Properties, []string{"Name", "Value", "Set by", "Editable"}, func(p ksql.Property) []any {
		value, setBy := "NULL", "server"
		if p.Value != nil {
			value = Mask(p.Name, *p.Value)
		}
		if slices.Contains(list.Overwritten, p.Name) {
			setBy = "session"
		} else if slices.Contains(list.Defaults, p.Name) {
			setBy = "default"
		}
		return []any{p.Name, value, setBy, p.Editable}
	}).sorted()
}

func variableList(variables []ksql.Variable) Table {
	return tableOf(variables, []string{"Name", "Value"}, func(v ksql.Variable) []any {
		return []any{v.Name, Mask(v.Name, v.Value)}
	}).sorted()
}

func typeList(schemas map[string]ksql.FieldSchema) Table {
	return tableOf(slices.Sorted(maps.Keys(schemas)), []string{"Name", "Type"}, func(name string) []any {
		return []any{name, schemas[name].Type()}
	})
}

func functionList(functions []ksql.Function) Table {
	return tableOf(functions, []string{"Name", "Type", "Category"}, func(f ksql.Function) []any {
		return []any{f.Name, f.Type, f.Category}
	}).sorted().linking(0, describeFunction)
}

func connectorList(connectors []ksql.Connector) Table {
	return tableOf(connectors, []string{"Name", "Type", "Class", "Status"}, func(c ksql.Connector) []any {
		return []any{c.Name, c.Type, c.ClassName, c.State}
	}).sorted().linking(0, describeConnector)
}

func pluginList(plugins []ksql.ConnectorPlugin) Table {
	return tableOf(plugins, []string{"Class", "Type", "Version"}, func(p ksql.ConnectorPlugin) []any {
		return []any{p.ClassName, p.Type, p.Version}
	}).sorted()
}

// oneLine puts a statement on one line of a grid, without its comments.
func oneLine(statement string) string {
	var line strings.Builder
	end := 0
	for t := range syntax.Code(statement) {
		if end > 0 && t.Start > end {
			line.WriteByte(' ')
		}
		line.WriteString(t.Text)
		end = t.End
	}
	return line.String()
}

func join(items []string) string { return strings.Join(items, ", ") }

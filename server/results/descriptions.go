package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func describeEach[T any](r *Result, what string, items []T, name func(T) string, describe func(T)) {
	if len(items) == 0 {
		r.Message = "No " + what
	}
	for _, item := range slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(name(a), name(b)) }) {
		describe(item)
	}
}

func sourceName(s ksql.SourceDescription) string { return s.Name }

func queryID(q ksql.QueryDescription) string { return q.ID }

// details is a table of the facts that have a value.
func details(facts ...[2]string) Table {
	return Table{Columns: []string{"Property", "Value"}}.with(facts...)
}

func (t Table) with(facts ...[2]string) Table {
	for _, fact := range facts {
		if fact[1] != "" {
			t.add(fact[0], fact[1])
		}
	}
	return t
}

func (r *Result) describeSource(s ksql.SourceDescription) {
	title := either(s.Type == "TABLE", "Table ", "Stream ") + syntax.QuoteName(s.Name)
	r.addSection(title, columnList(s.Fields, s.Type == "TABLE", string(s.WindowType)))
	if !s.Extended {
		return
	}
	r.addSection("Details", details().withLinks("Topic", printTopic, s.Topic).with(
		[2]string{"Where", string(s.TopicPlace)},
		[2]string{"Cannot be read", s.TopicError},
		[2]string{"Records", recordsOf(s.Log)},
		[2]string{"Partitions", strconv.Itoa(s.Partitions)},
		[2]string{"Replicas", either(s.TopicError == "", strconv.Itoa(s.Replication), "")},
		[2]string{"Key format", s.KeyFormat},
		[2]string{"Value format", s.ValueFormat},
		[2]string{"Timestamp column", s.Timestamp},
	).withLinks("Needed by", describeSource, s.SourceConstraints...))
	r.addSection("Statement", Table{Text: s.Statement})
	r.addSection("Queries that write to it", queryList(s.WriteQueries))
	r.addSection("Queries that read it", queryList(s.ReadQueries))
	r.addSection("Lag of the queries that write to it", lagList(s.QueryOffsets))
	r.addSection("Statistics", metricList(slices.Concat(s.ClusterStatistics, s.ClusterErrorStats)))
}

func recordsOf(log *ksql.TopicLog) string {
	if log == nil {
		return ""
	}
	return strconv.FormatInt(log.Records, 10)
}

func columnList(fields []ksql.Field, inTable bool, window string) Table {
	return tableOf(fields, []string{"Column", "Type", "Role"}, func(f ksql.Field) []any {
		column := f.Column()
		role := syntax.SpellConstraint(column, inTable)
		if column.Role == types.KeyRole && window != "" {
			role += fmt.Sprintf(" (%s window)", strings.ToLower(window))
		}
		return []any{f.Name, f.Schema.Type(), role}
	})
}

func lagList(queries []ksql.QueryOffsets) Table {
	table := Table{Columns: []string{"Consumer group", "Topic", "Partition", "Start", "End", "Offset", "Lag"}}
	for _, query := range queries {
		for _, topic := range query.Topics {
			for _, p := range topic.Partitions {
				lag := p.LogEndOffset - max(p.ConsumerOffset, p.LogStartOffset)
				table.add(query.GroupID, topic.Topic, p.Partition, p.LogStartOffset, p.LogEndOffset, p.ConsumerOffset, lag)
			}
		}
	}
	return table.linking(1, printTopic)
}

func metricList(metrics []ksql.Metric) Table {
	return tableOf(metrics, []string{"Metric", "Value", "Host"}, func(m ksql.Metric) []any {
		return []any{m.Name, strconv.FormatFloat(m.Value, 'f', -1, 64), m.Host}
	}).sorted()
}

func (r *Result) describeQuery(q ksql.QueryDescription) {
	title := "Query"
	if q.State != "" { // The id of a query that has not started means nothing.
		title += " " + q.ID
	}
	r.addSection(title, details(
		[2]string{"Type", q.QueryType},
		[2]string{"State", string(q.State)},
		[2]string{"Window", string(q.WindowType)},
	).withLinks("Reads", describeSource, q.Sources...).withLinks("Writes to", describeSource, q.Sinks...))
	r.addSection("Statement", Table{Text: q.StatementText})
	r.addSection("Errors", tableOf(q.Errors, []string{"Time (UTC)", "Type", "Message"}, func(f ksql.QueryFault) []any {
		return []any{types.FormatTimestamp(f.Timestamp), f.Type, maskText(f.Message)}
	}))
	r.addSection("Columns", columnList(q.Fields, false, ""))
	r.addSection("Execution plan", Table{Text: strings.TrimRight(q.ExecutionPlan, "\n")})
	r.addSection("Topology", Table{Text: strings.TrimRight(q.Topology, "\n")})
	r.addSection("Properties", tableOf(slices.Sorted(maps.Keys(q.OverriddenProperties)), []string{"Name", "Value"}, func(name string) []any {
		return []any{name, Mask(name, PropertyText(q.OverriddenProperties[name]))}
	}))
}

// PropertyText spells one of the properties that a query overrides, as SET would take it.
func PropertyText(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func (r *Result) describeFunction(f *ksql.FunctionDescription) {
	from := f.Path
	if from == "internal" { // It is built in.
		from = ""
	}
	r.addSection("Function "+f.Name, details(
		[2]string{"Type", f.Type},
		[2]string{"Description", f.Description},
		[2]string{"Author", f.Author},
		[2]string{"Version", f.Version},
		[2]string{"From", from},
	))
	r.addSection("Signatures", tableOf(f.Overloads, []string{"Call", "Returns", "Description"}, func(o ksql.FunctionOverload) []any {
		arguments := make([]string, len(o.Arguments))
		for i, a := range o.Arguments {
			arguments[i] = strings.TrimSpace(a.Name + " " + a.Type)
			if a.IsVariadic {
				arguments[i] += "..."
			}
		}
		return []any{f.Name + "(" + join(arguments) + ")", o.ReturnType, o.Description}
	}))
}

func (r *Result) describeConnector(c *ksql.ConnectorDescription) {
	r.addSection("Connector "+c.Status.Name, details(
		[2]string{"Class", c.ClassName},
		[2]string{"Type", c.Status.Type},
		[2]string{"State", c.Status.Connector.State},
		[2]string{"Worker", c.Status.Connector.WorkerID},
	).withLinks("Topic", printTopic, c.Topics...))
	r.addSection("Cause of failure", Table{Text: maskText(c.Status.Connector.Trace)})
	r.addSection("Tasks", tableOf(c.Status.Tasks, []string{"Task", "State", "Worker"}, func(t ksql.ConnectorTask) []any {
		return []any{t.ID, t.State, t.WorkerID}
	}))
	for _, task := range c.Status.Tasks {
		r.addSection(fmt.Sprintf("Cause of failure of task %d", task.ID), Table{Text: maskText(task.Trace)})
	}
	for _, source := range c.Sources {
		r.describeSource(source)
	}
}

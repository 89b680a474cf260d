// Package results words what ksqlDB answers to a statement for people: a
// sentence for a command, and tables for SHOW, DESCRIBE and EXPLAIN. The page
// and the command line show the same results. Secrets are masked.
package results

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// Result is the outcome of one statement that is not a query.
type Result struct {
	// Message says what happened, such as "Stream PAGEVIEWS created".
	Message  string   `json:"message,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Tables   []Table  `json:"tables,omitempty"`
	// Idle says that the statement had no effect: it was unchanged, or passed over.
	Idle bool `json:"idle,omitempty"`
	// QueryID names the persistent query that runs the statement, if it has one.
	QueryID string `json:"queryId,omitempty"`
	// Explained is the answer to an EXPLAIN, for a page to draw.
	Explained *ksql.QueryDescription `json:"-"`
}

// Table is either columns and rows of text, or preformatted Text.
type Table struct {
	Title   string     `json:"title,omitempty"`
	Columns []string   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows,omitempty"`
	Text    string     `json:"text,omitempty"`
	// Runnable says that Text is KSQL which the user may want to run.
	Runnable bool   `json:"runnable,omitempty"`
	Links    []Link `json:"links,omitempty"`
}

// Of words the entities that answered a statement. tree is nil if it does not
// parse, and then the server's own words will do.
func Of(statement string, tree syntax.Statement, entities ksql.Entities) Result {
	r := Result{QueryID: StartedQuery(entities)}
	for _, entity := range entities {
		r.Message = strings.TrimSpace(r.Message + " " + Redact(statement, outcome(tree, entity)))
		r.addTables(entity)
		for _, warning := range entity.Header().Warnings {
			r.Warnings = append(r.Warnings, Redact(statement, warning.Message))
		}
	}
	if r.Message == "" && len(r.Tables) == 0 {
		r.Message = silentOutcome(tree)
	}
	return r
}

// StartedQuery returns the id of the query that a statement started, or nothing.
func StartedQuery(entities ksql.Entities) string {
	for _, entity := range entities {
		if command, ok := entity.(*ksql.Command); ok {
			return string(command.Status.QueryID)
		}
	}
	return ""
}

func (r *Result) addTables(entity ksql.Entity) {
	switch e := entity.(type) {
	case *ksql.StreamList:
		r.addList("streams", sourceList(e.Streams))
	case *ksql.TableList:
		r.addList("tables", sourceList(e.Tables))
	case *ksql.TopicList:
		r.addList("topics", topicList(e.Topics))
	case *ksql.ExtendedTopicList:
		r.addList("topics", extendedTopicList(e.Topics))
	case *ksql.QueryList:
		r.addList("queries", queryList(e.Queries))
	case *ksql.PropertyList:
		r.addList("properties", propertyList(e))
	case *ksql.VariableList:
		r.addList("variables", variableList(e.Variables))
	case *ksql.TypeList:
		r.addList("types", typeList(e.Types))
	case *ksql.FunctionList:
		r.addList("functions", functionList(e.Functions))
	case *ksql.ConnectorList:
		r.addList("connectors", connectorList(e.Connectors))
	case *ksql.ConnectorPluginList:
		r.addList("connector plugins", pluginList(e.Plugins))
	case *ksql.DescribedSource:
		r.describeSource(e.Source)
	case *ksql.SourceDescriptionList:
		describeEach(r, "streams or tables", e.Sources, sourceName, r.describeSource)
	case *ksql.ExplainedQuery:
		r.describeQuery(e.Query)
		r.Explained = &e.Query
	case *ksql.QueryDescriptionList:
		describeEach(r, "queries", e.Queries, queryID, r.describeQuery)
	case *ksql.FunctionDescription:
		r.describeFunction(e)
	case *ksql.ConnectorDescription:
		r.describeConnector(e)
	}
}

// addList keeps an empty list's columns, for whoever reads the output by program.
func (r *Result) addList(what string, table Table) {
	if len(table.Rows) == 0 {
		r.Message = "No " + what
	}
	r.Tables = append(r.Tables, table)
}

// addSection leaves out a part of a description that has nothing to say.
func (r *Result) addSection(title string, table Table) {
	if table.Title = title; len(table.Rows) > 0 || table.Text != "" {
		r.Tables = append(r.Tables, table)
	}
}

func tableOf[T any](items []T, columns []string, row func(T) []any) Table {
	table := Table{Columns: columns}
	for _, item := range items {
		table.add(row(item)...)
	}
	return table
}

func (t *Table) add(values ...any) {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = fmt.Sprint(value)
	}
	t.Rows = append(t.Rows, row)
}

package results

import (
	"fmt"

	"ksqlworkbench/ksql/syntax"
)

// printedRecords is how many records a topic's link shows.
const printedRecords = 20

// Link leads from a value in a Table to a statement that only reads, and tells more of it.
type Link struct {
	Row    int    `json:"row"`
	Column int    `json:"column"`
	SQL    string `json:"sql"`
}

// linking links each value of a column for which there is a statement. The rows must be in their final order.
func (t Table) linking(column int, statement func(value string) string) Table {
	for row := range t.Rows {
		t.link(row, column, statement)
	}
	return t
}

// withLinks adds a fact to a table of details for each name.
func (t Table) withLinks(fact string, statement func(name string) string, names ...string) Table {
	for _, name := range names {
		t.add(fact, name)
		t.link(len(t.Rows)-1, 1, statement)
	}
	return t
}

func (t *Table) link(row, column int, statement func(value string) string) {
	value := t.Rows[row][column]
	if sql := statement(value); value != "" && sql != "" {
		t.Links = append(t.Links, Link{Row: row, Column: column, SQL: sql})
	}
}

func describeSource(name string) string {
	return syntax.Format(&syntax.DescribeSource{Name: syntax.Name{Text: name}, Extended: true})
}

func describeFunction(name string) string { return "DESCRIBE FUNCTION " + syntax.QuoteName(name) + ";" }

func describeConnector(name string) string {
	return "DESCRIBE CONNECTOR " + syntax.QuoteName(name) + ";"
}

func explainQuery(id string) string { return "EXPLAIN " + syntax.QuoteName(id) + ";" }

func printTopic(name string) string {
	return fmt.Sprintf("PRINT %s FROM BEGINNING LIMIT %d;", syntax.QuoteString(name), printedRecords)
}

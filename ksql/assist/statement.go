package assist

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

var statementForms = forms(`
	SELECT
	CREATE OR_REPLACE? STREAM|TABLE IF_NOT_EXISTS? name WITH_()? AS_SELECT
	CREATE OR_REPLACE? STREAM|TABLE IF_NOT_EXISTS? name () WITH
	CREATE SOURCE_STREAM|SOURCE_TABLE IF_NOT_EXISTS? name ()? WITH
	CREATE SOURCE_CONNECTOR|SINK_CONNECTOR IF_NOT_EXISTS? name WITH
	CREATE TYPE IF_NOT_EXISTS? name AS
	INSERT_INTO source ()? VALUES
	INSERT_INTO source WITH_()? SELECT
	SHOW STREAMS|TABLES|TOPICS|ALL_TOPICS|QUERIES EXTENDED
	SHOW FUNCTIONS|TYPES|VARIABLES|PROPERTIES|CONNECTORS|SOURCE_CONNECTORS|SINK_CONNECTORS|CONNECTOR_PLUGINS
	DESCRIBE source|STREAMS|TABLES EXTENDED
	DESCRIBE FUNCTION_function|CONNECTOR_connector
	DROP STREAM IF_EXISTS? stream DELETE_TOPIC
	DROP TABLE IF_EXISTS? table DELETE_TOPIC
	DROP TYPE IF_EXISTS? type
	DROP CONNECTOR IF_EXISTS? connector
	PRINT topic FROM_BEGINNING? INTERVAL_number? LIMIT
	EXPLAIN query|SELECT|CREATE|INSERT_INTO
	SET setting = value
	UNSET setting
	DEFINE
	UNDEFINE variable
	TERMINATE|PAUSE|RESUME query|ALL
	ALTER STREAM_stream|TABLE_table ADD_COLUMN
	ALTER SYSTEM setting = value
	ASSERT NOT_EXISTS? TOPIC topic WITH_()? TIMEOUT number unit
	ASSERT NOT_EXISTS? SCHEMA SUBJECT_name? ID_number? TIMEOUT number unit`)

// options returns all that can stand in the place.
func (p place) options() []Option {
	if p.before.has("SELECT") {
		return p.inQuery()
	}
	levels := p.before.levels()
	outer := slices.Clone(levels[0])
	switch {
	case len(levels) > 1:
		return p.inBrackets(levels)
	case len(outer) == 0:
	case outer[0].Is("LIST"):
		outer[0].Text = "SHOW"
	case len(outer) > 3 && outer[0].Is("CREATE") && outer[1].Is("TYPE") && outer.has("AS"):
		return p.inType(outer.since("AS"), atType, nil)
	case outer[0].Is("ALTER") && outer.has("ADD"):
		return p.inAddedColumn(outer)
	}
	return p.follow(statementForms, outer)
}

// inBrackets completes in the brackets of a statement that has no query so far.
func (p place) inBrackets(levels []tokens) []Option {
	outer, inner := levels[0], levels[1]
	switch head := outer.back(1); {
	case head.Is("VALUES"):
		return p.inExpression(append([]tokens{{outer.last()}}, levels[1:]...), scope{place: p, clause: "VALUES"})
	case len(levels) > 2:
		return nil
	case head.Is("WITH"):
		return p.inProperties(outer, inner)
	case outer[0].Is("INSERT"):
		return p.insertColumns(head, inner)
	case outer[0].Is("CREATE") && outer.has("TABLE"):
		return p.inType(inner, atName, []string{"PRIMARY KEY", "HEADERS", "HEADER"})
	case outer[0].Is("CREATE") && outer.has("STREAM"):
		return p.inType(inner, atName, []string{"KEY", "HEADERS", "HEADER"})
	default:
		return nil
	}
}

// insertColumns offers the columns that an INSERT has not listed yet.
func (p place) insertColumns(target syntax.Token, listed tokens) []Option {
	source := p.Catalog.Sources[p.sourceName(target)]
	if source == nil || len(listed.since(",")) > 0 {
		return nil
	}
	var options []Option
	for _, column := range slices.Concat(source.Schema.Keys(), source.Schema.Values(), types.RecordColumns[:1]) {
		if !slices.ContainsFunc(listed, func(t syntax.Token) bool { return t.Value() == column.Name }) {
			options = append(options, columnOption(column, source))
		}
	}
	return options
}

func (p place) inAddedColumn(ts tokens) []Option {
	added := ts.since("ADD", "COLUMN")
	switch {
	case ts.last().Is("ADD"):
		return keywords("COLUMN")
	case ts.last().Is(",") && typeStateAfter(added, atName).open == nil:
		return keywords("ADD COLUMN")
	default:
		return p.inType(added, atName, nil)
	}
}

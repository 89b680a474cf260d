package plan

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Persistent is a query that writes a stream or table.
type Persistent struct {
	*Query
	Sink  *Source
	Topic TopicRequest
	// Time reads the sink's TIMESTAMP column, by its place in Columns.
	Time TimeReader
	// Inserts is set for an INSERT INTO, and ID is the QUERY_ID that it chose, if any.
	Inserts bool
	ID      string
}

// CreateAs plans a CREATE STREAM or TABLE … AS SELECT.
func CreateAs(stmt *syntax.CreateSource, env Env) (*Persistent, error) {
	return attempt(func() *Persistent {
		w := readWith(stmt.Name, stmt.With, sinkProperties)
		q := forSink(stmt.As, sourceName(stmt.Name), nil, env)
		if q.Root.Table != (stmt.Type == syntax.Table) {
			made := noun(q.Root.Table)
			panic(syntax.Errorf(stmt.Name, "this query makes a %s", made).Because(WrongResultType).WithHint("write CREATE " + strings.ToUpper(made)))
		}
		first := q.Scans[0].Source
		sink := &Source{
			Name: stmt.Name.Text, Type: stmt.Type, Schema: q.Columns, Window: q.Root.Window, Reads: q.SourceNames(),
			Topic: w.text("KAFKA_TOPIC", env.Properties["ksql.output.topic.name.prefix"]+stmt.Name.Text),
			Key:   w.format("KEY", q.KeyFormat), Value: w.format("VALUE", first.Value), Timestamp: w.timestamp(q.Columns),
		}
		if len(q.Root.Key) == 0 && w.has("KEY_FORMAT") && sink.Key.Name != noneFormat {
			refuse(w.place("KEY_FORMAT"), "the result has no key, so its KEY_FORMAT can only be NONE")
		}
		checkWritableTopic(stmt.Name, sink)
		env.applyWrapDefault(sink)
		return &Persistent{Query: q, Sink: sink, Topic: w.topicRequest(), Time: sink.TimeReader()}
	})
}

// forSink is given the sink's columns if it already has some.
func forSink(stmt *syntax.Select, sink string, columns types.Schema, env Env) *Query {
	if stmt.Limit != nil {
		refuse(stmt.Limit, "a persistent query cannot have a LIMIT")
	}
	b := newBuilder(stmt, env)
	b.sink = sink
	b.build()
	b.fitLiterals(columns)
	b.projectForSink()
	return b.query
}

// fitLiterals lets a number that is written out fill a DECIMAL column that holds it exactly.
func (b *builder) fitLiterals(columns types.Schema) {
	for i, it := range b.items {
		literal, isLiteral := it.expr.(*syntax.Literal)
		at := columns.Index(it.name)
		if !isLiteral || !literal.Value.Kind().Numeric() || at < 0 || columns[at].Type.Kind != types.Decimal {
			continue
		}
		to := columns[at].Type
		if d, err := asDecimal(literal.Value); err == nil {
			if _, err := exactDecimal(d, to); err == nil {
				b.items[i].expr = &syntax.Cast{Span: literal.Span, X: literal, Type: &syntax.Type{Kind: to.Kind, Precision: to.Precision, Scale: to.Scale}}
			}
		}
	}
}

// InsertInto plans an INSERT INTO … SELECT.
func InsertInto(stmt *syntax.InsertSelect, env Env) (*Persistent, error) {
	return attempt(func() *Persistent {
		w := readWith(stmt.Target, stmt.With, []string{"QUERY_ID"})
		sink := writableSource(stmt.Target, env)
		switch {
		case sink.IsTable():
			refuse(stmt.Target, "a query can only insert into a stream, and %s is a table", stmt.Target)
		case len(sink.Schema.Headers()) > 0:
			refuse(stmt.Target, "a query cannot insert into %s, as it has header columns", sink)
		}
		q := forSink(stmt.Select, sink.Name, sink.Schema, env)
		ordered := *sink
		ordered.Schema = slices.Concat(sink.Schema.Keys(), sink.Schema.Values())
		switch {
		case q.Root.Table:
			refuse(stmt.Select, "this query makes a table, which cannot be inserted into a stream")
		case q.Root.Window.Present() != sink.Window.Present():
			refuse(stmt.Select, "the query and %s must both be windowed, or neither", sink)
		case !slices.EqualFunc(q.Columns, ordered.Schema, sameColumn):
			refuse(stmt.Select, "the query gives (%s), but %s has (%s)", q.Columns.Spell(syntax.QuoteName), sink, ordered.Schema.Spell(syntax.QuoteName))
		}
		id := strings.ToUpper(w.text("QUERY_ID", ""))
		if w.has("QUERY_ID") && (!sourceNamePattern.MatchString(id) || hasReservedPrefix(id)) {
			refuse(w.place("QUERY_ID"), "a QUERY_ID has only letters, digits and _, and does not start like a generated one")
		}
		return &Persistent{Query: q, Sink: sink, Time: ordered.TimeReader(), Inserts: true, ID: id}
	})
}

func hasReservedPrefix(id string) bool {
	return slices.ContainsFunc([]string{"CSAS_", "CTAS_", "CST_", "INSERTQUERY_", "TRANSIENT_"}, func(prefix string) bool {
		return strings.HasPrefix(id, prefix)
	})
}

func sameColumn(a, b types.Column) bool {
	return a.Name == b.Name && a.Role == b.Role && a.HeaderKey == b.HeaderKey && a.Type.Equal(b.Type)
}

// Materialize plans the query that keeps the state of a CREATE SOURCE TABLE.
func Materialize(table *Source) (*Persistent, error) {
	return attempt(func() *Persistent {
		name := syntax.Name{Text: table.Name}
		all := &syntax.Select{Items: []*syntax.SelectItem{{Star: true}}, From: &syntax.Relation{Source: name}}
		b := newBuilder(all, Env{Sources: map[string]*Source{table.Name: table}})
		b.build()
		b.items = slices.DeleteFunc(b.items, func(it item) bool {
			return types.IsWindowBound(it.name) || table.Schema.Keys().Index(it.name) >= 0
		})
		b.project(table.Schema.Keys(), b.items)
		b.query.Columns = slices.Concat(table.Schema.Keys(), b.query.Root.Row)
		return &Persistent{Query: b.query, Sink: table}
	})
}

package ksql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/internal/rowmap"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Definition is a CREATE STREAM or CREATE TABLE under construction. Run it with [Exec].
// Like a [Query], it is immutable, and keeps a mistake until [Definition.SQL] reports it.
type Definition struct {
	tree  syntax.CreateSource
	start Offset
	err   error
}

// CreateStream declares a stream with a column for each of T's fields. Its name is exact, as for [Col].
//
// Its topic has the same name, and must exist unless [Definition.Partitions] is given. Values
// are JSON. So are keys that the KAFKA format cannot hold, such as those of several columns.
func CreateStream[T any](name string) Definition { return declare[T](syntax.Stream, name, syntax.Key) }

// CreateTable is [CreateStream] for a table, whose primary key is the fields that are tagged key.
//
// A pull query cannot read such a table, only one that is derived from it, as by From(name).AsTable(…).
func CreateTable[T any](name string) Definition {
	return declare[T](syntax.Table, name, syntax.PrimaryKey)
}

func declare[T any](kind syntax.SourceType, name string, key syntax.Constraint) Definition {
	schema, err := rowmap.Columns[T]()
	d := Definition{tree: syntax.CreateSource{Type: kind, Name: syntax.Name{Text: name}}, err: cmp.Or(checkName(name), err)}
	if kind == syntax.Table && len(schema.Keys()) == 0 {
		d.err = cmp.Or(d.err, fmt.Errorf("%w: a table needs a key, so tag a field `ksql:\",key\"`", ErrMismatch))
	}
	for _, column := range schema {
		def := &syntax.ColumnDef{Name: syntax.Name{Text: column.Name}, Type: written(column.Type)}
		if column.Role == types.KeyRole {
			def.Constraint = key
		}
		d.tree.Columns = append(d.tree.Columns, def)
	}
	if d = d.Topic(name).With("VALUE_FORMAT", "JSON"); !fitsKafkaFormat(schema.Keys()) {
		d = d.With("KEY_FORMAT", "JSON")
	}
	return d
}

func fitsKafkaFormat(keys types.Schema) bool {
	return len(keys) == 0 || len(keys) == 1 && keys[0].Type.Kind.InKafkaFormat()
}

// AsStream is CREATE STREAM … AS the query. The name is exact, as for [Col].
func (q Query) AsStream(name string) Definition { return q.as(syntax.Stream, name) }

// AsTable is CREATE TABLE … AS the query. The name is exact, as for [Col].
func (q Query) AsTable(name string) Definition { return q.as(syntax.Table, name) }

func (q Query) as(kind syntax.SourceType, name string) Definition {
	tree, err := q.pushed().tree()
	if err == nil && q.limit != nil {
		err = errors.New("the query of a stream or table cannot have a limit")
	}
	return Definition{syntax.CreateSource{Type: kind, Name: syntax.Name{Text: name}, As: tree}, q.start, cmp.Or(checkName(name), err)}
}

// OrReplace changes the source if it exists, as far as the server allows.
func (d Definition) OrReplace() Definition {
	d.tree.OrReplace = true
	return d
}

// IfNotExists does nothing if a source has the name, whatever its columns.
func (d Definition) IfNotExists() Definition {
	d.tree.IfNotExists = true
	return d
}

// Topic names the Kafka topic.
func (d Definition) Topic(name string) Definition { return d.With("KAFKA_TOPIC", name) }

// Partitions creates the topic if it is missing. If it exists, it must have this many.
func (d Definition) Partitions(count int) Definition { return d.With("PARTITIONS", count) }

// With sets a property of the WITH clause, such as VALUE_FORMAT or TIMESTAMP, to
// a string, an integer or a bool. It replaces an earlier setting or a default.
func (d Definition) With(property string, value any) Definition {
	property = strings.ToUpper(property)
	e := Value(value)
	if constant, ok := e.node.(*syntax.Literal); !ok || constant.Value.IsNull() {
		e.err = cmp.Or(e.err, fmt.Errorf("%s takes an integer, a bool or a string with no ${ in it, not %v", property, value))
	}
	replaced := []string{property}
	if property == "FORMAT" {
		replaced = append(replaced, "KEY_FORMAT", "VALUE_FORMAT")
	}
	d.tree.With = slices.DeleteFunc(slices.Clone(d.tree.With), func(p *syntax.Property) bool { return slices.Contains(replaced, p.Name.Text) })
	d.tree.With = append(d.tree.With, &syntax.Property{Name: syntax.Name{Text: property}, Value: e.node})
	d.err = cmp.Or(d.err, checkName(property), e.err)
	return d
}

// SQL returns the statement, with its semicolon. As in [Query.SQL], a start offset is a SET before it.
func (d Definition) SQL() (string, error) {
	switch {
	case d.err != nil:
		return "", d.err
	case d.tree.Type == "":
		return "", errors.New("the definition is the zero Definition")
	case d.tree.OrReplace && d.tree.IfNotExists:
		return "", errors.New("a definition cannot have both OrReplace and IfNotExists")
	}
	return d.start.before(&d.tree), nil
}

// String is to SQL as [Query.String] is.
func (d Definition) String() string { return textOr(d.SQL()) }

// Explain is [Query.Explain] for the query of [Query.AsStream] or [Query.AsTable]. It creates nothing.
func (d Definition) Explain(ctx context.Context, on Querier) (*QueryDescription, error) {
	return explain(ctx, on, d)
}

package importer

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/internal/deleter"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// InsertSQL returns the INSERT for a row, which has a value for each of the
// target's columns. If rowTime is NULL, the server takes its own clock. The
// text must be run with no variables, as [ksql.Client.Execute] runs it.
func (t *Target) InsertSQL(row []types.Value, rowTime types.Value) (string, error) {
	for i := range t.Columns {
		if err := t.checkValue(&t.Columns[i], row[i]); err != nil {
			f := fault.Of(err)
			f.Column = t.Columns[i].Name
			return "", f
		}
	}
	return insertSQL(t.Name, t.Columns, row, rowTime), nil
}

// Insert writes one row, as InsertSQL spells it.
func (t *Target) Insert(ctx context.Context, client *ksql.Client, row []types.Value, rowTime types.Value) error {
	statement, err := t.InsertSQL(row, rowTime)
	if err == nil {
		_, err = client.Execute(ctx, statement)
	}
	return err
}

// DeleteKey writes a tombstone to a table. The key has a value for each of Columns.Keys().
// It goes through a stream that is declared over the table's topic for a moment.
func (t *Target) DeleteKey(ctx context.Context, client *ksql.Client, key []types.Value) error {
	if !t.Table {
		return fault.New("%s has no key to delete: only a table does", t)
	}
	keys := t.Columns.Keys()
	for i := range keys {
		if key[i].IsNull() {
			return &Fault{Column: keys[i].Name, Cause: "it has no value, which a primary key needs"}
		}
	}
	stream := "DELETING_KEY_" + rand.Text()
	ctx = context.WithoutCancel(ctx) // Whatever is created must be dropped. The client limits each wait.
	table := deleter.Table{Name: t.Name, Topic: t.topic, KeyFormat: t.keyFormat, Keys: keys, With: t.with}
	if _, err := client.Execute(ctx, table.Declare(stream)); err != nil {
		return fmt.Errorf("declare a stream over the topic of %s: %w", t, err)
	}
	declared, err := Describe(ctx, client, stream)
	if err == nil && declared.Local != t.Local {
		err = fault.New("the name %s has come to mean another topic than that of %s, so no key of it can be deleted from here", t.topic, t)
	} else if err == nil {
		_, err = client.Execute(ctx, insertSQL(stream, keys, key, types.Value{}))
	}
	_, dropErr := client.Execute(ctx, "DROP STREAM "+stream+";")
	switch {
	case dropErr == nil:
		return err
	case err == nil:
		return fmt.Errorf("the key is deleted, but the stream %s that did it is left, and can be dropped: %w", stream, dropErr)
	default:
		return fmt.Errorf("%w; the stream %s is left, and can be dropped", err, stream)
	}
}

func insertSQL(target string, columns types.Schema, row []types.Value, rowTime types.Value) string {
	var names, values []string
	if !rowTime.IsNull() {
		names, values = append(names, "ROWTIME"), append(values, fmt.Sprint(rowTime.Int()))
	}
	for i, column := range columns {
		names, values = append(names, syntax.QuoteName(column.Name)), append(values, expression(row[i], column.Type))
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s);", syntax.QuoteName(target), strings.Join(names, ", "), strings.Join(values, ", "))
}

// expression spells a value for a column, which lends its type to all but a nested one.
func expression(v types.Value, t types.Type) string {
	switch {
	case v.Kind().Nested():
		return ksql.TypedValue(v, t).String()
	case v.Kind().Temporal():
		return syntax.QuoteString(v.String())
	default:
		return ksql.Value(v).String()
	}
}

// Package deleter declares the stream through which a table's keys are deleted.
//
// No statement deletes a key. But a stream with one KAFKA-format column writes a
// null value for NULL, and on a table's topic such a record is a tombstone.
package deleter

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Table is what DESCRIBE says of one.
type Table struct {
	Name, Topic, KeyFormat string
	Keys                   types.Schema
	// With holds the properties of its CREATE.
	With []*syntax.Property
}

// Declare returns the CREATE of a stream whose keys have the same bytes as the
// table's. The stream's name must need no quotes. To delete a key, insert it alone.
func (t Table) Declare(stream string) string {
	columns := append(slices.Clip(t.Keys), types.Column{Name: stream, Type: types.Of(types.String)})
	with := []string{"KAFKA_TOPIC=" + syntax.QuoteString(t.Topic), "KEY_FORMAT=" + syntax.QuoteString(t.KeyFormat), "VALUE_FORMAT='KAFKA'"}
	named := false
	for _, p := range t.With {
		name := strings.ToUpper(p.Name.Text)
		if strings.HasPrefix(name, "KEY_") && name != "KEY_FORMAT" {
			with = append(with, name+"="+syntax.Format(p.Value))
		}
		if name == "KEY_SCHEMA_ID" { // The schema gives the key's columns.
			columns = columns[len(columns)-1:]
		}
		named = named || name == "KEY_SCHEMA_ID" || name == "KEY_SCHEMA_FULL_NAME" || name == "KEY_AVRO_SCHEMA_FULL_NAME"
	}
	if strings.EqualFold(t.KeyFormat, "AVRO") && !named { // Its record would be named after the stream.
		with = append(with, "KEY_SCHEMA_FULL_NAME="+syntax.QuoteString(wire.AvroKeyName(t.Name)))
	}
	return fmt.Sprintf("CREATE STREAM %s (%s) WITH (%s);", stream, columns.Spell(syntax.QuoteName), strings.Join(with, ", "))
}

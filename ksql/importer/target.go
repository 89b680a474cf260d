package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// ErrNoSource means that no stream or table has a name.
var ErrNoSource = errors.New("there is no stream or table")

// A Target is a stream or table that takes rows.
type Target struct {
	Name  string
	Table bool
	// Columns are those that can be written, which header columns cannot.
	Columns types.Schema
	// Timestamp names the column that gives a row its time, if one does.
	Timestamp string
	// Local says that the embedded engine reads a cluster, and keeps this topic apart from it.
	Local bool

	topic, keyFormat string
	// with holds the properties of its CREATE.
	with []*syntax.Property
	// parseTime is set if the Timestamp column is a STRING.
	parseTime func(string) (int64, error)
}

// Describe finds a stream or table by its exact name. It refuses one that cannot be written to, with a [*Fault].
func Describe(ctx context.Context, client *ksql.Client, name string) (*Target, error) {
	source, err := client.Describe(ctx, name)
	if ksql.IsBadRequest(err) {
		return nil, fmt.Errorf("%w named %s", ErrNoSource, name)
	}
	if err != nil {
		return nil, err
	}
	t := &Target{
		Name: source.Name, Table: source.Type == string(syntax.Table), topic: source.Topic, keyFormat: source.KeyFormat,
		Local:   source.TopicPlace == ksql.Local,
		Columns: slices.DeleteFunc(source.Schema(), func(c types.Column) bool { return c.Role == types.HeaderRole }),
	}
	if i := spelling.FindName(t.Columns.Names(), source.Timestamp); i >= 0 {
		t.Timestamp = t.Columns[i].Name
	}
	create := syntax.DefinitionIn(source.Statement)
	switch t.with = create.With; {
	case source.WindowType != "":
		return nil, fault.New("%s cannot be written to, as its key has a window", t)
	case create.ReadOnly:
		return nil, fault.New("%s is read-only, as it was made by CREATE SOURCE", t)
	}
	if format, ok := t.property("TIMESTAMP_FORMAT").(*syntax.Literal); ok {
		t.parseTime, _ = functions.TimestampParser(format.Value.Text()) // The server may know patterns that we do not.
	}
	return t, nil
}

func (t *Target) property(name string) syntax.Expr {
	for _, p := range t.with {
		if strings.EqualFold(p.Name.Text, name) {
			return p.Value
		}
	}
	return nil
}

func (t *Target) kind() syntax.SourceType {
	if t.Table {
		return syntax.Table
	}
	return syntax.Stream
}

// String is as in "the stream CARS".
func (t *Target) String() string {
	return "the " + strings.ToLower(string(t.kind())) + " " + syntax.QuoteName(t.Name)
}

// ParseRow reads what a user has typed for each column, by the column's name,
// as an import reads a file's values. A column that has no text is NULL. Times with
// no offset are in zone. An error is a [*Fault] that names its column.
func ParseRow(columns types.Schema, texts map[string]string, zone *time.Location) ([]types.Value, error) {
	row := make([]types.Value, len(columns))
	for i, column := range columns {
		text, given := texts[column.Name]
		if !given {
			continue
		}
		var err, unknown error
		conventions := spelling.Conventions{Decimal: spelling.Point, Zone: zone, Unknown: func(member string) {
			unknown = fault.New("there is no field %s", fault.Quote(member))
		}}
		if row[i], err = conventions.Parse(text, column.Type); err != nil || unknown != nil {
			f := fault.Of(errors.Join(err, unknown))
			f.Column = column.Name
			return nil, f
		}
	}
	return row, nil
}

// checkValue refuses what the server would refuse, or would take and its readers then skip.
func (t *Target) checkValue(column *types.Column, v types.Value) error {
	switch {
	case t.Table && column.Role == types.KeyRole && v.IsNull():
		return fault.New("it has no value, which the primary key %s needs", syntax.QuoteName(column.Name))
	case column.Name != t.Timestamp:
		return nil
	case v.Kind() == types.String && t.parseTime != nil:
		millis, err := t.parseTime(v.Text())
		if err != nil {
			return fault.New("%s does not have the TIMESTAMP_FORMAT %s", fault.Quote(v.Text()), syntax.Format(t.property("TIMESTAMP_FORMAT")))
		}
		v = types.NewTimestamp(millis)
	}
	return checkRowTime(v)
}

func checkRowTime(v types.Value) error {
	switch {
	case v.IsNull():
		return fault.New("it has no value, which the row's time needs")
	case v.Int() < 0:
		return fault.New("it is before 1970, which a row's time cannot be")
	}
	return nil
}

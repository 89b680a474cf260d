package plan

import (
	"slices"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Source is a stream or table. The engine stores it as JSON, so the names of
// these fields, and of the types within, are part of the stored format.
type Source struct {
	Name       string
	Type       syntax.SourceType
	Schema     types.Schema
	Topic      string
	OnCluster  bool `json:",omitempty"` // the topic is a Kafka cluster's, and not in the engine's own log
	Partitions int
	Key, Value Format
	Window     Windowing `json:",omitzero"`
	Timestamp  Timestamp `json:",omitzero"`
	ReadOnly   bool      `json:",omitempty"` // made by CREATE SOURCE
	Reads      []string  `json:",omitempty"` // the sources of its CREATE … AS SELECT, if it had one
	Statement  string    // the CREATE that made it
}

// IsTable reports whether the source is a table.
func (s *Source) IsTable() bool { return s.Type == syntax.Table }

// Side returns the format and the columns of its key or its value.
func (s *Source) Side(role types.Role) (*Format, types.Schema) {
	if role == types.KeyRole {
		return &s.Key, s.Schema.Keys()
	}
	return &s.Value, s.Schema.Values()
}

// String names the source for a message, as in "stream ORDERS".
func (s *Source) String() string { return noun(s.IsTable()) + " " + syntax.QuoteName(s.Name) }

func noun(table bool) string {
	if table {
		return "table"
	}
	return "stream"
}

// Format says how a key or a value is written.
type Format struct {
	Name                   string
	Delimiter              *string `json:",omitempty"`
	WrapSingleValue        *bool   `json:",omitempty"`
	SchemaID               int     `json:",omitempty"`
	SchemaFullName         string  `json:",omitempty"`
	NullableRepresentation string  `json:",omitempty"`
}

// The formats that the planner has rules about.
const (
	delimitedFormat = "DELIMITED"
	kafkaFormat     = "KAFKA"
	noneFormat      = "NONE"
)

// Windowing is the window that is part of a key. Its zero value is none.
type Windowing struct {
	Type syntax.WindowType
	Size int64 `json:",omitempty"` // in milliseconds; a session has none
}

// Present reports whether there is a window.
func (w Windowing) Present() bool { return w.Type != "" }

// Timestamp names the column that gives a row its time. Its zero value leaves
// that to the record.
type Timestamp struct {
	Column string
	Format string `json:",omitempty"` // a Java pattern, for a STRING column
}

// A row that is read from a source holds the pseudocolumns, in these slots, and
// then the source's columns. Columns that are added later so never move a slot.
const (
	SlotRowTime = iota
	SlotRowPartition
	SlotRowOffset
	SlotWindowStart
	SlotWindowEnd
	SlotFirstColumn
)

var pseudocolumns = slices.Concat(types.RecordColumns, types.WindowColumns)

var (
	boolean = types.Of(types.Boolean)
	integer = types.Of(types.Integer)
	bigint  = types.Of(types.Bigint)
	text    = types.Of(types.String)
)

package importer

import (
	"errors"

	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/types"
)

// none is the value of an option that turns something off.
const none = "none"

// Options say how a file is read and where its columns go. The zero Options
// find out what they can. They are set by name, as [Settings] lists them.
type Options struct {
	reading     records.Options
	conventions spelling.Conventions
	keepTotals  bool
	timestamp   string
	renames     []assignment[string]

	create, table      bool
	keys               []string
	types              []assignment[types.Type]
	topic, valueFormat string
	partitions         int
}

// An assignment gives something to one of the file's columns.
type assignment[T any] struct {
	column string
	value  T
}

// A Setting is one option, which has the same name as a flag and as a form's field.
type Setting struct {
	Name string
	// Usage has the form of its value in backticks, unless it is a Switch.
	Usage  string
	Switch bool
	set    func(o *Options, value string) error
}

// Settings are all the options.
var Settings = []Setting{
	{Name: "encoding", Usage: "the file's encoding by `NAME`, such as windows-1252, if it is not UTF-8 or marked as UTF-16", set: setEncoding},
	{Name: "separator", Usage: "the `CHARACTER` between fields, or tab", set: setSeparator},
	{Name: "header", Usage: "the `LINE` that names the columns, or none", set: setHeader},
	{Name: "rows-in", Usage: "the `MEMBER` of a JSON object that holds the rows, or . if the object is a row", set: text(func(o *Options) *string { return &o.reading.RowsIn })},
	{Name: "skip", Usage: "leave out the rows on these `LINES`, such as 2,10-12", set: addSkips},
	{Name: "keep-totals", Usage: "import a last row that looks like totals", Switch: true, set: toggle(func(o *Options) *bool { return &o.keepTotals })},
	{Name: "decimal", Usage: "the mark before a fraction: `point|comma`", set: oneOf(func(o *Options) *spelling.Mark { return &o.conventions.Decimal }, spelling.Point, spelling.Comma)},
	{Name: "dates", Usage: "how to read 01/02/2024: `day-first|month-first`", set: oneOf(func(o *Options) *spelling.Order { return &o.conventions.Dates }, spelling.DayFirst, spelling.MonthFirst)},
	{Name: "epoch", Usage: "what a number counts where it is a time: `millis|seconds|excel`", set: oneOf(func(o *Options) *spelling.Epoch { return &o.conventions.Epoch }, spelling.Millis, spelling.Seconds, spelling.Excel)},
	{Name: "zone", Usage: "the time `ZONE` of times with no offset, such as Europe/Berlin (default UTC)", set: setZone},
	{Name: "map", Usage: "put a column of the file in another, as `FROM=TO`, or leave it out, as FROM=; can be repeated", set: addRename},
	{Name: "timestamp", Usage: "the `COLUMN` that gives each row its time, or none", set: text(func(o *Options) *string { return &o.timestamp })},
	{Name: "create", Usage: "create the stream, with the file's columns", Switch: true, set: toggle(func(o *Options) *bool { return &o.create })},
	{Name: "table", Usage: "create a table, which needs a key", Switch: true, set: toggle(func(o *Options) *bool { return &o.table })},
	{Name: "key", Usage: "a key `COLUMN` of what is created; can be repeated", set: addKey},
	{Name: "type", Usage: "the type of a column that is created, as `COLUMN=TYPE`; can be repeated", set: addType},
	{Name: "topic", Usage: "the `TOPIC` of what is created (default its name in lower case)", set: text(func(o *Options) *string { return &o.topic })},
	{Name: "partitions", Usage: "the `NUMBER` of partitions of a new topic (default 1)", set: setPartitions},
	{Name: "value-format", Usage: "the `FORMAT` of what is created (default JSON)", set: text(func(o *Options) *string { return &o.valueFormat })},
}

// Set gives an option a value or, if it can be repeated, one more.
func (o *Options) Set(name, value string) error {
	for _, setting := range Settings {
		if setting.Name == name {
			return setting.set(o, value)
		}
	}
	return errors.New("there is no such option")
}

// Creates reports whether the import makes its stream or table.
func (o *Options) Creates() bool { return o.create || o.table }

// Validate refuses options that do not go together.
func (o *Options) Validate() error {
	switch {
	case o.table && len(o.keys) == 0:
		return errors.New("a table needs a key: name its column with the option key")
	case !o.Creates() && (len(o.keys)+len(o.types)+o.partitions > 0 || o.topic+o.valueFormat != ""):
		return errors.New("the options key, type, topic, partitions and value-format are for a new source, and need create or table")
	}
	return nil
}

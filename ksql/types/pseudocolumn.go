package types

// The names of the pseudocolumns, which a query can read from a source but no source can declare.
const (
	RowTime      = "ROWTIME"
	RowPartition = "ROWPARTITION"
	RowOffset    = "ROWOFFSET"
	WindowStart  = "WINDOWSTART"
	WindowEnd    = "WINDOWEND"
)

// The pseudocolumns of every source, and those that a windowed one has too.
var (
	RecordColumns = Schema{{Name: RowTime, Type: Of(Bigint)}, {Name: RowPartition, Type: Of(Integer)}, {Name: RowOffset, Type: Of(Bigint)}}
	WindowColumns = Schema{{Name: WindowStart, Type: Of(Bigint)}, {Name: WindowEnd, Type: Of(Bigint)}}
)

// IsPseudocolumn reports whether a name is one that no source can declare, such as ROWTIME.
func IsPseudocolumn(name string) bool { return RecordColumns.Index(name) >= 0 || IsWindowBound(name) }

// IsWindowBound reports whether a name is WINDOWSTART or WINDOWEND.
func IsWindowBound(name string) bool { return name == WindowStart || name == WindowEnd }

package syntax

// Statement is one statement. Its span includes its semicolon.
type Statement interface {
	Node
	Kind() Kind
	setSpan(Span)
}

func (s *Span) setSpan(span Span) { *s = span }

// SourceType is STREAM or TABLE.
type SourceType string

// The types of source.
const (
	Stream SourceType = "STREAM"
	Table  SourceType = "TABLE"
)

// ColumnDef declares a column.
type ColumnDef struct {
	Span
	Name       Name
	Type       *Type
	Constraint Constraint
	HeaderKey  string // for OneHeader
}

// Constraint is what may follow a column's type.
type Constraint string

// The constraints.
const (
	Key        Constraint = "KEY"
	PrimaryKey Constraint = "PRIMARY KEY"
	AllHeaders Constraint = "HEADERS"
	OneHeader  Constraint = "HEADER"
)

// Property is one entry of a WITH clause. Value is a Literal or a VariableRef.
type Property struct {
	Span
	Name  Name
	Value Expr
}

// Subject is what a SHOW statement lists.
type Subject string

// What can be listed.
const (
	Streams          Subject = "STREAMS"
	Tables           Subject = "TABLES"
	Topics           Subject = "TOPICS"
	AllTopics        Subject = "ALL TOPICS"
	Queries          Subject = "QUERIES"
	Functions        Subject = "FUNCTIONS"
	Types            Subject = "TYPES"
	Variables        Subject = "VARIABLES"
	Properties       Subject = "PROPERTIES"
	Connectors       Subject = "CONNECTORS"
	SourceConnectors Subject = "SOURCE CONNECTORS"
	SinkConnectors   Subject = "SINK CONNECTORS"
	ConnectorPlugins Subject = "CONNECTOR PLUGINS"
)

// Action is what a ControlQuery does.
type Action string

// What can be done to a running query.
const (
	Terminate Action = "TERMINATE"
	Pause     Action = "PAUSE"
	Resume    Action = "RESUME"
)

// Statements that change the catalog or write rows.
type (
	// CreateSource is CREATE STREAM or TABLE, with columns or AS a query.
	CreateSource struct {
		Span
		Type        SourceType
		Name        Name
		OrReplace   bool
		ReadOnly    bool // CREATE SOURCE …
		IfNotExists bool
		Columns     []*ColumnDef
		With        []*Property
		As          *Select // may be nil
	}
	// AlterSource is ALTER STREAM or TABLE … ADD COLUMN.
	AlterSource struct {
		Span
		Type SourceType
		Name Name
		Add  []*ColumnDef
	}
	// DropSource is DROP STREAM or TABLE.
	DropSource struct {
		Span
		Type        SourceType
		Name        Name
		IfExists    bool
		DeleteTopic bool
	}
	// CreateType is CREATE TYPE Name AS Type.
	CreateType struct {
		Span
		Name        Name
		Type        *Type
		IfNotExists bool
	}
	// DropType is DROP TYPE.
	DropType struct {
		Span
		Name     Name
		IfExists bool
	}
	// CreateConnector is CREATE SOURCE or SINK CONNECTOR.
	CreateConnector struct {
		Span
		Name        Name
		Sink        bool
		IfNotExists bool
		With        []*Property
	}
	// DropConnector is DROP CONNECTOR.
	DropConnector struct {
		Span
		Name     Name
		IfExists bool
	}
	// InsertValues is INSERT INTO Target [(Columns)] VALUES (Values).
	InsertValues struct {
		Span
		Target  Name
		Columns []Name
		Values  []Expr
	}
	// InsertSelect is INSERT INTO Target [WITH (…)] SELECT ….
	InsertSelect struct {
		Span
		Target Name
		With   []*Property
		Select *Select
	}
	// ControlQuery is TERMINATE, PAUSE or RESUME, of one query or ALL.
	ControlQuery struct {
		Span
		Action Action
		ID     Name
		All    bool
	}
	// AlterSystem is ALTER SYSTEM 'Name' = 'Value'.
	AlterSystem struct {
		Span
		Name, Value string
	}
)

// Statements that only read.
type (
	// ShowList is SHOW or LIST.
	ShowList struct {
		Span
		Subject  Subject
		Extended bool
	}
	// DescribeSource is DESCRIBE Name [EXTENDED].
	DescribeSource struct {
		Span
		Name     Name
		Extended bool
	}
	// DescribeSources is DESCRIBE STREAMS or TABLES [EXTENDED].
	DescribeSources struct {
		Span
		Type     SourceType
		Extended bool
	}
	// DescribeFunction is DESCRIBE FUNCTION.
	DescribeFunction struct {
		Span
		Name Name
	}
	// DescribeConnector is DESCRIBE CONNECTOR.
	DescribeConnector struct {
		Span
		Name Name
	}
	// Explain is EXPLAIN of a Statement or, if that is nil, of a running query.
	Explain struct {
		Span
		Statement Statement
		QueryID   Name
	}
	// PrintTopic is PRINT. The topic's name keeps its case.
	PrintTopic struct {
		Span
		Topic           Name
		FromBeginning   bool
		Interval, Limit *Literal // may be nil
	}
	// AssertTopic is ASSERT [NOT EXISTS] TOPIC.
	AssertTopic struct {
		Span
		Topic     Name
		NotExists bool
		With      []*Property
		Timeout   *Duration // may be nil
	}
	// AssertSchema is ASSERT [NOT EXISTS] SCHEMA [SUBJECT s] [ID n].
	AssertSchema struct {
		Span
		Subject   Name
		ID        Expr // may be nil
		NotExists bool
		Timeout   *Duration // may be nil
	}
)

// Statements that change the session.
type (
	// Set is SET 'Name' = 'Value'.
	Set struct {
		Span
		Name, Value string
	}
	// Unset is UNSET 'Name'.
	Unset struct {
		Span
		Name string
	}
	// Define is DEFINE Name = 'Value'. The name keeps its case, though
	// references to it ignore case.
	Define struct {
		Span
		Name, Value string
	}
	// Undefine is UNDEFINE Name.
	Undefine struct {
		Span
		Name string
	}
)

// SelectOf returns the query that a statement is or starts, or nil.
func SelectOf(s Statement) *Select {
	switch s := s.(type) {
	case *Select:
		return s
	case *CreateSource:
		return s.As
	case *InsertSelect:
		return s.Select
	default:
		return nil
	}
}

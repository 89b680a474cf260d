// Package assist helps someone who is writing KSQL: it completes what is being
// typed, and explains names and calls.
//
// It works from a [Catalog], which [Read] fills through a ksql.Client, and so
// alike for any engine. It takes text that is unfinished or wrong. Offsets are
// in bytes. A Catalog that nobody applies statements to is safe for concurrent use.
package assist

import (
	"maps"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Catalog is the names that a statement can use: those that a connection has,
// and those that the statements before it would make.
//
// What it lacks is not always missing. Ask [Catalog.CanCheck] before telling
// anyone of an error from planning against it.
type Catalog struct {
	// Env is what package plan takes. Its Properties are those that SET gave,
	// over those of the server that bear on planning.
	plan.Env
	// Variables are those that DEFINE gave, by their names as written.
	Variables map[string]string

	// Connected reports whether the connection's streams and tables could be
	// read. If not, any name may exist there.
	Connected bool
	// Topics holds each topic's number of partitions, or 0 if that is not
	// known. It includes the topics of the Sources.
	Topics map[string]int
	// SomeTopics says that Topics lacks those of a cluster that did not answer.
	SomeTopics bool
	// Places says where the topic of each source is, if the connection has two places.
	Places map[string]ksql.TopicPlace
	// Functions holds the server's functions by upper-case name, user-defined
	// ones too. It is nil if the server did not list them.
	Functions map[string]ksql.Function
	// FunctionFaults say why a file of local functions is not in use.
	FunctionFaults []ksql.Warning
	// Settings names the properties that the server lets SET change.
	Settings []string
	// Queries holds the persistent queries that run, by id.
	Queries map[string]ksql.RunningQuery

	// SessionChanges counts the SETs, UNSETs, DEFINEs and UNDEFINEs. Those past [syntax.MaxSettings] have no effect.
	SessionChanges int

	live       map[string]*plan.Source // as the connection has them
	vague      map[string]bool         // sources that are not fully known
	vagueTypes bool                    // there may be types beyond Types
}

// Unread returns the catalog of a connection that has told nothing.
func Unread() *Catalog {
	return &Catalog{
		Env:       plan.Env{Sources: map[string]*plan.Source{}, Types: map[string]types.Type{}, Properties: map[string]string{}},
		Variables: map[string]string{}, Topics: map[string]int{}, Queries: map[string]ksql.RunningQuery{},
		vague: map[string]bool{}, vagueTypes: true,
	}
}

// Clone returns a copy that [Catalog.Apply] can change.
func (c *Catalog) Clone() *Catalog {
	clone := *c
	clone.Env = plan.Env{Sources: maps.Clone(c.Sources), Types: maps.Clone(c.Types), Properties: maps.Clone(c.Properties)}
	clone.Variables, clone.Topics, clone.vague = maps.Clone(c.Variables), maps.Clone(c.Topics), maps.Clone(c.vague)
	return &clone
}

// Pending reports whether a source is in the catalog only because of a
// statement that has not run yet.
func (c *Catalog) Pending(source string) bool {
	return c.Connected && c.Sources[source] != nil && c.live[source] == nil
}

// Certain reports whether the catalog knows all about a source's name: that
// there is no such source, or else its columns, window and partitions.
//
// It does not if a schema registry will supply columns, or if the statement
// that makes the source cannot be planned. Sources then has as much as is
// known, where a column's Type may be the zero Type.
func (c *Catalog) Certain(source string) bool {
	if c.Sources[source] == nil {
		return c.Connected
	}
	return !c.vague[source]
}

// CanCheck reports whether the catalog is certain of every source that a
// statement reads or changes, and of every type that it names, so that an
// error from planning it is not one of ignorance.
//
// Two things are left to the caller: a function in Functions that package
// functions lacks, and what [plan.Declare] must infer (see [UsesRegistry]).
func (c *Catalog) CanCheck(stmt syntax.Statement) bool {
	switch s := stmt.(type) {
	case *syntax.Select:
		return !slices.ContainsFunc(s.Relations(), func(r *syntax.Relation) bool { return r == nil || !c.Certain(r.Source.Text) })
	case *syntax.CreateSource:
		return c.knowsTypesOf(s.Columns) && (s.As == nil || c.CanCheck(s.As))
	case *syntax.InsertSelect:
		return c.Certain(s.Target.Text) && c.CanCheck(s.Select)
	case *syntax.InsertValues:
		return c.Certain(s.Target.Text)
	case *syntax.AlterSource:
		return c.Certain(s.Name.Text) && c.knowsTypesOf(s.Add)
	case *syntax.DropSource:
		return c.Certain(s.Name.Text)
	case *syntax.DescribeSource:
		return c.Certain(s.Name.Text)
	case *syntax.CreateType:
		return c.knowsType(s.Type)
	case *syntax.DropType:
		return !c.vagueTypes
	case *syntax.Explain:
		return s.Statement == nil || c.CanCheck(s.Statement)
	default:
		return true
	}
}

func (c *Catalog) knowsTypesOf(columns []*syntax.ColumnDef) bool {
	return !slices.ContainsFunc(columns, func(def *syntax.ColumnDef) bool { return !c.knowsType(def.Type) })
}

func (c *Catalog) knowsType(t *syntax.Type) bool {
	_, err := t.Resolve(c.Types)
	return err == nil || !c.vagueTypes
}

// UsesRegistry reports whether a schema registry would supply a source's key
// or value columns, as it has none and its format keeps schemas there.
func UsesRegistry(source *plan.Source, role types.Role) bool {
	format, columns := source.Side(role)
	return len(columns) == 0 && slices.Contains([]string{"AVRO", "JSON_SR", "PROTOBUF"}, format.Name)
}

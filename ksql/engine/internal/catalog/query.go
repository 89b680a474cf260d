package catalog

import (
	"fmt"
	"maps"
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Query is a persistent query. It keeps its text and the definitions that it
// was planned against, so a later ALTER or DROP TYPE does not change it.
type Query struct {
	ID string
	// Number is that of the command that first created it. Its state and
	// offsets are stored under it, and a query that replaces it inherits it.
	Number     int64
	SQL        string
	Properties map[string]string       `json:",omitempty"`
	Sources    map[string]*plan.Source `json:",omitempty"`
	Types      map[string]types.Type   `json:",omitempty"`
	Sink       *plan.Source
	Paused     bool `json:",omitempty"`
	// Functions are the local ones that it calls.
	Functions []*functions.Local `json:",omitempty"`

	Plan *plan.Persistent `json:"-"`
	// Obstacle says why the query must not run, if one of its Functions is gone or has other types.
	Obstacle string `json:"-"`
}

// NewQuery records a planned query.
func NewQuery(id string, number int64, sql string, planned *plan.Persistent, env plan.Env) *Query {
	q := &Query{
		ID: id, Number: number, SQL: sql, Properties: env.Properties, Types: env.Types,
		Sources: map[string]*plan.Source{}, Sink: planned.Sink, Plan: planned, Functions: planned.Locals,
	}
	for _, scan := range planned.Scans {
		q.Sources[scan.Source.Name] = scan.Source
	}
	return q
}

// Materializes reports whether the query belongs to a CREATE SOURCE TABLE, and so writes no topic.
func (q *Query) Materializes() bool { return q.Sink.ReadOnly }

// Uses reports whether the query reads or writes a stream or table.
func (q *Query) Uses(name string) bool {
	return q.Sink.Name == name || slices.Contains(q.Plan.SourceNames(), name)
}

// replan gives a stored query its plan back.
func (q *Query) replan() error {
	stmt, err := syntax.ParseStatement(q.SQL)
	if err != nil {
		return err
	}
	env := plan.Env{Sources: q.Sources, Types: q.Types, Properties: q.Properties, Functions: functions.NewLibrary(q.Functions, nil)}
	switch stmt := stmt.(type) {
	case *syntax.InsertSelect:
		env.Sources = map[string]*plan.Source{q.Sink.Name: q.Sink}
		maps.Copy(env.Sources, q.Sources)
		q.Plan, err = plan.InsertInto(stmt, env)
	case *syntax.CreateSource:
		if q.Materializes() {
			q.Plan, err = plan.Materialize(q.Sink)
		} else {
			q.Plan, err = plan.CreateAs(stmt, env)
		}
	default:
		err = fmt.Errorf("%.60q is not a query", q.SQL)
	}
	if err == nil {
		q.Plan.Sink = q.Sink
	}
	return err
}

package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// Catalog returns the streams, tables and types as they are now. They must not be changed.
func (e *Engine) Catalog() plan.Env { return e.now.Load().Env(nil) }

// Dependants names the streams and tables that must be dropped before one.
func (e *Engine) Dependants(source string) []string { return e.now.Load().Dependants(source) }

// QueryInfo describes a query. Nothing that it refers to may be changed or evaluated.
type QueryInfo struct {
	ID         string
	SQL        string
	Properties map[string]string
	Plan       *plan.Query
	Persistent bool
	// Sink is nil for a push query, and for the query of a CREATE SOURCE TABLE.
	Sink   *plan.Source
	Status Status // empty for a statement that is only explained, and for a query that has ended

	// The rest is known of a query that has been started.

	// Offsets has, for each of the plan's scans, the next offset to read in each partition.
	Offsets  [][]int64
	Activity *ksql.QueryActivity
	Faults   []Fault
	// Waiting says why a running query cannot read at present: the cluster or its registry is away.
	Waiting string
}

// Status is how a query is doing, in ksqlDB's words.
type Status string

// The statuses.
const (
	Running Status = "RUNNING"
	Paused  Status = "PAUSED"
	Failed  Status = "ERROR"
)

// Fault is an error that stopped a persistent query until its next try, or made it wait.
type Fault struct {
	Time    time.Time
	Message string
}

// Queries lists the persistent queries and then the push queries, each oldest first.
func (e *Engine) Queries() []QueryInfo {
	var infos []QueryInfo
	e.refreshFunctions()
	now := e.now.Load()
	for _, q := range now.AllQueries() {
		infos = append(infos, now.runners[q].info())
	}
	for _, c := range e.cursors.running() {
		if info := c.trail.info(); info.Status == Running {
			infos = append(infos, info)
		}
	}
	return infos
}

func describeQuery(q *catalog.Query) QueryInfo {
	info := QueryInfo{ID: q.ID, SQL: q.SQL, Properties: q.Properties, Plan: q.Plan.Query, Persistent: true}
	if !q.Materializes() {
		info.Sink = q.Sink
	}
	return info
}

func (r *runner) info() QueryInfo {
	latest := r.report.Load()
	info := latest.describe(describeQuery(r.Query))
	info.Status, info.Faults = latest.status, latest.faults
	return info
}

// Explain answers an EXPLAIN. It starts nothing.
func (e *Engine) Explain(s *Statement) (info QueryInfo, err error) {
	defer contain(&err)
	e.refreshFunctions()
	if info, err = explain(e.dryDraft(), s); err != nil {
		return QueryInfo{}, s.Blame(err)
	}
	now := e.now.Load()
	if r := now.runners[now.Queries[info.ID]]; r != nil && r.Plan.Query == info.Plan {
		return r.info(), nil
	}
	return info, nil
}

func explain(d *draft, s *Statement) (QueryInfo, error) {
	tree, ok := s.Tree.(*syntax.Explain)
	if !ok {
		return QueryInfo{}, syntax.Errorf(s.Tree, "this is not an EXPLAIN")
	}
	if tree.Statement == nil {
		q, err := findQuery(d.Catalog, tree.QueryID)
		if err != nil {
			return QueryInfo{}, err
		}
		return describeQuery(q), nil
	}
	inner := *s
	inner.Tree, inner.Text = tree.Statement, s.Text[tree.Statement.Range().Start-tree.Start:]
	if query, ok := inner.Tree.(*syntax.Select); ok {
		planned, err := plan.Explain(query, d.env(s))
		if err != nil {
			return QueryInfo{}, err
		}
		return QueryInfo{ID: transientID(query), SQL: inner.Text, Properties: s.Session.Properties, Plan: planned}, nil
	}
	return explainPersistent(d.scratch(), &inner)
}

func explainPersistent(d *draft, s *Statement) (QueryInfo, error) {
	if s.Tree.Kind() != syntax.Persistent {
		return QueryInfo{}, syntax.Errorf(s.Tree, "only a statement with a SELECT can be explained")
	}
	outcome, err := d.apply(s)
	if err != nil {
		return QueryInfo{}, err
	}
	if outcome.Skipped {
		return QueryInfo{}, syntax.Errorf(s.Tree, "this statement would do nothing").WithHint(outcome.Message)
	}
	return describeQuery(d.Queries[outcome.QueryID]), nil
}

// ConnectorInfo describes a connector. Its Config must not be changed.
type ConnectorInfo struct {
	Name   string
	Config map[string]string
	Topic  string
	// Tasks has the error that ended each task, or nil for one that runs.
	Tasks []error
}

// Connectors lists the connectors by name.
func (e *Engine) Connectors() []ConnectorInfo {
	var infos []ConnectorInfo
	now := e.now.Load()
	for _, name := range slices.Sorted(maps.Keys(now.Connectors)) {
		infos = append(infos, now.describeConnector(now.Connectors[name]))
	}
	return infos
}

// Connector describes the connector that a statement names.
func (e *Engine) Connector(s *Statement, name syntax.Name) (ConnectorInfo, error) {
	now := e.now.Load()
	if connector := now.Connectors[name.Text]; connector != nil {
		return now.describeConnector(connector), nil
	}
	return ConnectorInfo{}, noConnector(s, name)
}

func (w *world) describeConnector(connector *catalog.Connector) ConnectorInfo {
	info := ConnectorInfo{Name: connector.Name, Config: connector.Config, Topic: connector.Generates.Topic}
	for _, g := range w.generators[connector] {
		info.Tasks = append(info.Tasks, *cmp.Or(g.failure.Load(), new(error)))
	}
	return info
}

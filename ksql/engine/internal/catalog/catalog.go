// Package catalog holds what statements have defined, and keeps it in the store.
//
// Nothing that a published Catalog refers to ever changes: a statement clones
// the catalog and replaces entries. So readers take no lock, and two catalogs
// differ exactly where their pointers do.
//
// # Layout
//
// This is format version 1 of the store.Catalog space. Every value is JSON.
//
//	's' name → plan.Source
//	't' name → types.Type
//	'q' id   → Query
//	'c' name → Connector
//	'n'      → the number of the last command
package catalog

import (
	"cmp"
	"maps"
	"slices"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/types"
)

// Catalog is the engine's definitions at one moment.
type Catalog struct {
	Sources    map[string]*plan.Source
	Types      map[string]*types.Type
	Queries    map[string]*Query
	Connectors map[string]*Connector
	// Sequence is the number of the last command. It is 0 before the first.
	Sequence int64
	// Functions are not stored: they are read from their files.
	Functions *functions.Library
}

// Connector is a generator of sample data.
type Connector struct {
	Name   string
	Config map[string]string
	// Number is that of the command that created it. Its progress is stored under it.
	Number int64

	Generates *datagen.Config `json:"-"`
}

// New returns an empty catalog.
func New() *Catalog {
	return &Catalog{
		Sources: map[string]*plan.Source{}, Types: map[string]*types.Type{},
		Queries: map[string]*Query{}, Connectors: map[string]*Connector{},
	}
}

// Clone returns a catalog whose entries can be replaced.
func (c *Catalog) Clone() *Catalog {
	return &Catalog{maps.Clone(c.Sources), maps.Clone(c.Types), maps.Clone(c.Queries), maps.Clone(c.Connectors), c.Sequence, c.Functions}
}

// Env returns what a statement with some properties is planned against.
func (c *Catalog) Env(properties map[string]string) plan.Env {
	env := plan.Env{Sources: c.Sources, Types: map[string]types.Type{}, Properties: properties, Functions: c.Functions}
	for name, t := range c.Types {
		env.Types[name] = *t
	}
	return env
}

// Dependants names the sources that are derived from one, in order.
func (c *Catalog) Dependants(name string) []string {
	var names []string
	for _, source := range c.Sources {
		if slices.Contains(source.Reads, name) {
			names = append(names, source.Name)
		}
	}
	slices.Sort(names)
	return names
}

// QueriesWhere returns the queries that match, oldest first.
func (c *Catalog) QueriesWhere(match func(*Query) bool) []*Query {
	queries := slices.DeleteFunc(slices.Collect(maps.Values(c.Queries)), func(q *Query) bool { return !match(q) })
	slices.SortFunc(queries, func(a, b *Query) int { return cmp.Compare(a.Number, b.Number) })
	return queries
}

// AllQueries returns the queries, oldest first.
func (c *Catalog) AllQueries() []*Query { return c.QueriesWhere(func(*Query) bool { return true }) }

// Writers returns the queries that fill a stream or table, oldest first.
func (c *Catalog) Writers(name string) []*Query {
	return c.QueriesWhere(func(q *Query) bool { return q.Sink.Name == name })
}

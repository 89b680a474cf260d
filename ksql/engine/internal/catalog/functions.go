package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/functions"
)

// WithFunctions returns the catalog with other local functions. A query that calls one that has changed is replaced.
func (c *Catalog) WithFunctions(library *functions.Library) (*Catalog, error) {
	next := c.Clone()
	next.Functions = library
	for id, q := range c.Queries {
		changed := *q
		if changed.link(library); changed.Obstacle == q.Obstacle && slices.Equal(changed.Functions, q.Functions) {
			continue
		}
		if err := changed.replan(); err != nil {
			return nil, fmt.Errorf("plan the query %s: %w", id, err)
		}
		next.Queries[id] = &changed
	}
	return next, nil
}

// link finds the present code of the query's local functions. One that has none keeps its types, and is an obstacle.
func (q *Query) link(library *functions.Library) {
	q.Functions, q.Obstacle = slices.Clone(q.Functions), ""
	for i, planned := range q.Functions {
		if current, err := library.Current(planned); err != nil {
			q.Obstacle = cmp.Or(q.Obstacle, "The query is stopped until its function is back, because "+err.Error())
		} else {
			q.Functions[i] = current
		}
	}
}

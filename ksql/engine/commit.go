package engine

import (
	"context"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/store"
)

// world is a catalog together with what runs its queries and connectors. It is immutable.
type world struct {
	*catalog.Catalog
	runners    map[*catalog.Query]*runner
	generators map[*catalog.Connector][]*generator
}

// stopAllBut stops the queries and connectors that are not, unchanged, in another catalog.
func (w *world) stopAllBut(next *catalog.Catalog) {
	for connector, generators := range w.generators {
		if next.Connectors[connector.Name] != connector {
			for _, g := range generators {
				g.worker.stop()
			}
		}
	}
	for q, r := range w.runners {
		if next.Queries[q.ID] != q {
			r.stop()
		}
	}
}

// publish makes a catalog the current one, and starts what it adds or what was stopped.
func (e *Engine) publish(c *catalog.Catalog) {
	old := e.now.Load()
	next := &world{c, map[*catalog.Query]*runner{}, map[*catalog.Connector][]*generator{}}
	var fresh []*runner
	for _, q := range c.Queries {
		if next.runners[q] = old.runners[q]; next.runners[q] == nil || next.runners[q].stopped {
			next.runners[q] = e.newRunner(q, old.runners[old.Queries[q.ID]])
			fresh = append(fresh, next.runners[q])
		}
	}
	for _, connector := range c.Connectors {
		if next.generators[connector] = old.generators[connector]; next.generators[connector] == nil {
			next.generators[connector] = e.startGenerators(connector)
		}
	}
	e.now.Store(next)
	for _, r := range fresh {
		r.start() // Only now can it find the queries upstream of it.
	}
}

// commit makes a draft real.
func (e *Engine) commit(ctx context.Context, d *draft) error {
	if err := d.topics.commitNew(ctx); err != nil {
		return err
	}
	if err := d.schemas.commit(); err != nil {
		return err
	}
	old := e.now.Load()
	tx := e.store.Begin()
	if err := e.stageChanges(tx, old, d); err != nil {
		return err
	}
	old.stopAllBut(d.Catalog)
	if err := tx.Commit(); err != nil {
		e.publish(old.Catalog)
		return err
	}
	e.publish(d.Catalog)
	return d.topics.commitRemovals(ctx)
}

// stageChanges adds a catalog to tx, with the starting offsets of its new queries,
// and deletes what its lost queries and connectors had stored.
func (e *Engine) stageChanges(tx *store.Tx, old *world, next *draft) error {
	for id, q := range next.Queries {
		if old.Queries[id] != nil {
			continue
		}
		positions, err := e.startingPositions(next.cluster, q.Plan.Query, q.Properties[offsetReset])
		if err == nil {
			err = saveProgress(tx, q.Number, 0, positions)
		}
		if err != nil {
			return err
		}
	}
	for id, q := range old.Queries {
		if next.Queries[id] == nil {
			state.Drop(tx, uint64(q.Number))
			dropProgress(tx, q.Number)
		}
	}
	for name, connector := range old.Connectors {
		if next.Connectors[name] == nil {
			dropProgress(tx, connector.Number)
		}
	}
	return next.Save(tx, old.Catalog)
}

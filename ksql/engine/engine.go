// Package engine runs KSQL in process, over a log of its own and, if it is given
// one, the topics of a Kafka cluster.
//
// [Parse] reads a script. [Engine.Execute] runs its statements, except that a
// SELECT goes to [Engine.Query] and a PRINT to [Engine.Print], and that SHOW,
// DESCRIBE and EXPLAIN are answered from [Engine.Catalog] and its neighbours.
//
// Time comes from record timestamps, so the same input gives the same rows. One
// synced transaction commits a persistent query's output, state and offsets, so
// a crash neither loses nor repeats a row. An Engine is safe for concurrent use.
// Each query's operators belong to one goroutine and take no locks.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
	"ksqlworkbench/ksql/udf"
)

// Config says how to open an engine.
type Config struct {
	// Dir holds the data. If it is empty, the data is in memory.
	Dir string
	// Stepped is for tests of a pipeline. Persistent queries then run only
	// inside [Engine.Feed] and [Engine.Drain], all records are written to
	// partition 0, and a query takes any existing topic as its sink.
	Stepped bool
	// Cluster has topics that sources can read where they are, and ClusterRegistry
	// their schemas. Whatever the engine creates stays in its own data, and only an
	// insert goes to them. Both are optional, can be away, and are the caller's to close.
	Cluster         topic.Log
	ClusterRegistry registry.Registry
	// Functions is a folder of local functions, which need not exist. Changes to its files are followed.
	Functions string
}

// Engine is a catalog, the topics under it and the queries over them.
type Engine struct {
	stepped   bool
	batchSize int
	store     *store.Store
	log       *builtin.Log
	registry  *registry.Builtin
	cluster   *cluster.Cluster
	functions *udf.Folder
	caches    state.Budget
	readers   input.Crowd

	changing sync.Mutex // held while a statement changes the catalog, and never while it waits for the cluster
	closed   bool
	spilling sync.Mutex // held by the one push query whose state is on its way to the disk, in several copies
	now      atomic.Pointer[world]
	cursors  cursorSet
	prints   atomic.Int32 // how many PRINTs are open
	trails   trailSet
	lastPull atomic.Int64 // the number in the id of a pull query on a table
	cleaner  *worker
	follower *worker // of the local functions
}

// ErrClosed is returned by a closed engine, and ends the queries that were open.
var ErrClosed = errors.New("the engine has stopped")

// Open starts an engine, with the queries and connectors that its data defines.
func Open(config Config) (*Engine, error) {
	s, err := openStore(config.Dir)
	if err != nil {
		return nil, err
	}
	return start(s, config, defaultBatchSize)
}

func openStore(dir string) (*store.Store, error) {
	if dir == "" {
		return store.OpenMemory()
	}
	return store.Open(dir)
}

func start(s *store.Store, config Config, batchSize int) (*Engine, error) {
	e := &Engine{stepped: config.Stepped, batchSize: batchSize, store: s, registry: registry.NewBuiltin(s), functions: udf.Open(config.Functions)}
	if e.cluster = cluster.New(config.Cluster, config.ClusterRegistry); e.cluster.HasLog() || e.cluster.HasRegistry() {
		e.registry.StartIDsAt(firstLocalID)
	}
	e.now.Store(&world{Catalog: catalog.New()})
	if err := e.resume(); err != nil {
		e.cluster.Close()
		return nil, errors.Join(err, s.Close())
	}
	e.cleaner, e.follower = spawn(e.cleanRegularly), spawn(e.followFunctions)
	return e, nil
}

func (e *Engine) resume() (err error) {
	if e.log, err = builtin.Open(e.store); err != nil {
		return err
	}
	stored, err := catalog.Load(e.store, e.functions.Library())
	if err != nil {
		return err
	}
	if stored.Sequence == 0 {
		defer e.refreshFunctions()
		return e.createProcessingLog()
	}
	if err := e.dropTransientState(); err != nil {
		return err
	}
	e.logFaults(nil, stored.Functions)
	e.publish(stored)
	return nil
}

// dropTransientState deletes what push queries have left, if a crash cut them off.
func (e *Engine) dropTransientState() error {
	left := state.Range(firstTransientState, math.MaxUint64)
	if _, found, err := e.store.Last(store.State, left); !found {
		return err
	}
	tx := e.store.Begin()
	tx.DeleteRange(store.State, left)
	return tx.Commit()
}

// Close ends every query and releases the data.
func (e *Engine) Close() error {
	e.follower.stop() // It takes the lock.
	e.changing.Lock()
	defer e.changing.Unlock()
	if e.closed {
		return nil
	}
	e.closed = true
	e.cursors.endAll(ErrClosed)
	e.now.Load().stopAllBut(catalog.New())
	e.cleaner.stop()
	e.cluster.Close()
	return e.store.Close()
}

// Reset deletes every stream, table, query, connector, local topic and local schema.
func (e *Engine) Reset(ctx context.Context) error {
	e.changing.Lock()
	defer e.changing.Unlock()
	if e.closed {
		return ErrClosed
	}
	e.cursors.endAll(errors.New("the engine's data was reset"))
	e.trails.forget()
	e.now.Load().stopAllBut(catalog.New())
	e.publish(catalog.New())
	// Half a reset would leave the stored catalog and the published one apart.
	if err := e.log.Wipe(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	return e.createProcessingLog()
}

// Log returns the local topics.
func (e *Engine) Log() *builtin.Log { return e.log }

// Registry returns the local schemas.
func (e *Engine) Registry() *registry.Builtin { return e.registry }

// cleanRegularly applies retention and compaction.
func (e *Engine) cleanRegularly(ctx context.Context) {
	for sleep.For(ctx, time.Minute) {
		if err := e.log.Clean(ctx, time.Now()); err != nil && ctx.Err() == nil {
			slog.Warn("old records could not be removed", "error", err)
		}
	}
}

// partitionsOf returns over how many of a topic's partitions records are spread.
func (e *Engine) partitionsOf(count int) int {
	if e.stepped {
		return 1
	}
	return count
}

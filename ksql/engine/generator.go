package engine

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/engine/internal/catalog"
	"ksqlworkbench/ksql/sleep"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
)

// generatorTick is the least time between a generator's commits, and
// generatorBatch the most records in one.
const (
	generatorTick  = 5 * time.Millisecond
	generatorBatch = 500
)

// generator runs one task of a datagen connector.
type generator struct {
	engine    *Engine
	connector *catalog.Connector
	index     int
	worker    *worker
	failure   atomic.Pointer[error]

	task    *datagen.Task
	written int64
	next    datagen.Record
	due     time.Time
}

// startGenerators writes each task's first record before it returns, so that a
// query which follows CREATE CONNECTOR finds something.
func (e *Engine) startGenerators(connector *catalog.Connector) []*generator {
	generators := make([]*generator, connector.Generates.Tasks)
	for i := range generators {
		g := &generator{engine: e, connector: connector, index: i}
		if generators[i] = g; g.survives(g.resume()) && g.survives(g.write()) {
			g.worker = spawn(g.run)
		}
	}
	return generators
}

// survives keeps the error that ends the task, if there is one.
func (g *generator) survives(err error) bool {
	if err != nil {
		g.failure.Store(&err)
	}
	return err == nil
}

func (g *generator) resume() (err error) {
	if err := loadProgress(g.engine.store, g.connector.Number, g.index, &g.written); err != nil {
		return err
	}
	if g.task, err = g.connector.Generates.Task(g.engine.registry, g.index, g.written); err != nil {
		return err
	}
	g.due = time.Now()
	g.next, err = g.task.Next()
	return err
}

func (g *generator) run(ctx context.Context) {
	for sleep.For(ctx, max(generatorTick, time.Until(g.due))) {
		if !g.survives(g.write()) {
			return
		}
	}
}

// write commits the records that are due, together with their count.
func (g *generator) write() (err error) {
	defer contain(&err)
	now := time.Now()
	if now.Sub(g.due) > time.Second {
		g.due = now // After the machine has slept, there is nothing to make up for.
	}
	var records []topic.Record
	var finished error
	for finished == nil && !g.due.After(now) && len(records) < generatorBatch {
		records = append(records, topic.Record{Time: now.UnixMilli(), Key: g.next.Key, Value: g.next.Value})
		g.next, finished = g.task.Next()
		g.due = g.due.Add(g.next.Wait)
	}
	g.written += int64(len(records))
	for err = topic.ErrDeleted; errors.Is(err, topic.ErrDeleted); {
		err = g.commit(records)
	}
	return cmp.Or(err, finished)
}

func (g *generator) commit(records []topic.Record) error {
	destination, err := g.destination()
	if err != nil {
		return err
	}
	tx := g.engine.store.Begin()
	output := destination.Stage(tx)
	for _, r := range records {
		r.Partition = topic.PartitionOf(r.Key, g.engine.partitionsOf(destination.Partitions()))
		if err := output.Add(&r); err != nil {
			return err
		}
	}
	if err := saveProgress(tx, g.connector.Number, g.index, g.written); err != nil {
		return err
	}
	return tx.Commit()
}

// destination creates the topic again if it has been deleted, as Kafka would,
// and the subjects that went with it.
func (g *generator) destination() (*builtin.Topic, error) {
	log, config := g.engine.log, g.connector.Generates
	if existing, err := log.Find(config.Topic); err == nil {
		return existing, nil
	}
	if err := config.Register(g.engine.registry); err != nil {
		return nil, err
	}
	if _, err := log.Create(context.Background(), config.Topic, generatedConfig(config.Partitions)); err != nil && !errors.Is(err, topic.ErrExists) {
		return nil, err
	}
	return log.Find(config.Topic)
}

package engine

import (
	"context"
	"errors"
	"time"

	"ksqlworkbench/ksql/engine/internal/operator"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
	"ksqlworkbench/ksql/types"
)

// Inserter writes rows to a stream or table. It belongs to one goroutine, and needs no closing.
type Inserter struct {
	Target *plan.Source

	writer  *record.Writer
	keyless int // the partition for the rows that have no key
	output  insertOutput
}

// insertOutput holds records until they are committed.
type insertOutput interface {
	add(r *topic.Record) error
	commit() error
}

// Inserter prepares to write to a stream or table, by its exact name.
func (e *Engine) Inserter(name string) (*Inserter, error) {
	var none Statement
	target, err := e.Catalog().InsertTarget(syntax.Name{Text: name})
	if err != nil {
		return nil, none.Blame(err)
	}
	in, err := e.newInserter(context.Background(), target)
	if err != nil {
		return nil, &Error{Msg: err.Error()}
	}
	return in, nil
}

func (e *Engine) newInserter(ctx context.Context, target *plan.Source) (*Inserter, error) {
	if target.OnCluster {
		return e.newClusterInserter(ctx, target)
	}
	destination, err := e.log.Find(target.Topic)
	if err != nil {
		return nil, err
	}
	writer, err := record.NewInsertWriter(target, e.partitionsOf(destination.Partitions()), e.registry)
	return &Inserter{Target: target, writer: writer, output: &localOutput{store: e.store, topic: destination}}, err
}

// Add takes a value for each of the target's columns, and a time in milliseconds
// since 1970. If the row is refused, those before it can still be committed.
func (in *Inserter) Add(values []types.Value, time int64) error {
	row := operator.Row{Time: time}
	for i, column := range in.Target.Schema {
		switch column.Role {
		case types.KeyRole:
			row.Key = append(row.Key, values[i])
		case types.ValueRole:
			row.Values = append(row.Values, values[i])
		default:
		}
	}
	r, err := in.writer.Write(&row, in.keyless)
	if err != nil {
		return err
	}
	return in.output.add(r)
}

// Commit returns once the rows added so far are on disk, or the cluster has acknowledged them.
func (in *Inserter) Commit() error { return in.output.commit() }

type localOutput struct {
	store    *store.Store
	topic    *builtin.Topic
	tx       *store.Tx // nil if nothing has been added
	appender *builtin.Appender
}

func (o *localOutput) add(r *topic.Record) error {
	if o.tx == nil {
		o.tx = o.store.Begin()
		o.appender = o.topic.Stage(o.tx)
	}
	return o.appender.Add(r)
}

func (o *localOutput) commit() error {
	tx := o.tx
	if o.tx = nil; tx == nil {
		return nil
	}
	return tx.Commit()
}

func (e *Engine) insertValues(ctx context.Context, s *Statement, tree *syntax.InsertValues) error {
	insertion, err := plan.Insert(tree, e.now.Load().Env(s.Session.Properties))
	if err != nil {
		return err
	}
	rowTime := insertion.Time.Int()
	if insertion.Time.IsNull() {
		rowTime = time.Now().UnixMilli()
	}
	in, err := e.newInserter(ctx, insertion.Target)
	if err == nil {
		err = in.Add(insertion.Row, rowTime)
	}
	if err != nil {
		return syntax.Errorf(tree.Target, "%v", err)
	}
	err = in.Commit()
	if err != nil && insertion.Target.OnCluster && !errors.Is(err, topic.ErrUncertain) && !errors.Is(err, topic.ErrDenied) {
		return syntax.Errorf(tree.Target, "%v", err) // Nothing was written, which a fault of the server would leave open.
	}
	return err
}

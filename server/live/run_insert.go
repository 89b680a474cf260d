package live

import (
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/results"
)

// inserts is what one run knows of its INSERT … VALUES.
type inserts struct {
	// topics caches each target's topic, until a statement changes the catalog.
	topics map[string]rerun.Topic
	// ours are those that this run has sent, which it may send again unasked.
	ours map[insertedRow]bool
	// repeat is the answer to the run's one question, once it has been asked.
	repeat *bool
}

type insertedRow struct {
	topic rerun.Topic
	text  string
}

// insert runs an INSERT … VALUES, but asks first if it has been run before.
func (r *run) insert(ctx context.Context, st *statement) (results.Result, error) {
	row, err := await(r, st, func(func()) (insertedRow, error) { return r.rowOf(ctx, st) })
	if err != nil {
		return results.Result{}, err
	}
	if r.isRepeat(row) {
		if repeat, err := r.mayRepeat(ctx, st); !repeat {
			return results.Result{Message: "Not inserted again into " + targetOf(st).String(), Idle: true}, err
		}
	}
	if err := r.mayReachCluster(ctx, st); err != nil {
		return results.Result{}, err
	}
	result, err := r.sendAsWritten(ctx, st)
	refusal, refused := errors.AsType[*ksql.Error](err)
	_, faulty := errors.AsType[*syntax.Error](err)
	if refused && !refusal.InDoubt() || faulty || row.topic == (rerun.Topic{}) { // After any other failure it may have been written.
		return result, err
	}
	if r.inserts.ours[row] = true; r.connection.Inserts.Add(row.topic, row.text) {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"The workbench remembers %d inserts. It has forgotten the older half, which will not ask before they are repeated.", rerun.MaxInserts))
	}
	return result, err
}

func (r *run) mayReachCluster(ctx context.Context, st *statement) error {
	tree, parsed := st.tree.(*syntax.InsertValues)
	if !parsed || r.connection.Kafka == "" || r.socket.hasAgreed(r.connection) {
		return nil
	}
	question, err := rerun.ClusterQuestion(ctx, r.connection.Client, tree, r.connection.Kafka)
	if question == "" {
		return err
	}
	if yes, _ := r.ask(ctx, st, Message{Question: question}); !yes {
		return errDeclined
	}
	r.socket.agreeToWrite(r.connection)
	return nil
}

func targetOf(st *statement) syntax.Name {
	if tree, ok := st.tree.(*syntax.InsertValues); ok {
		return tree.Target
	}
	return syntax.Name{}
}

// rowOf spells an insert so that spacing, case and comments do not matter. It has no topic if the target is not known.
func (r *run) rowOf(ctx context.Context, st *statement) (insertedRow, error) {
	target := targetOf(st).Text
	if target == "" {
		return insertedRow{}, nil
	}
	topic, known := r.inserts.topics[target]
	if !known {
		var err error
		if topic, err = rerun.TopicOf(ctx, r.connection.Client, target); err != nil {
			return insertedRow{}, err
		}
		r.inserts.topics[target] = topic
	}
	return insertedRow{topic, syntax.Format(st.tree)}, nil
}

func (r *run) isRepeat(row insertedRow) bool {
	return !r.inserts.ours[row] && r.connection.Inserts.Has(row.topic, row.text)
}

func (r *run) mayRepeat(ctx context.Context, first *statement) (bool, error) {
	if r.inserts.repeat == nil {
		yes, err := r.ask(ctx, first, Message{Repeat: r.repeatsFrom(ctx, first)})
		if err != nil {
			return false, err
		}
		r.inserts.repeat = &yes
	}
	return *r.inserts.repeat, nil
}

// repeatsFrom counts the cell's inserts from one on.
func (r *run) repeatsFrom(ctx context.Context, first *statement) *Repeat {
	repeat, named := &Repeat{}, map[string]bool{}
	for _, st := range r.statements[first.index:] {
		if st.kind != syntax.Insert {
			continue
		}
		if row, err := r.rowOf(ctx, st); err != nil || !r.isRepeat(row) {
			repeat.New++
			continue
		}
		repeat.Repeated++
		if target := targetOf(st).String(); !named[target] {
			repeat.Targets, named[target] = append(repeat.Targets, target), true
		}
	}
	return repeat
}

// topicDeletedBy returns the topic that a statement is about to delete, if any.
func (r *run) topicDeletedBy(ctx context.Context, st *statement) (topic rerun.Topic) {
	if drop, ok := st.tree.(*syntax.DropSource); ok && drop.DeleteTopic {
		topic, _ = rerun.TopicOf(ctx, r.connection.Client, drop.Name.Text) // At worst, an insert will ask needlessly.
	}
	return topic
}

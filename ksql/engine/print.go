package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

// maxPrints bounds the PRINTs that are open. They are not queries, so they leave those their own room.
const maxPrints = 100

// Printer is a running PRINT. It belongs to one goroutine.
type Printer struct {
	engine    *Engine
	input     *input.Merger
	formats   *serde.Printer
	interval  int64
	seen      int64
	remaining int64 // until the LIMIT, and negative without one
}

// Printout is the next part of a PRINT. Its lines have no line ending.
type Printout struct {
	// Formats announces a new guess at the format of the keys or the values.
	Formats []string
	Records []string
	End     End
}

// Print starts a PRINT. Close the printer.
func (e *Engine) Print(ctx context.Context, s *Statement) (*Printer, error) {
	tree, ok := s.Tree.(*syntax.PrintTopic)
	if !ok {
		return nil, s.Blame(syntax.Errorf(s.Tree, "this is not a PRINT"))
	}
	find := func(ctx context.Context) (topic.Topic, error) { return e.Topics().Topic(ctx, tree.Topic.Text) }
	source, err := find(ctx)
	if errors.Is(err, topic.ErrNotFound) {
		return nil, s.Blame(e.noTopic(ctx, tree.Topic))
	} else if err != nil {
		return nil, err
	}
	var schemas registry.Registry = e.registry
	if _, onCluster := source.(clusterTopic); onCluster {
		schemas = e.cluster.Inquire(context.WithoutCancel(ctx)) // Each guess at a format asks for the same id.
	}
	p := &Printer{engine: e, formats: serde.NewPrinter(schemas), interval: 1, remaining: -1}
	if tree.Interval != nil {
		if p.interval = tree.Interval.Value.Int(); p.interval < 1 {
			return nil, s.Blame(syntax.Errorf(tree.Interval, "an INTERVAL is a whole number from 1 up"))
		}
	}
	if tree.Limit != nil {
		p.remaining = max(0, tree.Limit.Value.Int())
	}
	from, err := input.Start(ctx, source, !tree.FromBeginning && s.Session.Properties[offsetReset] != "earliest")
	if err != nil {
		return nil, err
	}
	if e.prints.Add(1) > maxPrints {
		e.prints.Add(-1)
		return nil, s.Blame(syntax.Errorf(tree, "the limit of %d PRINTs at a time is reached", maxPrints).WithHint("stop one"))
	}
	p.input = e.readers.New([]input.Input{{
		Topic: source, Reopen: find,
		Expired: func(int64) {}, Shrunk: func(int, int64, int64) {}, // PRINT has no way to say so.
		Time: func(r *topic.Record) (int64, error) { return r.Time, nil },
	}}, []input.Position{from})
	return p, nil
}

func (e *Engine) noTopic(ctx context.Context, name syntax.Name) error {
	topics, _ := e.Topics().List(ctx) // The hint can do without some.
	var names []string
	for _, t := range topics {
		names = append(names, t.Name())
	}
	hint := cmp.Or(syntax.DidYouMean(name.Text, names), "SHOW TOPICS lists them")
	if slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name.Text) }) {
		hint += " A topic's name keeps its case."
	}
	return syntax.Errorf(name, "there is no topic %.250q", name.Text).WithHint(hint)
}

// Next waits for records or the end.
func (p *Printer) Next(ctx context.Context) (out Printout, err error) {
	defer contain(&err)
	if p.remaining != 0 {
		records, err := p.read(ctx)
		if err != nil {
			return out, err
		}
		out.Formats = p.formats.Observe(records)
		for i := range records {
			out.Records = append(out.Records, p.formats.Line(&records[i]))
		}
	}
	if p.remaining == 0 {
		out.End = LimitReached
	}
	return out, nil
}

// read waits for records, also through an outage, and returns those of them that are to be shown.
func (p *Printer) read(ctx context.Context) ([]topic.Record, error) {
	for away := (outage{}); ; {
		records, err := p.readReady(ctx)
		switch {
		case len(records) > 0:
			return records, nil // An error that lasts comes again with the next poll.
		case isInterruption(interrupting(err)):
			err = away.wait(ctx)
		case err == nil:
			select {
			case <-p.input.Wake():
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// bytesPerPrint is where a batch of records ends.
const bytesPerPrint = 8 << 20

func (p *Printer) readReady(ctx context.Context) (records []topic.Record, err error) {
	err = p.input.Poll(ctx)
	for size := 0; err == nil && p.remaining != 0 && len(records) < rowsPerBatch && size < bytesPerPrint; p.seen++ {
		_, r, _ := p.input.Peek()
		if r == nil {
			break
		}
		if p.seen%p.interval == 0 {
			records, size = append(records, *r), size+r.Size()
			p.remaining--
		}
		err = p.input.Pop(ctx)
	}
	return records, err
}

// Close ends the PRINT. Call it once.
func (p *Printer) Close() {
	p.input.Close()
	p.engine.prints.Add(-1)
}

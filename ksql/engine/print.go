package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine/internal/input"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

// Printer is a running PRINT. It belongs to one goroutine.
type Printer struct {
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
	source, err := e.log.Find(tree.Topic.Text)
	if errors.Is(err, topic.ErrNotFound) {
		return nil, s.Blame(e.noTopic(ctx, tree.Topic))
	}
	p := &Printer{formats: serde.NewPrinter(e.registry), interval: 1, remaining: -1}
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
	p.input = input.New([]input.Input{{Topic: source, Time: func(r *topic.Record) int64 { return r.Time }}}, []input.Position{from})
	return p, nil
}

func (e *Engine) noTopic(ctx context.Context, name syntax.Name) error {
	topics, err := e.log.List(ctx)
	if err != nil {
		return err
	}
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

// read waits for records, and returns those of them that are to be shown.
func (p *Printer) read(ctx context.Context) (records []topic.Record, err error) {
	for {
		if _, err := p.input.Poll(ctx); err != nil {
			return nil, err
		}
		for size := 0; p.remaining != 0 && len(records) < rowsPerBatch && size < batchBytes; p.seen++ {
			_, r, err := p.input.Next(ctx)
			if err != nil {
				return nil, err
			}
			if r == nil {
				break
			}
			if p.seen%p.interval == 0 {
				records, size = append(records, *r), size+r.Size()
				p.remaining--
			}
		}
		if len(records) > 0 {
			return records, nil
		}
		select {
		case <-p.input.Wake():
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Close ends the PRINT.
func (p *Printer) Close() { p.input.Close() }

package importer

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/types"
)

// A sink takes rows in order.
type sink interface {
	write(row []types.Value, rowTime types.Value) error
	// flush waits until the rows so far are confirmed.
	flush() error
	close() (written, unsure int, err error)
}

// needsRecords reports whether some row has what ksqlDB's /inserts-stream does not take.
func (p *Plan) needsRecords() bool { return p.rowTime != nil || p.nullKeys }

// connect opens the quickest way in that the server has for these rows.
func (p *Plan) connect(ctx context.Context) (sink, error) {
	open := p.Client.Insert
	if p.needsRecords() {
		open = p.Client.InsertRecords
	}
	switch inserter, err := open(ctx, p.Target.Name, p.Target.Columns); {
	case errors.Is(err, ksql.ErrNoInsertStream):
		return p.statements(ctx, noStream), nil
	case errors.Is(err, errors.ErrUnsupported):
		return p.statements(ctx, oneByOne), nil
	default:
		return &streamSink{inserter: inserter, timed: p.needsRecords()}, err
	}
}

func (p *Plan) statements(ctx context.Context, note string) sink {
	return &statementSink{note: note, insert: func(row []types.Value, rowTime types.Value) error {
		return p.Target.Insert(ctx, p.Client, row, rowTime)
	}}
}

// A streamSink writes through /inserts-stream.
type streamSink struct {
	inserter *ksql.Inserter
	timed    bool
	sent     int
	record   []types.Value
}

func (s *streamSink) write(row []types.Value, rowTime types.Value) error {
	if s.timed {
		s.record = append(append(s.record[:0], row...), rowTime)
		row = s.record
	}
	s.sent++
	return s.inserter.Write(row)
}

func (s *streamSink) flush() error { return s.inserter.Flush() }

func (s *streamSink) close() (written, unsure int, err error) {
	err = s.inserter.Close()
	written = s.inserter.Acknowledged()
	// The rows before one that is refused are in, though their answers may never come.
	stopped, atRow := errors.AsType[*ksql.RowError](err)
	if !atRow {
		return written, s.sent - written, err
	}
	if cause, ok := errors.AsType[*ksql.Error](err); ok && cause.InDoubt() {
		return stopped.Row, s.sent - stopped.Row, cause
	}
	return stopped.Row, s.sent - stopped.Row - 1, fmt.Errorf("the server refused %w", err)
}

// A statementSink sends an INSERT for each row. Several in one request would be
// no faster, and the reply to a failure does not say which of them ran.
type statementSink struct {
	insert          func(row []types.Value, rowTime types.Value) error
	written, unsure int
	// note tells the user why the import is slow.
	note string
}

func (s *statementSink) write(row []types.Value, rowTime types.Value) error {
	err := s.insert(row, rowTime)
	switch refusal, answered := errors.AsType[*ksql.Error](err); {
	case err == nil:
		s.written++
	case answered && refusal.Status < http.StatusInternalServerError:
		return fmt.Errorf("the server refused row %d: %w", s.written+1, err)
	default:
		s.unsure++
	}
	return err
}

func (*statementSink) flush() error { return nil }

func (s *statementSink) close() (written, unsure int, err error) { return s.written, s.unsure, nil }

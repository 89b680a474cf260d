// Package importer writes rows to a stream or table, on any server that a
// ksql.Client reaches. An Import takes a file of CSV, TSV, JSON or JSON Lines,
// and a Target takes one row or deletes one key.
//
// A file is read three times, a row at a time: to learn its columns and how it
// spells numbers and dates, to check every row, and to write them. So nothing
// is written unless all of it can be, and memory does not grow with the file.
// No write is ever sent twice.
//
// An Import and its Plan belong to one goroutine.
package importer

import (
	"context"
	"errors"
	"io"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/records"
)

// progressEvery is the least time between two reports of one phase.
const progressEvery = 200 * time.Millisecond

type (
	// A File is what is imported. It is read more than once.
	File = records.File
	// A Fault is something in a file, or in the options given for it, that keeps it from being imported.
	Fault = fault.Fault
	// A Fix is a value for an option that would settle a Fault.
	Fix = fault.Fix
)

// An Import is a file and where it goes.
type Import struct {
	Client *ksql.Client
	// Source names the stream or table, in any case or else in backticks.
	Source  string
	File    File
	Options Options
	// OnProgress, if it is not nil, is called as each phase begins and a few times a second.
	OnProgress func(Progress)
}

// A Phase is one reading of the file.
type Phase string

// The phases, in order.
const (
	Reading  Phase = "reading"
	Checking Phase = "checking"
	Writing  Phase = "writing"
)

// Progress is how far a phase has come.
type Progress struct {
	Phase Phase `json:"phase"`
	Rows  int   `json:"rows"`
	// Share is from 0 to 1.
	Share float64 `json:"share"`
	// Note is a reason for the phase to be slow.
	Note string `json:"note,omitempty"`
}

// A pass is one reading of the file.
type pass struct {
	*records.Reader
	of       *Import
	progress Progress
	// total is the number of rows, if that is known, and limit the most to read, if there is a most.
	total, limit int
}

func (p *Plan) open(phase Phase) (*pass, error) {
	reader, err := records.Open(p.File, p.reading)
	return &pass{Reader: reader, of: &p.Import, progress: Progress{Phase: phase}, total: p.Rows, limit: p.limit}, err
}

// each visits the records until the end, an error, or the end of ctx.
func (p *pass) each(ctx context.Context, visit func(*records.Record) error) error {
	ticker := time.NewTicker(progressEvery)
	defer ticker.Stop()
	for p.report(); p.limit == 0 || p.progress.Rows < p.limit; p.progress.Rows++ {
		record, err := p.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ErrStopped
		}
		if err := visit(record); err != nil {
			return err
		}
		select {
		case <-ticker.C:
			p.report()
		default:
		}
	}
	return nil
}

func (p *pass) report() {
	if p.of.OnProgress == nil {
		return
	}
	if p.total > 0 {
		p.progress.Share = float64(p.progress.Rows) / float64(p.total)
	} else if p.progress.Rows > 0 {
		p.progress.Share = float64(p.Offset()) / float64(p.of.File.Size)
	}
	p.of.OnProgress(p.progress)
}

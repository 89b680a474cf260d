package script

import (
	"context"
	"errors"
	"time"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// showQuery streams the rows of a SELECT, or the lines of a PRINT.
func (e *execution) showQuery(ctx context.Context, result *ksql.Result) error {
	endless := e.isEndless()
	limit := e.Timeout
	switch {
	case !endless || limit != 0:
	case e.mayFollow:
		e.note("this query has no LIMIT, so it runs until you press Ctrl-C")
	default:
		limit = e.Sample
		defer time.AfterFunc(limit, result.Close).Stop()
	}

	var err error
	if result.Rows != nil {
		err = e.showRows(ctx, result.Rows)
	} else {
		err = e.showLines(result.Lines)
	}
	if err := e.Results.Flush(); err != nil {
		return err
	}

	switch interrupted := errors.Is(ctx.Err(), context.Canceled); {
	case endless && interrupted && e.mayFollow:
		return nil
	case endless && (err == nil || errors.Is(ctx.Err(), context.DeadlineExceeded)):
		e.note("this query has no LIMIT, so it was stopped after %s", limit)
		return nil
	case err != nil:
		return e.explain(ctx, err)
	default:
		return nil
	}
}

// isEndless goes by the words, since a newer server may take what does not parse here.
func (e *execution) isEndless() bool {
	for token := range syntax.Scan(e.sql) {
		if token.Is("LIMIT") {
			return false
		}
	}
	return e.kind == syntax.Push || e.kind == syntax.Print
}

func (e *execution) showRows(ctx context.Context, rows *ksql.Rows) error {
	header := output.Header{Columns: rows.Schema(), Deletes: e.Results.NeedsDeletes() && e.mayDelete(ctx)}
	e.Results.Begin(header)
	rows.OnNotice(func(notice ksql.Notice) {
		if notice.Count > 0 {
			e.note("warning: %s (%d %s so far)", notice.Message, notice.Count, notice.Kind)
		} else {
			e.note("warning: %s", notice.Message)
		}
	})
	for rows.Next() {
		row := rows.Row()
		e.Results.Row(row.Columns, row.Tombstone)
		// A pull query's rows are all on their way, and line up better together.
		if e.kind != syntax.Pull && !rows.Buffered() {
			if err := e.Results.Flush(); err != nil {
				return err
			}
		}
	}
	return rows.Err()
}

func (e *execution) showLines(lines *ksql.Lines) error {
	e.Results.BeginText("Line")
	for lines.Next() {
		e.Results.Text(lines.Line())
		if !lines.Buffered() {
			if err := e.Results.Flush(); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

// mayDelete reports whether the query's result can take a row back. A header
// does not say, so it is true unless the query and its source rule it out.
func (e *execution) mayDelete(ctx context.Context) bool {
	if e.kind == syntax.Pull {
		return false
	}
	query, ok := e.tree.(*syntax.Select)
	if !ok || query.Having != nil || query.Window != nil && query.Window.Type == syntax.Session {
		return true
	}
	entities, err := e.Client.Execute(ctx, "DESCRIBE "+syntax.Backquote(query.From.Source.Text)+";")
	if err != nil || len(entities) != 1 {
		return true
	}
	described, ok := entities[0].(*ksql.DescribedSource)
	return !ok || described.Source.Type != "STREAM"
}

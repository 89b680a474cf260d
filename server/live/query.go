package live

import (
	"context"
	"fmt"
	"log/slog"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// maxListRows is the most rows of a pull query that a cell shows.
const maxListRows, maxListBytes = 10_000, 64 << 20

// query is a SELECT or PRINT that is open on the server. It knows nothing of
// sockets: read puts what it gets in a sink.
type query struct {
	header  Header
	limited bool
	result  *ksql.Result
	encoder encoder
	// windows is set for a windowed table.
	windows *windows
}

// Sink takes a query's output. Calls may come from several goroutines.
type Sink interface {
	// Put adds a row, after which the windows before expireBefore are gone.
	Put(row Row, expireBefore int64)
	Notify(Notice)
}

// openQuery starts a statement and waits for its header. It stays open until
// ctx ends or read returns.
func openQuery(ctx context.Context, st *statement, from string) (q *query, err error) {
	switch st.kind {
	case syntax.Push:
		q, err = openPush(ctx, st, from)
	case syntax.Print:
		q, err = openPrint(ctx, st, from)
	default:
		q, err = openPull(ctx, st)
	}
	if err != nil {
		return nil, err
	}
	selection, _ := st.tree.(*syntax.Select)
	markTimes(q.header.Columns, selection)
	q.header.Sources = sourcesOf(st.tree)
	return q, nil
}

func sourcesOf(tree syntax.Statement) (names []string) {
	if query, ok := tree.(*syntax.Select); ok {
		for _, relation := range query.Relations() {
			names = append(names, relation.Source.Text)
		}
	}
	return names
}

func openPull(ctx context.Context, st *statement) (*query, error) {
	result, err := st.runAsWritten(ctx, st.ownSession())
	if err != nil {
		return nil, err
	}
	return newQuery(result, ViewList), nil
}

func newQuery(result *ksql.Result, view View) *query {
	q := &query{result: result, header: Header{View: view}}
	if result.Rows == nil {
		q.header.Columns = printColumns()
		return q
	}
	q.header.QueryID = result.Rows.QueryID()
	for _, c := range result.Rows.Schema() {
		q.header.Columns = append(q.header.Columns, Column{Name: c.Name, Type: c.Type.String(), Key: c.Role == types.KeyRole})
	}
	return q
}

func (q *query) overflow() overflow {
	switch {
	case q.header.View == ViewKeyed:
		return mergeByKey
	case q.header.View == ViewList, q.limited:
		return wait
	default:
		return skipOldest
	}
}

// read puts the query's rows in out until it ends, and closes it.
func (q *query) read(ctx context.Context, out Sink, log *slog.Logger) (Ending, error) {
	defer q.result.Close()
	if lines := q.result.Lines; lines != nil {
		readLines(lines, out)
		return endingOf(lines.End()), lines.Err()
	}
	if q.windows != nil {
		out = q.windows.around(out)
		defer q.windows.startPull(ctx, q.encoder, log)()
	}
	rows := q.result.Rows
	rows.OnNotice(func(notice ksql.Notice) { out.Notify(Notice(notice)) })
	for n, size := 0, 0; rows.Next(); n++ {
		if (n == maxListRows || size >= maxListBytes) && q.header.View == ViewList {
			return Ending{Reason: ReasonCut, Message: fmt.Sprintf("Only the first %d rows are shown. "+
				"Narrow the query, or get them all with workbench run.", n)}, nil
		}
		row := q.encoder.encode(rows.Row())
		size += row.Size()
		out.Put(row, 0)
	}
	return endingOf(rows.End()), rows.Err()
}

func endingOf(end ksql.End) Ending {
	if end == ksql.EndLimit {
		return Ending{Reason: ReasonLimit}
	}
	return Ending{Reason: ReasonComplete}
}

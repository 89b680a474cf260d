package restapi

import (
	"cmp"
	"net/http"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
)

var queryMedia = []string{wire.MediaDelimited, wire.MediaJSON, wire.MediaV1, wire.MediaProtobuf}

// query serves /query, the older of the two endpoints. To it, plain JSON means the envelope.
func (a *api) query(w http.ResponseWriter, r *http.Request) error {
	media := negotiate(r, wire.MediaV1, queryMedia...)
	if media == "" {
		return errNoRoute
	}
	s, err := onlyQuery(readStatements(r))
	switch {
	case err != nil:
		return err
	case s.Tree.Kind() == syntax.Print:
		return a.printForQuery(w, r, s)
	case media == wire.MediaJSON:
		media = wire.MediaV1
	}
	return a.streamRows(w, r, s, media)
}

func (a *api) queryStream(w http.ResponseWriter, r *http.Request) error {
	media := negotiate(r, wire.MediaDelimited, queryMedia...)
	if media == "" {
		return errNoRoute
	}
	var request wire.QueryRequest
	if err := readJSON(r, &request); err != nil {
		return err
	}
	if request.SQL == "" {
		return badStatement("", `the request has no statement: put one in "sql"`)
	}
	statements, err := parse(request.SQL, engine.Session{Properties: request.Properties, Variables: request.Variables})
	s, err := onlyQuery(request.SQL, statements, err)
	switch {
	case err != nil:
		return err
	case s.Tree.Kind() != syntax.Print:
		return a.streamRows(w, r, s, media)
	case cmp.Or(r.Header.Get("Accept"), wire.MediaDelimited) != wire.MediaDelimited:
		w.WriteHeader(http.StatusNotAcceptable)
		return nil
	}
	return a.streamRecords(w, r, s, recordsOnly)
}

func onlyQuery(script string, statements []*engine.Statement, err error) (*engine.Statement, error) {
	switch {
	case err != nil:
		return nil, err
	case len(statements) != 1:
		return nil, badStatement(script, "this endpoint takes one SELECT or PRINT, and the request has %d statements", len(statements))
	case !givesRows(statements[0]):
		return nil, badStatement(statements[0].Text, "this is neither a SELECT nor a PRINT: send it to /ksql")
	}
	return statements[0], nil
}

var finalMessages = map[engine.End]string{engine.Completed: wire.QueryCompleted, engine.LimitReached: wire.LimitReached}

func (a *api) streamRows(w http.ResponseWriter, r *http.Request, s *engine.Statement, media string) error {
	cursor, err := a.engine.Query(r.Context(), s)
	if err != nil {
		return err
	}
	defer cursor.Close()
	frame, err := newFraming(media, cursor)
	if err != nil {
		return err
	}
	_, enveloped := frame.(*envelope)
	out, wantsNotices := openOutbox(w, media, enveloped), wantsAdditions(r)
	defer out.close()
	out.put(frame.header(nil, cursor.ID))
	// The header of a look-up waits for its rows, since one packet costs a third of what three do.
	for waiting := cursor.Brief; waiting || out.flush(); waiting = false {
		batch, err := cursor.Next(r.Context())
		if !wantsNotices {
			batch.Notices = nil
		}
		switch err := cmp.Or(putBatch(out, frame, batch), err); {
		case err != nil:
			out.put(frame.fail(out.pending, describeError(err)))
			return nil
		case batch.End != engine.NotEnded:
			out.put(frame.end(out.pending, finalMessages[batch.End]))
			return nil
		}
	}
	return nil
}

func putBatch(out *outbox, frame framing, batch engine.Batch) error {
	for _, notice := range batch.Notices {
		out.put(frame.notice(out.pending, ksql.Notice(notice)))
	}
	for _, row := range batch.Rows {
		longer, err := frame.row(out.pending, row)
		if err != nil {
			return err
		}
		out.put(longer)
	}
	return nil
}

func (a *api) closeQuery(_ http.ResponseWriter, r *http.Request) error {
	var request wire.CloseRequest
	if err := readJSON(r, &request); err != nil {
		return err
	}
	if !a.engine.CloseQuery(request.QueryID) {
		return badRequest("no push query has the queryId %.100q; SHOW QUERIES lists them, and TERMINATE ends a persistent one", request.QueryID)
	}
	return nil
}

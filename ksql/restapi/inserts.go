package restapi

import (
	"bufio"
	"bytes"
	"errors"
	"net/http"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

// insertsBuffer is how much of a request is read at a time, and so the usual size of a commit.
const insertsBuffer = 512 << 10

// insertsStream commits the rows that have arrived, acknowledges them, and only then waits for more.
func (a *api) insertsStream(w http.ResponseWriter, r *http.Request) error {
	media := negotiate(r, wire.MediaDelimited, wire.MediaDelimited, wire.MediaJSON)
	if media == "" {
		return errNoRoute
	}
	if !speaksHTTP2(w, r) {
		return &refusal{code: ksql.CodeHTTP2Only, message: "/inserts-stream needs HTTP/2"}
	}
	body := bufio.NewScanner(r.Body)
	body.Buffer(make([]byte, insertsBuffer), maxRequestBytes)
	body.Split(scanWholeLines)
	if !body.Scan() && body.Err() != nil {
		return brokenLine(body.Err())
	}
	first, lines, _ := bytes.Cut(body.Bytes(), []byte("\n"))
	in, err := a.startInsert(first, bareFraming(media))
	if err != nil {
		return err
	}
	if in.records = r.Header.Get(wire.RecordsHeader) != ""; in.records {
		in.rowType = wire.RowType(wire.WithRowTime(in.Target.Schema))
		w.Header().Set(wire.RecordsHeader, "true")
	}
	in.out = openOutbox(w, "", wantsAdditions(r))
	for err = in.write(lines); err == nil && in.out.flush() && body.Scan(); {
		err = in.write(body.Bytes())
	}
	if err == nil && body.Err() != nil {
		err = brokenLine(body.Err())
	}
	in.finish(err)
	return nil
}

// speaksHTTP2 also passes a client that offers to upgrade, as curl --http2 does. ksqlDB takes
// that offer. net/http cannot, but gives the same exchange over HTTP/1.1, which the offer allows.
func speaksHTTP2(w http.ResponseWriter, r *http.Request) bool {
	return r.ProtoMajor >= 2 || r.Header.Get("Upgrade") == "h2c" && http.NewResponseController(w).EnableFullDuplex() == nil
}

// scanWholeLines takes all the complete lines that have arrived as one token.
func scanWholeLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if advance = bytes.LastIndexByte(data, '\n') + 1; advance == 0 && atEOF {
		advance = len(data)
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

func brokenLine(err error) error {
	if errors.Is(err, bufio.ErrTooLong) {
		return badRequest("a line is over the limit of %d MiB", maxRequestBytes>>20)
	}
	return badRequest("the request broke off: %v", err)
}

// An insert is one request to /inserts-stream.
type insert struct {
	*engine.Inserter
	rowType types.Type
	records bool // the request has wire.RecordsHeader
	frame   bare
	acked   int // how many rows have their answer
	out     *outbox
}

func (a *api) startInsert(firstLine []byte, frame bare) (*insert, error) {
	var request wire.InsertsRequest
	if err := decodeRequest(firstLine, &request); err != nil {
		return nil, err
	}
	if request.Target == "" {
		return nil, badRequest(`the first line must name a stream or table in "target"`)
	}
	inserter, err := a.engine.Inserter(wire.UnquoteName(request.Target))
	if err != nil {
		return nil, err
	}
	return &insert{Inserter: inserter, rowType: wire.RowType(inserter.Target.Schema), frame: frame}, nil
}

// write commits the rows in lines, up to the first that is refused.
func (in *insert) write(lines []byte) (refused error) {
	added, now := 0, time.Now().UnixMilli()
	for line := range bytes.Lines(lines) {
		if err := in.add(line, now); err != nil {
			refused = badRequest("%v", err)
			break
		}
		added++
	}
	if err := in.Commit(); err != nil {
		return err
	}
	for range added {
		in.ack(wire.Ack{Status: "ok"})
	}
	return refused
}

func (in *insert) add(line []byte, rowTime int64) error {
	values, err := wire.DecodeInsert(line, in.rowType)
	if err != nil {
		return err
	}
	for i, column := range in.Target.Schema {
		switch {
		case column.Role == types.KeyRole && values[i].IsNull() && (!in.records || in.Target.IsTable()):
			return errors.New("the key column " + column.Name + " needs a value")
		case column.Role == types.HeaderRole && !values[i].IsNull():
			return errors.New("the header column " + column.Name + " cannot be written")
		}
	}
	if given := values[len(values)-1]; in.records && !given.IsNull() {
		if rowTime = given.Int(); rowTime < 0 {
			return errors.New("ROWTIME cannot be negative")
		}
	}
	return in.Add(values, rowTime)
}

func (in *insert) ack(ack wire.Ack) {
	before := in.frame.before
	if ack.Seq = in.acked; ack.Seq == 0 {
		before = in.frame.open
	}
	in.out.put(append(appendJSON(append(in.out.pending, before...), ack), in.frame.after...))
	in.acked++
}

// finish closes the reply. An error is the answer to the first row that has none.
func (in *insert) finish(err error) {
	if err != nil {
		failure := describeError(err)
		in.ack(wire.Ack{Type: "InsertError", Status: "error", Code: failure.Code, Message: failure.Message})
	}
	closing := in.frame.close
	if in.acked == 0 {
		closing = in.frame.open + closing
	}
	in.out.put(append(in.out.pending, closing...))
	in.out.flush()
}

package ksql

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
)

// Lines is the output of PRINT, read as [Rows] are. A line is a record, or names the formats of the records after it.
//
// One goroutine reads it. Any goroutine may call Close.
type Lines struct {
	ending
	line string
	// toLimit counts down the records to the statement's LIMIT. It is negative if there is none.
	toLimit int64
	// scanned bytes of what is unread are known not to hold the end of a line.
	scanned int
}

var (
	recordStart = []byte("rowtime: ")
	recordEnd   = regexp.MustCompile(`, partition: \d+$`)
)

// openLines sends text to /query, since /query-stream drops records and can create the topic.
func (c *Client) openLines(ctx context.Context, text string, properties map[string]string, limit int64) (*Lines, error) {
	l := &Lines{ending: ending{stream: &stream{client: c, kind: syntax.Print, text: text}}, toLimit: limit}
	request := wire.StatementRequest{SQL: text, Properties: properties, SequenceNumber: c.lastCommand.get()}
	if err := l.stream.open(ctx, "/query", request, func() error { return nil }); err != nil {
		c.lastCommand.forgetIfUnreached(err)
		return nil, err
	}
	return l, nil
}

// Next waits for the next line, and returns false when there will be no more.
func (l *Lines) Next() bool {
	for l.reading() {
		if l.Buffered() {
			l.take()
			return true
		}
		switch err := l.stream.fill(); {
		case errors.Is(err, io.EOF):
			l.serverEnded()
		case err != nil:
			l.fail(l.stream.lost(err))
		}
	}
	return false
}

// Line returns the line that Next found, with no newline at its end. A record's value can hold newlines.
func (l *Lines) Line() string { return l.line }

// Buffered reports whether another line has already arrived, so that Next will not wait.
func (l *Lines) Buffered() bool {
	if l.scanned == 0 {
		l.stream.unread = bytes.TrimLeft(l.stream.unread, "\n") // Blank lines only keep the connection alive.
	}
	for data := l.stream.unread; l.end == NotEnded; l.scanned++ {
		length := bytes.IndexByte(data[l.scanned:], '\n')
		if length < 0 {
			l.scanned = len(data)
			return false
		}
		l.scanned += length
		if !bytes.HasPrefix(data, recordStart) || recordEnd.Match(data[max(0, l.scanned-32):l.scanned]) {
			return true
		}
	}
	return false
}

// Err returns the error that ended the lines, as [Rows.Err] does.
func (l *Lines) Err() error { return l.err }

// End says why there are no more lines.
func (l *Lines) End() End { return l.reason() }

// Close ends the PRINT on the server, if it still runs.
func (l *Lines) Close() { l.stream.close() }

func (l *Lines) take() {
	if l.toLimit > 0 && bytes.HasPrefix(l.stream.unread, recordStart) {
		l.toLimit--
	}
	l.line = string(l.stream.unread[:l.scanned])
	l.stream.unread, l.scanned = l.stream.unread[l.scanned+1:], 0
}

func (l *Lines) serverEnded() {
	switch rest := l.stream.unread; {
	case len(rest) > 0:
		// An error comes as bare text.
		l.finish(EndFailed, fmt.Errorf("%w: the result is incomplete, and ends with %.200q", ErrQueryLost, rest))
	case l.toLimit == 0:
		l.finish(EndLimit, nil)
	default:
		l.finish(EndFailed, errEndedByServer)
	}
}

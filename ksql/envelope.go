package ksql

import (
	"bytes"
	"fmt"
	"io"
)

// An envelope cuts a query's reply, which is one JSON array, into its messages.
//
// It goes by brackets and not by lines, because a message can arrive long before
// the newline after it. It lets pass the stray comma that follows an error.
type envelope struct {
	stream
	// opened and closed say which of the array's own brackets have been read.
	opened, closed bool

	// The first scanned bytes of unread belong to the next message, and leave the scan in this state.
	scanned  int
	depth    int
	inString bool
}

// next waits for a message, which is valid until the next call. After the array's end it returns io.EOF.
func (e *envelope) next() ([]byte, error) {
	for !e.ready() {
		switch {
		case e.closed:
			return nil, io.EOF
		case e.depth == 0 && len(e.unread) > 0:
			return nil, e.client.notKSQL(fmt.Errorf("unexpected %.40q", e.unread))
		}
		if err := e.fill(); err != nil {
			return nil, e.lost(err)
		}
	}
	message := e.unread[:e.scanned]
	e.unread, e.scanned = e.unread[e.scanned:], 0
	return message, nil
}

// rowReady reports whether the next message has arrived and is a row.
func (e *envelope) rowReady() bool {
	return e.ready() && bytes.HasPrefix(e.unread, []byte(`{"row"`))
}

// ready scans what has arrived, and reports whether unread begins with a whole message.
func (e *envelope) ready() bool {
	if e.scanned == 0 && !e.skipToMessage() {
		return false
	}
	data, i, depth, inString := e.unread, e.scanned, e.depth, e.inString
	for ; i < len(data) && (depth > 0 || i == 0); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++ // The escaped byte may be one that has not arrived yet.
		case inString:
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
	}
	e.scanned, e.depth, e.inString = i, depth, inString
	return depth == 0
}

func (e *envelope) skipToMessage() bool {
	for ; len(e.unread) > 0 && !e.closed; e.unread = e.unread[1:] {
		switch c := e.unread[0]; {
		case c == ',', c == '\n', c == '\r', c == ' ', c == '\t':
		case c == '[' && !e.opened:
			e.opened = true
		case c == ']' && e.opened:
			e.closed = true
		default:
			return c == '{' && e.opened
		}
	}
	return false
}

package ksql

import (
	"errors"
	"fmt"
)

// End is the reason why a query or a PRINT has nothing more to give.
type End string

// The reasons.
const (
	NotEnded     End = ""
	EndCompleted End = "completed" // A pull query gave all its rows.
	EndLimit     End = "limit"     // The LIMIT was reached. A pull query on a table ends as completed instead.
	EndCancelled End = "cancelled" // It was closed, or its context ended.
	EndFailed    End = "failed"    // Err says why.
)

// A server that shuts down ends its push queries just as if they had succeeded.
var errEndedByServer = fmt.Errorf("%w: the server ended it, so it was terminated or the server is shutting down", ErrQueryLost)

// An ending records how a stream came to its end. It belongs to the stream's reader.
type ending struct {
	stream *stream
	end    End
	err    error
}

// reading reports whether the stream is still to be read.
func (e *ending) reading() bool {
	if e.end == NotEnded {
		if cause := e.stream.interrupted(); cause != nil {
			e.fail(cause)
		}
	}
	return e.end == NotEnded
}

func (e *ending) reason() End {
	e.reading()
	return e.end
}

// finish records an ending that the server sent.
func (e *ending) finish(end End, err error) {
	e.end, e.err = end, err
	e.stream.closeFinished()
	e.stream.close()
}

// fail records an ending that leaves the query running on the server, and hangs up.
func (e *ending) fail(err error) {
	switch {
	case errors.Is(err, errStopped):
		e.end = EndCancelled
	case e.stream.caller.Err() != nil:
		e.end, e.err = EndCancelled, err
	default:
		e.end, e.err = EndFailed, err
	}
	e.stream.close()
}

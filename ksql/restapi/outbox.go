package restapi

import "net/http"

// An outbox sends a reply that is a series of messages.
//
// Unless it is batched, each goes out by itself, as from ksqlDB: some clients
// take every HTTP/2 data frame for one message.
type outbox struct {
	w       http.ResponseWriter
	batched bool
	// pending is for the next message to be appended to.
	pending []byte
	gone    bool
}

// mostPending is the bytes at which even a batch goes out, since one record can give a million rows.
const mostPending = 1 << 20

// openOutbox labels a 200 with a media type or, as ksqlDB does for some replies, with none.
func openOutbox(w http.ResponseWriter, media string, batched bool) *outbox {
	if w.Header()["Content-Type"] = nil; media != "" {
		w.Header().Set("Content-Type", media)
	}
	w.Header().Set("X-Accel-Buffering", "no") // For nginx, which by default holds a reply back.
	return &outbox{w: w, batched: batched}
}

// put takes pending with one more message at its end.
func (o *outbox) put(longer []byte) {
	if o.pending = longer; !o.batched && len(longer) > 0 || len(longer) >= mostPending {
		o.flush()
	}
}

// close leaves what is pending to go with the end of the reply.
func (o *outbox) close() {
	if !o.gone {
		_, _ = o.w.Write(o.pending) // A client that has left cannot be told.
	}
}

// flush sends what is pending, if only the headers, and reports whether the client is still there.
func (o *outbox) flush() bool {
	if !o.gone {
		_, err := o.w.Write(o.pending)
		o.gone = err != nil || http.NewResponseController(o.w).Flush() != nil
	}
	o.pending = o.pending[:0]
	return !o.gone
}

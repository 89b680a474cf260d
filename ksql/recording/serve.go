package recording

import (
	"io"
	"net/http"
)

// ServeHTTP answers any request as the real server did: chunk by chunk, and with the same ending.
func (r Reply) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if r.Status != 0 {
		r.write(w)
	}
	switch r.End {
	case Cut:
		// A server notices a hang-up only once it has read the request.
		_, _ = io.Copy(io.Discard, request.Body)
		<-request.Context().Done()
	case Reset:
		panic(http.ErrAbortHandler)
	case Clean:
	}
}

func (r Reply) write(w http.ResponseWriter) {
	w.Header()["Content-Type"] = nil
	for _, name := range []string{"content-type", "location", "www-authenticate"} {
		if value, sent := r.Headers[name]; sent {
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(r.Status)
	controller := http.NewResponseController(w)
	for _, chunk := range append([]string{""}, r.Chunks...) {
		if _, err := io.WriteString(w, chunk); err != nil || controller.Flush() != nil {
			return
		}
	}
}

// ByteByByte returns the reply with each byte in a chunk of its own.
func (r Reply) ByteByByte() Reply {
	body := r.Body()
	r.Chunks = make([]string, len(body))
	for i := range len(body) {
		r.Chunks[i] = body[i : i+1]
	}
	return r
}

// CutOff returns the reply as it would be if it ended, in the given way, after n bytes of its body.
func (r Reply) CutOff(n int, end End) Reply {
	r.Chunks, r.End = []string{r.Body()[:n]}, end
	return r
}

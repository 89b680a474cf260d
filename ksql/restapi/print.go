package restapi

import (
	"net/http"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
)

// A printStyle is one of the two ways in which ksqlDB answers PRINT. Both are plain text.
type printStyle struct {
	media       string
	withFormats bool
}

var (
	recordsOnly = printStyle{}
	withFormats = printStyle{media: wire.MediaJSON, withFormats: true}
)

func (a *api) printForQuery(w http.ResponseWriter, r *http.Request, s *engine.Statement) error {
	switch {
	case r.Header.Get("Accept") == wire.MediaDelimited:
		return a.streamRecords(w, r, s, recordsOnly)
	case r.ProtoMajor > 1:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return nil
	default:
		return a.streamRecords(w, r, s, withFormats)
	}
}

func (a *api) streamRecords(w http.ResponseWriter, r *http.Request, s *engine.Statement, style printStyle) error {
	printer, err := a.engine.Print(r.Context(), s)
	if err != nil {
		return err
	}
	defer printer.Close()
	beginStream(w, style.media)
	var out []byte
	for end := engine.NotEnded; send(w, out) && end == engine.NotEnded; {
		printout, err := printer.Next(r.Context())
		if err != nil {
			send(w, []byte(describeError(err).Message)) // With no line ending, it cannot pass for a record.
			return nil
		}
		if out = out[:0]; style.withFormats {
			out = appendLines(out, printout.Formats)
		}
		out, end = appendLines(out, printout.Records), printout.End
	}
	return nil
}

func appendLines(dst []byte, lines []string) []byte {
	for _, line := range lines {
		dst = append(append(dst, line...), '\n')
	}
	return dst
}

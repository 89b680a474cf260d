package restapi

import (
	"context"
	"net/http"
	"time"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
)

// A printStyle is one of the two ways in which ksqlDB answers PRINT. Both are plain text.
type printStyle struct {
	media string
	// forConsole adds the guessed formats, and a blank line for each idle second.
	forConsole bool
}

var (
	recordsOnly = printStyle{}
	console     = printStyle{media: wire.MediaJSON, forConsole: true}
)

func (a *api) printForQuery(w http.ResponseWriter, r *http.Request, s *engine.Statement) error {
	switch {
	case r.Header.Get("Accept") == wire.MediaDelimited:
		return a.streamRecords(w, r, s, recordsOnly)
	case r.ProtoMajor > 1:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return nil
	default:
		return a.streamRecords(w, r, s, console)
	}
}

func (a *api) streamRecords(w http.ResponseWriter, r *http.Request, s *engine.Statement, style printStyle) error {
	printer, err := a.engine.Print(r.Context(), s)
	if err != nil {
		return err
	}
	defer printer.Close()
	out := openOutbox(w, style.media, style.forConsole)
	for end := engine.NotEnded; out.flush() && end == engine.NotEnded; {
		printout, err := style.next(r.Context(), printer, out)
		if err != nil {
			out.put(append(out.pending, describeError(err).Message...)) // With no line ending, it cannot pass for a record.
			out.flush()
			return nil
		}
		for _, line := range printout.Records {
			out.put(append(append(out.pending, line...), '\n'))
		}
		end = printout.End
	}
	return nil
}

// next waits for records, and sends what the style has besides them.
func (style printStyle) next(ctx context.Context, printer *engine.Printer, out *outbox) (engine.Printout, error) {
	if !style.forConsole {
		return printer.Next(ctx)
	}
	stop := keepAlive(out)
	printout, err := printer.Next(ctx)
	stop()
	for _, line := range printout.Formats {
		out.put(append(append(out.pending, line...), '\n'))
	}
	return printout, err
}

// keepAlive has the outbox until stop returns.
func keepAlive(out *outbox) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case stopped <- struct{}{}:
				return
			case <-time.After(time.Second):
				out.put(append(out.pending, '\n'))
				out.flush()
			}
		}
	}()
	return func() { <-stopped }
}

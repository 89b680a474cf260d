package testrunner

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
)

// A record is an input or an expected output.
type record struct {
	Topic      string
	Key, Value json.RawMessage
	Timestamp  *int64
	Headers    []topic.Header
	Window     *window
}

// showHeaders is the same for two lists only if they are equal.
func showHeaders(headers []topic.Header) string {
	shown := make([]string, len(headers))
	for i, h := range headers {
		shown[i] = fmt.Sprintf("%q: null", h.Key)
		if h.Value != nil {
			shown[i] = fmt.Sprintf("%q: %q", h.Key, base64.StdEncoding.EncodeToString(h.Value))
		}
	}
	return "[" + strings.Join(shown, ", ") + "]"
}

type window struct {
	Start, End int64
	Type       string
}

const (
	timeWindow    = "time"
	sessionWindow = "session"
)

// String is the same for two windows only if they are equal.
func (w *window) String() string {
	if w == nil {
		return "none"
	}
	return fmt.Sprintf("%s %d to %d", strings.ToLower(w.Type), w.Start, w.End)
}

func (w *window) appendTo(key []byte) []byte {
	switch {
	case w == nil || key == nil:
		return key
	case strings.EqualFold(w.Type, sessionWindow):
		return serde.AppendSessionWindow(key, w.Start, w.End)
	default:
		return serde.AppendTimeWindow(key, w.Start)
	}
}

func checkRecords(list string, records []record) error {
	for i, r := range records {
		switch {
		case r.Topic == "" || r.Value == nil:
			return fmt.Errorf(`%s[%d] needs a "topic" and a "value", which may be null`, list, i)
		case r.Window != nil && !slices.Contains([]string{timeWindow, sessionWindow}, strings.ToLower(r.Window.Type)):
			return fmt.Errorf(`the window of %s[%d] needs the "type" time or session`, list, i)
		}
	}
	return nil
}

// cutWindow takes the window off a key of a source.
func cutWindow(windowing plan.Windowing, data []byte) (key []byte, w *window, err error) {
	switch {
	case !windowing.Present() || data == nil:
		return data, nil, nil
	case windowing.Type == syntax.Session:
		w = &window{Type: sessionWindow}
		key, w.Start, w.End, err = serde.CutSessionWindow(data)
	default:
		w = &window{Type: timeWindow}
		key, w.Start, err = serde.CutTimeWindow(data)
		w.End = w.Start + windowing.Size
	}
	return key, w, err
}

package browse

import (
	"context"
	"fmt"
	"math"
	"unicode/utf8"

	"ksqlworkbench/ksql/topic"
)

// How many bytes of text are shown of a key, of a value, and of all headers together.
const (
	previewLength = 256
	DetailLength  = 64 << 10
	WholeLength   = math.MaxInt32
)

// A Record is one as it is shown. A key or a value that is null is nil.
type Record struct {
	Place
	Time    int64    `json:"time,string"`
	Key     *Datum   `json:"key,omitempty"`
	Value   *Datum   `json:"value,omitempty"`
	Headers []Header `json:"headers,omitempty"`
	// MoreHeaders counts those that there was no room for.
	MoreHeaders int `json:"moreHeaders,omitempty"`
}

// A Header is shown as text if it is printable, and otherwise in hex.
type Header struct {
	Name  string `json:"name"`
	Value *Datum `json:"value,omitempty"`
}

// A Datum is a key or a value as text. No byte is ever replaced: what is not text is in hex.
type Datum struct {
	// Format is the one that Text is in.
	Format Format `json:"format"`
	Text   string `json:"text"`
	// Partial says that Text is only the start.
	Partial bool    `json:"partial,omitempty"`
	Size    int     `json:"size"`
	Window  *Window `json:"window,omitempty"`
	// Problem says why it is not in the format that was asked for.
	Problem string `json:"problem,omitempty"`
}

// Show returns one record, with texts of up to a length.
func (t *Topic) Show(ctx context.Context, at Place, formats Formats, length int) (Record, error) {
	v, err := t.view(formats)
	if err != nil {
		return Record{}, err
	}
	r, err := t.Record(ctx, at)
	if err != nil {
		return Record{}, err
	}
	return v.record(r, length), nil
}

func (v *view) record(r *topic.Record, length int) Record {
	shown := Record{Place: Place{r.Partition, r.Offset}, Time: r.Time, Key: v.key.show(r.Key, length), Value: v.value.show(r.Value, length)}
	const leastRoom = 32 // so that there is an end even to empty headers
	for i, h := range r.Headers {
		if length <= 0 {
			shown.MoreHeaders = len(r.Headers) - i
			break
		}
		name := plain([]byte(h.Key), length)
		shown.Headers = append(shown.Headers, Header{name.Text, plain(h.Value, length)})
		length -= max(leastRoom, len(h.Key)+len(h.Value))
	}
	return shown
}

func (s *side) show(data []byte, length int) *Datum {
	if len(data) == 0 {
		return plain(data, length)
	}
	format, windowing := s.format, s.window
	if format == Mixed {
		format, windowing = s.fitting([][]byte{data}, 0)
	}
	body, window, err := s.cutWindow(data, windowing)
	var d *Datum
	if err == nil {
		d, err = s.spell(format, body, length)
	}
	if err != nil {
		d = plain(body, length)
		d.Problem = fmt.Sprintf("%.300v", err)
	}
	d.Size, d.Window = len(data), window
	return d
}

func (s *side) spell(format Format, data []byte, length int) (*Datum, error) {
	if format == Hex {
		return inHex(data, length), nil
	}
	text, err := s.reader(format)(data)
	return inText(format, text, length), err
}

// plain shows bytes that have no format.
func plain(data []byte, length int) *Datum {
	switch {
	case data == nil:
		return nil
	case printable(data):
		return inText(String, data, length)
	default:
		return inHex(data, length)
	}
}

func inText(format Format, text []byte, length int) *Datum {
	end := min(len(text), length)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return &Datum{Format: format, Text: string(text[:end]), Partial: end < len(text), Size: len(text)}
}

func inHex(data []byte, length int) *Datum {
	end := min(len(data), length/len("ff "))
	return &Datum{Format: Hex, Text: fmt.Sprintf("% x", data[:end]), Partial: end < len(data), Size: len(data)}
}

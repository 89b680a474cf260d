package browse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// A side reads and writes the keys of a topic, or its values. It belongs to one goroutine.
type side struct {
	place  serde.Place
	role   types.Role
	format Format
	window Windowing

	// These are a source's, and set only if it has this format.
	declared serde.Format
	columns  types.Schema
	// windowSize is 0 if it is not known.
	windowSize int64

	readers map[Format]reader
	// outage is set once the registry could not be asked. What is then shown as hex may be a sound record.
	outage error
}

// A reader returns the text of some bytes, which may be the bytes themselves.
type reader func(data []byte) (text []byte, err error)

// A view is both sides.
type view struct {
	key, value *side
	// source and headers are the name and the header columns of a source, if there is one.
	source  string
	headers types.Schema
}

func (t *Topic) side(role types.Role) *side {
	return &side{place: t.place(), role: role, readers: map[Format]reader{}}
}

func (t *Topic) view(formats Formats) (*view, error) {
	v := &view{key: t.side(types.KeyRole), value: t.side(types.ValueRole)}
	v.key.format, v.key.window, v.value.format = formats.Key, formats.Window, formats.Value
	if source := t.Sources[formats.Source]; source != nil && source.Topic == t.Name() {
		declared := declaredBy(source)
		if formats.Key == declared.Key {
			v.key.declared, v.key.columns = serde.Format(t.written(source, types.KeyRole, 0)), source.Schema.Keys()
		}
		if formats.Value == declared.Value {
			v.value.declared, v.value.columns = serde.Format(t.written(source, types.ValueRole, 0)), source.Schema.Values()
		}
		v.source, v.key.windowSize = source.Name, source.Window.Size
		v.headers = slices.DeleteFunc(slices.Clone(source.Schema), func(c types.Column) bool { return c.Role != types.HeaderRole })
	}
	if !slices.Contains([]Windowing{NoWindow, TimeWindow, SessionWindow}, formats.Window) {
		return nil, mistake("There is no window %.50q.", formats.Window)
	}
	for _, s := range []*side{v.key, v.value} {
		if s.format != Mixed && s.reader(s.format) == nil {
			return nil, mistake("There is no format %.50q.", s.format)
		}
	}
	return v, nil
}

// reader returns nil if there is no such format.
func (s *side) reader(format Format) reader {
	if s.readers[format] == nil {
		s.readers[format] = s.newReader(format)
	}
	return s.readers[format]
}

func (s *side) newReader(format Format) reader {
	switch format {
	case String, Delimited:
		return readText
	case JSON:
		return readJSON
	case Hex:
		return func(data []byte) ([]byte, error) { return fmt.Appendf(nil, "% x", data), nil }
	case Int, Bigint, Double:
		return numberReader(format)
	case Avro, Protobuf, JSONSR, ProtobufNoSR:
		if err := s.checkSchemas(format); err != nil {
			return func([]byte) ([]byte, error) { return nil, err }
		}
		return s.watchRegistry(s.place.ToJSON(s.serdeFormat(format), s.columns))
	default:
		return nil
	}
}

func (s *side) watchRegistry(read reader) reader {
	return func(data []byte) ([]byte, error) {
		text, err := read(data)
		if errors.Is(err, registry.ErrUnavailable) {
			s.outage = err
		}
		return text, err
	}
}

func (v *view) outage() error { return cmp.Or(v.key.outage, v.value.outage) }

func (s *side) checkSchemas(format Format) error {
	switch {
	case format == ProtobufNoSR && (s.format != format || s.columns == nil):
		return errors.New("PROTOBUF_NOSR needs the columns of a stream or table")
	case format != ProtobufNoSR && s.place.Registry == nil:
		return errors.New("the connection has no schema registry")
	default:
		return nil
	}
}

func (s *side) serdeFormat(format Format) serde.Format {
	if format == s.format && s.columns != nil {
		return s.declared
	}
	return serde.Format{Name: string(format)}
}

var (
	errNotText = errors.New("the bytes are not UTF-8")
	errNotJSON = errors.New("the text is not well-formed JSON")
)

func readText(data []byte) ([]byte, error) {
	if !utf8.Valid(data) {
		return nil, errNotText
	}
	return data, nil
}

func readJSON(data []byte) ([]byte, error) {
	if _, err := readText(data); err != nil {
		return nil, err
	}
	if !jx.Valid(data) {
		return nil, errNotJSON
	}
	return data, nil
}

func numberCodec(format Format) *serde.Codec {
	codec, _ := serde.New(serde.Format{Name: serde.Kafka}, types.Schema{{Type: types.Of(numberKinds[format])}}) // It takes every number.
	return codec
}

func numberReader(format Format) reader {
	decoder, row := numberCodec(format).Decoder(nil), make([]types.Value, 1)
	return func(data []byte) ([]byte, error) {
		if _, err := decoder.Decode(data, row); err != nil {
			return nil, fmt.Errorf("%d bytes cannot be a %s", len(data), format)
		}
		return []byte(row[0].String()), nil
	}
}

// A Window is the one in a key, in milliseconds since 1970. End is nil if the size is not known.
type Window struct {
	Start int64  `json:"start,string"`
	End   *int64 `json:"end,string,omitempty"`
}

// cutWindow returns the bytes before the window. With no windowing it returns them all.
func (s *side) cutWindow(data []byte, windowing Windowing) (key []byte, window *Window, err error) {
	switch windowing {
	case SessionWindow:
		window = &Window{End: new(int64)}
		key, window.Start, *window.End, err = serde.CutSessionWindow(data)
	case TimeWindow:
		window = new(Window)
		if key, window.Start, err = serde.CutTimeWindow(data); s.windowSize > 0 {
			window.End = new(window.Start + s.windowSize)
		}
	default:
		key = data
	}
	if err != nil {
		return data, nil, err
	}
	return key, window, nil
}

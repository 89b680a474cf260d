package browse

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

const (
	guessSample = 200
	sampleBytes = 8 << 20
	// lastWindow is in the year 2286. Eight bytes of text make a far later time.
	lastWindow = 1e13
)

// guessable are in order of preference. Text comes before numbers, whose bytes are seldom all printable.
var guessable = []Format{Avro, Protobuf, JSONSR, JSON, String, Int, Double, Bigint}

// newest returns up to a number of records, the newest first.
func (t *Topic) newest(ctx context.Context, count int) (records []topic.Record, err error) {
	w, err := t.walk(ctx, Range{})
	if err != nil {
		return nil, err
	}
	for size := 0; w.more() && len(records) < count && size < sampleBytes; {
		r, err := w.next(ctx)
		if err != nil {
			return nil, err
		}
		records, size = append(records, *r), size+r.Size()
	}
	return records, nil
}

// sample returns the keys and the values of the newest records.
func (t *Topic) sample(ctx context.Context, count int) (keys, values [][]byte, err error) {
	records, err := t.newest(ctx, count)
	keys, values = bytesIn(records)
	return keys, values, err
}

// bytesIn leaves out the keys and the values that have no bytes.
func bytesIn(records []topic.Record) (keys, values [][]byte) {
	for _, r := range records {
		if len(r.Key) > 0 {
			keys = append(keys, r.Key)
		}
		if len(r.Value) > 0 {
			values = append(values, r.Value)
		}
	}
	return keys, values
}

// guess returns the format of nine keys in ten, or of most values: among values,
// the few that do not fit are what a user looks for.
func (s *side) guess(sample [][]byte) (Format, Windowing) {
	allowed := (len(sample) - 1) / 2
	if s.role == types.KeyRole {
		allowed = len(sample) / 10
	}
	if len(sample) == 0 {
		return Mixed, NoWindow
	}
	if format, windowing := s.fitting(sample, allowed); format != Hex {
		return format, windowing
	}
	for i := range sample {
		if format, _ := s.fitting(sample[i:i+1], 0); format != Hex {
			return Mixed, NoWindow
		}
	}
	return Hex, NoWindow
}

// doubt explains a guess that has no schema, though most of its sample seems to name one.
func (s *side) doubt(sample [][]byte, guessed Format) string {
	framed := slices.DeleteFunc(slices.Clone(sample), func(data []byte) bool { return !looksFramed(data) })
	if guessed != Hex && guessed != Mixed || 2*len(framed) <= len(sample) {
		return ""
	}
	id := int(binary.BigEndian.Uint32(framed[0][1:]))
	err := s.checkSchemas(Avro)
	if err == nil {
		_, err = s.place.Registry.Schema(id)
	}
	if err == nil {
		return ""
	}
	return fmt.Sprintf("They begin as a registry's records do, but %.300v.", err)
}

// looksFramed reports whether bytes begin as a registry's serializers begin them, with a likely id.
func looksFramed(data []byte) bool {
	return len(data) > 5 && data[0] == 0 && data[1] == 0 && binary.BigEndian.Uint32(data[1:]) > 0
}

// fitting returns the first format that all of a sample looks like, but for some misfits.
func (s *side) fitting(sample [][]byte, allowed int) (Format, Windowing) {
	windowings := []Windowing{NoWindow}
	if s.role == types.KeyRole {
		windowings = []Windowing{SessionWindow, TimeWindow, NoWindow}
	}
	for _, windowing := range windowings {
		for _, format := range guessable {
			misfits := 0
			for i := 0; i < len(sample) && misfits <= allowed; i++ {
				if !s.looksLike(sample[i], format, windowing) {
					misfits++
				}
			}
			if misfits <= allowed {
				return format, windowing
			}
		}
	}
	return Hex, NoWindow
}

func (s *side) looksLike(data []byte, format Format, windowing Windowing) bool {
	data, window, err := s.cutWindow(data, windowing)
	switch {
	case err != nil || len(data) == 0:
		return false
	case window != nil && (window.Start > lastWindow || window.End != nil && *window.End > lastWindow):
		return false
	case format == String:
		return printable(data)
	case format == Double:
		return len(data) == 8 && everyday(math.Float64frombits(binary.BigEndian.Uint64(data)))
	case format == JSON && s.role == types.KeyRole && !bytes.ContainsAny(data[:1], `{["`):
		return false // The key 42 is more often text.
	}
	_, err = s.reader(format)(data)
	return err == nil
}

func printable(data []byte) bool {
	return utf8.Valid(data) && !bytes.ContainsFunc(data, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

// everyday is false for nearly every BIGINT whose bytes are taken for a DOUBLE.
func everyday(f float64) bool { return 1e-9 <= math.Abs(f) && math.Abs(f) <= 1e15 }

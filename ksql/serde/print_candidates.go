package serde

import (
	"fmt"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// A candidate is a format that PRINT may guess.
type candidate struct {
	name string
	show func(data []byte) (text string, fits bool)
}

// plainCandidates returns them in order of preference.
func plainCandidates(schemas registry.Registry) []candidate {
	return []candidate{
		framedCandidate(Avro, schemas),
		framedCandidate(Protobuf, schemas),
		{JSON, func(data []byte) (string, bool) { return string(data), jx.Valid(data) && utf8.Valid(data) }},
		framedCandidate(JSONSR, schemas),
		numberCandidate("KAFKA_INT", types.Integer),
		numberCandidate("KAFKA_BIGINT", types.Bigint),
		numberCandidate("KAFKA_DOUBLE", types.Double),
		{"KAFKA_STRING", func(data []byte) (string, bool) { return string(data), len(data) > 0 && utf8.Valid(data) }},
	}
}

func framedCandidate(format string, schemas registry.Registry) candidate {
	frames := newFrameReader(schemas, format)
	return candidate{format, func(data []byte) (string, bool) {
		message, body, err := frames.open(data)
		if err != nil {
			return "", false
		}
		text, err := message.Text(body)
		return text, err == nil
	}}
}

func numberCandidate(name string, kind types.Kind) candidate {
	return candidate{name, func(data []byte) (string, bool) {
		if len(data) != kafkaWidths[kind] {
			return "", false
		}
		return kafkaValue(kind, data).String(), true
	}}
}

// withWindows puts each candidate's windowed forms before it.
func withWindows(plain []candidate) []candidate {
	var all []candidate
	for _, c := range plain {
		all = append(all, c.inSession(), c.inTimeWindow("HOPPING"), c.inTimeWindow("TUMBLING"), c)
	}
	return all
}

func (c candidate) inSession() candidate {
	return candidate{"SESSION(" + c.name + ")", func(data []byte) (string, bool) {
		key, start, end, err := CutSessionWindow(data)
		text, fits := c.show(key)
		return fmt.Sprintf("[%s@%d/%d]", text, start, end), fits && err == nil
	}}
}

func (c candidate) inTimeWindow(kind string) candidate {
	return candidate{kind + "(" + c.name + ")", func(data []byte) (string, bool) {
		key, start, err := CutTimeWindow(data)
		text, fits := c.show(key)
		return fmt.Sprintf("[%s@%d/-]", text, start), fits && err == nil
	}}
}

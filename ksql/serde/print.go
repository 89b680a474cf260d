package serde

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
)

// A Printer writes records as PRINT shows them. Nothing tells it their format,
// so it guesses by elimination: a format that once fails is out for good.
type Printer struct {
	key, value guess
}

// NewPrinter returns a printer to which every format is still possible.
func NewPrinter(schemas registry.Registry) *Printer {
	plain := plainCandidates(schemas)
	return &Printer{
		key:   guess{label: "Key format: ", candidates: withWindows(plain)},
		value: guess{label: "Value format: ", candidates: plain},
	}
}

// Observe narrows the guesses by a batch of records, before any of them is
// shown. It returns the lines that announce a guess which is new.
func (p *Printer) Observe(batch []topic.Record) (formatLines []string) {
	for i := range batch {
		p.key.narrow(batch[i].Key)
		p.value.narrow(batch[i].Value)
	}
	for _, g := range []*guess{&p.key, &p.value} {
		if line := g.String(); line != g.announced && len(batch) > 0 {
			g.announced = line
			formatLines = append(formatLines, line)
		}
	}
	return formatLines
}

// Line returns the text for a record that has been observed, without a line ending.
func (p *Printer) Line(r *topic.Record) string {
	rowtime := "N/A"
	if r.Time >= 0 {
		rowtime = time.UnixMilli(r.Time).UTC().Format("2006/01/02 15:04:05.000 Z07")
	}
	return fmt.Sprintf("rowtime: %s, key: %s, value: %s, partition: %d", rowtime, p.key.show(r.Key), p.value.show(r.Value), r.Partition)
}

// A guess is the formats that all keys, or all values, have fitted so far.
type guess struct {
	label      string
	candidates []candidate
	sawData    bool
	announced  string
}

func (g *guess) narrow(data []byte) {
	if data == nil {
		return
	}
	g.sawData = true
	g.candidates = slices.DeleteFunc(g.candidates, func(c candidate) bool {
		_, fits := c.show(data)
		return !fits
	})
}

func (g *guess) show(data []byte) string {
	if data == nil {
		return "<null>"
	}
	for _, c := range g.candidates {
		if text, fits := c.show(data); fits {
			return text
		}
	}
	return escapeBytes(data)
}

// String has ksqlDB's exact words, odd spacing included.
func (g *guess) String() string {
	switch {
	case !g.sawData:
		return g.label + `¯\_(ツ)_/¯ - no data processed`
	case len(g.candidates) == 0:
		return g.label + " does not match any supported format. It may be a STRING with encoding other than UTF8, or some other format."
	}
	names := make([]string, len(g.candidates))
	for i, c := range g.candidates {
		names[i] = c.name
	}
	return g.label + strings.Join(names, " or ")
}

func escapeBytes(data []byte) string {
	var text []byte
	for _, b := range data {
		if ' ' <= b && b <= '~' && b != '\\' {
			text = append(text, b)
		} else {
			text = fmt.Appendf(text, `\x%02X`, b)
		}
	}
	return string(text)
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/words"
)

// logEvery is how often progress gets a line of its own, where it cannot be redrawn.
const logEvery = 10 * time.Second

// A meter shows progress: in place on a terminal, and elsewhere in a line now and then.
type meter struct {
	out             io.Writer
	terminal, drawn bool
	logged          time.Time
	note            string
}

func newMeter(out io.Writer) *meter {
	m := &meter{out: out, logged: time.Now()}
	if file, ok := out.(*os.File); ok {
		info, err := file.Stat()
		m.terminal = err == nil && info.Mode()&fs.ModeCharDevice != 0
	}
	return m
}

func (m *meter) show(p importer.Progress) {
	if note := cmp.Or(p.Note, m.note); note != m.note {
		m.clear()
		m.note = note
		fmt.Fprintln(m.out, note)
	}
	line := fmt.Sprintf("%s: %s, %.0f%%", p.Phase, words.Counted(p.Rows, "row"), 100*p.Share)
	switch {
	case m.terminal && p.Rows > 0:
		m.drawn = true
		fmt.Fprintf(m.out, "\r%-*s", meterWidth, line)
	case !m.terminal && time.Since(m.logged) >= logEvery:
		m.logged = time.Now()
		fmt.Fprintln(m.out, line)
	}
}

const meterWidth = 40

func (m *meter) clear() {
	if m.drawn {
		fmt.Fprintf(m.out, "\r%*s\r", meterWidth, "")
	}
	m.drawn = false
}

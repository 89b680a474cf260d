package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"time"

	"ksqlworkbench/ksql/importer"
)

// describeRefusal gives a line for each fault, and under it the flags that would settle it.
func describeRefusal(file string, refusal *importer.Refusal) string {
	var text strings.Builder
	for _, f := range refusal.Faults {
		fmt.Fprintf(&text, "%s: %v\n", file, f)
		for _, fix := range f.Fixes {
			fmt.Fprintf(&text, "  %s: %s\n", fix.Means, flagFor(fix))
		}
	}
	return text.String() + refusal.Summary() + "\n"
}

var safeInShell = regexp.MustCompile(`^[\w.,=-]+$`)

func flagFor(fix importer.Fix) string {
	flag := "--" + fix.Option
	for _, setting := range importer.Settings {
		switch {
		case setting.Name != fix.Option:
		case setting.Switch:
			return flag
		case fix.Value == "":
			return flag + " " + strings.Split(setting.Usage, "`")[1]
		}
	}
	if safeInShell.MatchString(fix.Value) {
		return flag + " " + fix.Value
	}
	return flag + " '" + strings.ReplaceAll(fix.Value, "'", `'\''`) + "'"
}

// wayOn says how to take up an import that broke off, without writing its first rows again.
func wayOn(outcome importer.Outcome) string {
	var flags []string
	if outcome.Written > 0 && outcome.NextLine > 0 {
		flags = append(flags, fmt.Sprintf("with --skip 1-%d", outcome.NextLine-1))
	}
	if outcome.Created && (outcome.Written == 0 || len(flags) > 0) {
		flags = append(flags, "without the flags that create it")
	}
	if len(flags) == 0 {
		return ""
	}
	return "\nTo go on from there, import the file again " + strings.Join(flags, " and ") + "."
}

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
	line := fmt.Sprintf("%s: %s, %.0f%%", p.Phase, importer.Counted(p.Rows, "row"), 100*p.Share)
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

// Package fault describes what is wrong with a file, and which option would settle it.
package fault

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Fault is something in a file, or in the options given for it, that keeps it from being imported.
type Fault struct {
	// Line counts from 1, and is 0 for a fault of the whole file.
	Line int `json:"line,omitempty"`
	// Row counts from 1. It is set only where several rows share the line, as in compact JSON.
	Row int `json:"row,omitempty"`
	// Column is named as in the file.
	Column string `json:"column,omitempty"`
	Cause  string `json:"cause"`
	// Fixes are the options that would each settle it.
	Fixes []Fix `json:"fixes,omitempty"`
}

// A Fix is a value for one of an import's options.
type Fix struct {
	Option string `json:"option"`
	// Value is empty if the user has to supply it.
	Value string `json:"value"`
	// Means says what the option would do, as in "Day first".
	Means string `json:"means"`
}

// At returns a fault on a line.
func At(line int, format string, args ...any) *Fault {
	return &Fault{Line: line, Cause: fmt.Sprintf(format, args...)}
}

// New returns a fault that has no line, or none yet.
func New(format string, args ...any) *Fault { return At(0, format, args...) }

// Of returns the fault that err is, or one with its text.
func Of(err error) *Fault {
	if f, ok := errors.AsType[*Fault](err); ok {
		return f
	}
	return New("%v", err)
}

// Or adds a fix.
func (f *Fault) Or(option, value, means string) *Fault {
	f.Fixes = append(f.Fixes, Fix{Option: option, Value: value, Means: means})
	return f
}

func (f *Fault) Error() string {
	var place []string
	if f.Line > 0 {
		place = append(place, "line "+strconv.Itoa(f.Line))
	}
	if f.Row > 0 {
		place = append(place, "row "+strconv.Itoa(f.Row))
	}
	if f.Column != "" {
		place = append(place, "column "+Quote(f.Column))
	}
	if len(place) == 0 {
		return f.Cause
	}
	return strings.Join(place, ", ") + ": " + f.Cause
}

// Quote shows the start of a file's text in a message, with its control characters escaped.
func Quote(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		text = fmt.Sprintf("%.*s…", longest, text)
	}
	return strconv.Quote(text)
}

// Package history remembers the statements that were run, so that they can be found again.
//
// Each statement is kept once for each connection, with the time of its last
// run. What it is given is stored as it is, so secrets must be masked first.
// A History is safe for concurrent use.
package history

import (
	"slices"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/ksql/syntax"
)

const (
	// MaxEntries is how many statements are kept. Past it the oldest go.
	MaxEntries = 5000
	// maxInserts keeps one script of sample rows from pushing everything else out.
	maxInserts = 500
	// maxLength is the most bytes of a statement that are kept.
	maxLength = 16 << 10
)

// Entry is a statement, and how its last run went.
type Entry struct {
	At         time.Time `json:"at"`
	Connection string    `json:"connection"`
	SQL        string    `json:"sql"`
	Failed     bool      `json:"failed,omitempty"`
	// Cut says that SQL is only the start of the statement.
	Cut bool `json:"cut,omitempty"`

	insert bool
}

// History is a list of statements. Its zero value keeps them in memory alone.
type History struct {
	mu      sync.Mutex
	entries []Entry // oldest first
	inserts int
	file    *file
}

// Add remembers a run. If it cannot be stored, it is still remembered until the program ends.
func (h *History) Add(entry Entry) error {
	if len(entry.SQL) > maxLength {
		entry.SQL, entry.Cut = strings.ToValidUTF8(entry.SQL[:maxLength], ""), true
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.remember(entry)
	return h.file.append(entry, h.entries)
}

func (h *History) remember(entry Entry) {
	h.dropFirst(func(e Entry) bool { return e.SQL == entry.SQL && e.Connection == entry.Connection })
	if entry.insert = syntax.Classify(entry.SQL) == syntax.Insert; entry.insert {
		h.inserts++
	}
	h.entries = append(h.entries, entry)
	if h.inserts > maxInserts {
		h.dropFirst(func(e Entry) bool { return e.insert })
	}
	if len(h.entries) > MaxEntries {
		h.dropFirst(func(Entry) bool { return true })
	}
}

func (h *History) dropFirst(matches func(Entry) bool) {
	i := slices.IndexFunc(h.entries, matches)
	if i < 0 {
		return
	}
	if h.entries[i].insert {
		h.inserts--
	}
	h.entries = slices.Delete(h.entries, i, i+1)
}

// Search returns the newest entries that have every word of the query, in any
// letter case, and how many do in all.
func (h *History) Search(query string, limit int) (found []Entry, total int) {
	words := strings.Fields(strings.ToLower(query))
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, entry := range slices.Backward(h.entries) {
		text := strings.ToLower(entry.SQL)
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		if total++; total <= limit {
			found = append(found, entry)
		}
	}
	return found, total
}

// Clear forgets every statement.
func (h *History) Clear() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.file.rewrite(nil); err != nil {
		return err
	}
	h.entries, h.inserts = nil, 0
	return nil
}

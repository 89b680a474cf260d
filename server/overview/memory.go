package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/results"
)

const (
	keptFaults = 20
	// These limits are in characters.
	longestFault, longestLine = 8000, 300

	// behindAfter is well over the two seconds between a ksqlDB query's commits.
	behindAfter = 10 * time.Second
	keptMarks   = 256
)

// A memory is what earlier reads have shown of a query.
type memory struct {
	// Masking is slow, so it is done only when sql or reported changes.
	sql, masked string
	reported    []ksql.QueryFault
	// faults outlast the server's own list, which a restart of the query empties.
	faults []Fault
	// marks are the ends of its input that the query has yet to reach, oldest first.
	marks []sample
}

// recall fills in the parts of q that depend on the past.
func (m *memory) recall(q *Query, d ksql.QueryDescription, now time.Time) {
	if m.sql != d.StatementText {
		m.sql, m.masked = d.StatementText, results.MaskStatement(d.StatementText)
	}
	if !slices.Equal(m.reported, d.Errors) {
		m.keep(d.Errors)
	}
	q.SQL, q.Detail.Errors, q.ErrorCount = m.masked, m.faults, len(m.faults)
	if len(m.faults) > 0 {
		line, _, _ := strings.Cut(m.faults[0].Message, "\n")
		q.LastError = clip(line, longestLine)
	}
	if waited := m.waited(q.Detail.Partitions, now); waited >= behindAfter {
		q.BehindMillis = waited.Milliseconds()
	}
}

func (m *memory) keep(reported []ksql.QueryFault) {
	faults := slices.Clone(m.faults) // Earlier overviews share the old ones.
	for _, f := range reported {
		fault := Fault{At: f.Timestamp, Type: f.Type, Message: clip(results.Redact(m.sql, f.Message), longestFault)}
		if !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(b.At, a.At) })
	m.reported, m.faults = reported, faults[:min(len(faults), keptFaults)]
}

// waited returns for how long the oldest record that is still unread has been seen to wait.
func (m *memory) waited(positions []Position, now time.Time) time.Duration {
	var next, end int64
	for _, p := range positions {
		next, end = next+p.Next, end+p.End
		if p.Lag == 1 { // A transaction's marker takes an offset, and is never read.
			next++
		}
	}
	if len(m.marks) == keptMarks {
		m.marks = everyOther(m.marks)
	}
	m.marks = slices.DeleteFunc(append(m.marks, sample{now, end}), func(mark sample) bool { return mark.value <= next || mark.value > end })
	if len(m.marks) == 0 {
		return 0
	}
	return now.Sub(m.marks[0].at)
}

func everyOther(marks []sample) (kept []sample) {
	for pair := range slices.Chunk(marks, 2) {
		kept = append(kept, pair[0])
	}
	return kept
}

func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

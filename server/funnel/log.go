package funnel

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

// A search of the processing log ends after so many entries, and keeps so many different messages.
const maxEntries, maxMessages = 1000, 10

// A Log is what the processing log says of one query.
type Log struct {
	Entries []LogEntry `json:"entries"`
	// More says that the log has more than this.
	More bool `json:"more,omitempty"`
}

// A LogEntry is a message, with how often it was logged and when last.
type LogEntry struct {
	Message string `json:"message"`
	Count   int    `json:"count"`
	At      int64  `json:"at"`
}

// ReadLog searches the processing log from its beginning, which on a real server starts a query.
func ReadLog(ctx context.Context, client *ksql.Client, id string) (*Log, error) {
	// An id's own % and _ only widen the search.
	pattern := syntax.QuoteString("%" + strings.ReplaceAll(id, "$", "_") + "%")
	rows, err := client.Query(ctx, "SELECT * FROM KSQL_PROCESSING_LOG WHERE logger LIKE "+pattern+";")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	log := &Log{Entries: []LogEntry{}}
	for n := 0; rows.Next(); n++ {
		if n == maxEntries {
			log.More = true
			return log, nil
		}
		var logger, level string
		var entry LogEntry
		var message map[string]json.RawMessage
		if err := json.Unmarshal(rows.Row().AppendJSON(nil), &[]any{&logger, &level, &entry.At, &message}); err != nil {
			return nil, fmt.Errorf("KSQL_PROCESSING_LOG does not have its usual columns: %w", err)
		}
		if strings.Contains(logger+".", "."+id+".") {
			entry.Message = errorIn(message)
			log.add(entry)
		}
	}
	return log, rows.Err()
}

// errorIn finds the one member of an entry's message that describes its error.
func errorIn(message map[string]json.RawMessage) string {
	for _, member := range message {
		var detail struct{ ErrorMessage string }
		if json.Unmarshal(member, &detail) == nil && detail.ErrorMessage != "" {
			return fmt.Sprintf("%.1000s", results.Redact("", detail.ErrorMessage))
		}
	}
	return "An error with no message"
}

func (l *Log) add(entry LogEntry) {
	for i, known := range l.Entries {
		if known.Message == entry.Message {
			l.Entries[i].Count, l.Entries[i].At = known.Count+1, max(known.At, entry.At)
			return
		}
	}
	if entry.Count = 1; len(l.Entries) < maxMessages {
		l.Entries = append(l.Entries, entry)
	} else {
		l.More = true
	}
}

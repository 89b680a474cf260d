package live

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

var (
	spanPattern = regexp.MustCompile(`^([1-9]\d{0,4})([smhd])$`)
	spanUnits   = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
	// A time with no offset is in UTC.
	timeLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}
)

// ParseSpan reads a length of time as a fence has it, such as 15m.
func ParseSpan(text string) (span time.Duration, ok bool) {
	match := spanPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.Atoi(match[1])
	return time.Duration(count) * spanUnits[match[2]], true
}

// parseSince reads a span before now, or a time.
func parseSince(from string, now time.Time) (since time.Time, ok bool) {
	if span, ok := ParseSpan(from); ok {
		return now.Add(-span), true
	}
	for _, layout := range timeLayouts {
		if since, err := time.Parse(layout, from); err == nil {
			return since, true
		}
	}
	return since, false
}

// filterSince adds a condition on ROWTIME to a query on a stream, since ksqlDB cannot seek to a time.
func filterSince(text string, query *syntax.Select, sources []ksql.SourceDescription, since time.Time) string {
	var recent []string // A join of streams has the time of its later row.
	for i, relation := range query.Relations() {
		if !isTable(sources[i]) {
			recent = append(recent, fmt.Sprintf("%s.ROWTIME >= %d", syntax.QuoteName(relation.Qualifier()), since.UnixMilli()))
		}
	}
	filter := "(" + strings.Join(recent, " OR ") + ")"
	start, end := whereClause(text, query)
	if query.Where == nil {
		return text[:end] + " WHERE " + filter + " " + text[end:]
	}
	return text[:start] + " " + filter + " AND (" + text[start:end] + ") " + text[end:]
}

// whereClause returns where a query's condition is, with its brackets. If it has none, end is where one would go.
func whereClause(text string, query *syntax.Select) (start, end int) {
	end = query.From.End
	for _, join := range query.Joins {
		end = join.End
	}
	if query.Window != nil {
		end = query.Window.End
	}
	if query.Where != nil {
		end = query.Where.Range().End
	}
	for t := range syntax.Code(text) {
		switch {
		case t.Is("WHERE"):
			start = t.End
		case t.Start >= end && t.Is(")"):
			end = t.End
		case t.Start >= end:
			return start, end
		}
	}
	return start, end
}

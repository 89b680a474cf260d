package types

import (
	"fmt"
	"strings"
	"time"
)

// MillisPerDay converts between a DATE and a TIMESTAMP.
const MillisPerDay = 24 * 60 * 60 * 1000

var unitMillis = map[string]int64{
	"MILLISECONDS": 1,
	"SECONDS":      1000,
	"MINUTES":      60 * 1000,
	"HOURS":        60 * 60 * 1000,
	"DAYS":         MillisPerDay,
}

// UnitMillis returns the length of a unit of time such as HOURS, or 0 for any other word.
func UnitMillis(unit string) int64 { return unitMillis[unit] }

const (
	clockLayout     = "15:04:05.000"
	timestampLayout = time.DateOnly + "T" + clockLayout
)

// FormatTimestamp spells epoch milliseconds as 2024-01-02T03:04:05.678, in UTC.
func FormatTimestamp(millis int64) string {
	return time.UnixMilli(millis).UTC().Format(timestampLayout)
}

// FormatDate spells days since 1970 as 2024-01-02.
func FormatDate(days int64) string {
	return time.UnixMilli(days * MillisPerDay).UTC().Format(time.DateOnly)
}

// FormatTime spells milliseconds since midnight as 03:04:05.678, leaving out
// milliseconds, and then seconds, that are zero.
func FormatTime(millis int64) string {
	text := time.UnixMilli(millis).UTC().Format(clockLayout)
	if text, whole := strings.CutSuffix(text, ".000"); whole {
		return strings.TrimSuffix(text, ":00")
	}
	return text
}

// ParseTimestamp reads any leading part of 2024-01-02T03:04:05.678, with an
// optional offset after the time, as epoch milliseconds.
func ParseTimestamp(text string) (int64, error) {
	date, clock, _ := strings.Cut(text, "T")
	zone := "Z"
	if i := strings.IndexAny(clock, "+-Z"); i >= 0 {
		clock, zone = clock[:i], clock[i:]
	}
	days, dateErr := ParseDate(date)
	millis, clockErr := ParseTime(completeClock(clock))
	if rest, ok := strings.CutPrefix(completeClock(clock), "24:"); ok { // The midnight that ends a day.
		if past, err := ParseTime("00:" + rest); err == nil && past == 0 {
			millis, clockErr = MillisPerDay, nil
		}
	}
	offset, ok := parseOffset(zone)
	if dateErr != nil || clockErr != nil || !ok {
		return 0, fmt.Errorf("%q is not a timestamp like 2024-01-02T03:04:05.678", text)
	}
	return days*MillisPerDay + millis - offset, nil
}

func completeClock(clock string) string {
	switch {
	case clock == "":
		return "00:00"
	case !strings.Contains(clock, ":"):
		return clock + ":00"
	default:
		return clock
	}
}

func parseOffset(zone string) (millis int64, ok bool) {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if t, err := time.Parse(layout, zone); err == nil {
			_, seconds := t.Zone()
			return int64(seconds) * 1000, true
		}
	}
	return 0, false
}

// ParseDate reads 2024-01-02, 2024-01 or 2024 as days since 1970.
func ParseDate(text string) (int64, error) {
	for _, layout := range []string{time.DateOnly, "2006-01", "2006"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UnixMilli() / MillisPerDay, nil
		}
	}
	return 0, fmt.Errorf("%q is not a date like 2024-01-02", text)
}

// ParseTime reads 03:04, 03:04:05 or 03:04:05.678 as milliseconds since midnight.
func ParseTime(text string) (int64, error) {
	layout := time.TimeOnly // which takes a fraction too
	if len(text) == len("15:04") {
		layout = "15:04"
	}
	t, err := time.Parse(layout, text)
	// Go would also take a one-digit hour.
	if err != nil || text[2] != ':' {
		return 0, fmt.Errorf("%q is not a time like 03:04:05.678", text)
	}
	return t.Sub(t.Truncate(24 * time.Hour)).Milliseconds(), nil
}

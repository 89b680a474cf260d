package javatime

import (
	"strings"
	"testing"
	"time"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// check compares a result, or else an error with what follows "error: ".
func check(t *testing.T, what, got string, err error, want string) {
	t.Helper()
	message, wantsError := strings.CutPrefix(want, "error: ")
	if err != nil && (!wantsError || !strings.Contains(err.Error(), message)) || err == nil && got != want {
		t.Errorf("%s gives %q and the error %v, want %q", what, got, err, want)
	}
}

func TestFormat(t *testing.T) {
	moment := time.Date(2024, 12, 30, 0, 5, 9, 78e6, must(Zone("America/St_Johns")))
	for pattern, want := range map[string]string{
		"G y yy yyyyy":          "AD 2024 24 02024",
		"YYYY-ww-e":             "2025-01-2",
		"Q QQQ QQQQ":            "4 Q4 4th quarter",
		"M MMM MMMM MMMMM":      "12 Dec December D",
		"d D W F E EEEE":        "30 365 5 2 Mon Monday",
		"H k K h a B":           "0 24 0 12 AM at night",
		"mm:ss S SSS SSSSSS A":  "05:09 0 078 078000 309078",
		"X XX XXX Z ZZZZ O":     "-0330 -0330 -03:30 -0330 GMT-03:30 GMT-3:30",
		"VV z zzzz":             "America/St_Johns NST Newfoundland Standard Time",
		"h 'o''clock' ''[ppm]é": "12 o'clock ' 5é",
		"yyyy-MM-ddTHH":         "error: T is not a pattern letter",
		"ddd":                   "error: d cannot be written 3 times",
		"'open":                 "error: not closed",
		"#":                     "error: must be in single quotes",
	} {
		var got string
		p, err := Compile(pattern)
		if err == nil {
			got, err = p.Format(moment, Instant)
		}
		check(t, pattern, got, err, want)
	}
}

func TestOptionalSectionsLeaveOutMissingParts(t *testing.T) {
	got, err := must(Compile("yyyy[ HH]")).Format(time.Unix(0, 0).UTC(), Date)
	check(t, "a date", got, err, "1970")
}

func TestParseInstant(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"yyyyMMddHHmmssSSS", "20240701120304567", "2024-07-01T10:03:04.567Z"},
		{"d MMM yy h:mm a", "1 JAN 99 12:30 am", "2098-12-31T23:30:00Z"},
		{"h:mm B", "7:15 in the evening", "1970-01-01T18:15:00Z"},
		{"yyyy-MM-dd[ HH:mm]", "2023-02-31", "2023-02-27T23:00:00Z"},
		{"yyyy-MM-dd HH:mmX", "2024-01-31 24:00Z", "2024-02-01T00:00:00Z"},
		{"yyyy-DDD z", "2024-200 PST", "2024-07-18T07:00:00Z"},
		{"yyyy VV", "2024 Asia/Tokyo", "2023-12-31T15:00:00Z"},
		{"YYYY-ww-e", "2025-01-2", "2024-12-29T23:00:00Z"},
		{"yyyy-MM-dd HH:mm", "2024-03-31 02:30", "2024-03-31T01:30:00Z"}, // The clocks skip it.
		{"yyyy-MM-dd HH:mm", "2024-10-27 02:30", "2024-10-27T00:30:00Z"}, // They show it twice.
		{"yyyy-MM-dd", "2024-1-01", "error: stops fitting"},
		{"yyyy-MM-dd", "2024-13-01", "error: the month cannot be 13"},
		{"yyyy", "2024-01", "error: is left over"},
		{"EEE yyyy-MM-dd", "Tue 2024-01-01", "error: the day of the week disagrees"},
		{"HH:mm", "24:01", "error: the hour cannot be 24"},
	} {
		got, err := must(Compile(c.pattern)).ParseInstant(c.text, must(Zone("Europe/Oslo")))
		check(t, c.text, got.UTC().Format(time.RFC3339Nano), err, c.want)
	}
}

func TestParseClock(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"HH", "07", "7h0m0s"},
		{"hh:mm a", "12:01 PM", "12h1m0s"},
		{"hh:mm", "07:00", "error: h needs a"},
		{"dd HH", "01 07", "error: cannot hold a date"},
	} {
		got, err := must(Compile(c.pattern)).ParseClock(c.text)
		check(t, c.text, got.String(), err, c.want)
	}
}

func TestParseLeniently(t *testing.T) {
	now := time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct{ pattern, text, want string }{
		{"yyyy-MM-dd", "2023-14-32 and more", "2024-03-03"},
		{"yyyyMMdd", "20240229", "2024-02-29"},
		{"dd/MM/yy", "1/5/45", "2045-05-01"},
		{"dd/MM/yy", "1/7/45", "1945-07-01"},
		{"MMM d", "september  3", "1970-09-03"},
		{"yyyy-MM-dd", "1500-01-01", "1500-01-10"}, // by the Julian calendar
		{"d MMM", "3  Sep", "error: stops fitting"},
	} {
		got, err := must(CompileLenient(c.pattern)).Parse(c.text, now)
		check(t, c.text, got.Format(time.DateOnly), err, c.want)
	}
}

func TestZone(t *testing.T) {
	for id, want := range map[string]string{
		"Asia/Kolkata": "+05:30", "Z": "+00:00", "+2": "+02:00", "GMT-0130": "-01:30",
		"PST": "error: unknown", "asia/kolkata": "error: unknown", "+19:00": "error: unknown", "Local": "error: unknown",
	} {
		var got string
		zone, err := Zone(id)
		if err == nil {
			got = time.Unix(0, 0).In(zone).Format("-07:00")
		}
		check(t, id, got, err, want)
	}
}

package javatime

import "time"

// A field is a number that describes a moment. Weeks are American: they start
// on Sunday, and the first is the one that has January 1 in it.
type field uint8

const (
	era field = iota
	year
	yearOfEra
	weekYear
	quarter
	month
	weekOfYear
	weekOfMonth
	dayOfYear
	dayOfMonth
	julianDay
	weekday        // 1 is Sunday
	weekdayInMonth // as Java 17 has it, the 8th of a month is 1; a lenient pattern counts weeks by it

	halfDay
	dayPeriod
	hour
	clockHour
	hourOfHalfDay
	clockHourOfHalfDay
	minute
	second
	nano
	milliOfDay
	nanoOfDay

	fieldCount
)

const (
	secondsPerDay = 24 * 60 * 60
	epochJulian   = 40587 // the modified Julian day of 1970-01-01
	// maxYear keeps a time within the milliseconds of a TIMESTAMP.
	maxYear = 292_000_000
)

var fields = [fieldCount]struct {
	name     string
	min, max int64
	of       func(time.Time) int
}{
	era:            {"era", 0, 1, func(t time.Time) int { return min(max(t.Year(), 0), 1) }},
	year:           {"year", -maxYear, maxYear, time.Time.Year},
	yearOfEra:      {"year", 1, maxYear, func(t time.Time) int { return max(t.Year(), 1-t.Year()) }},
	weekYear:       {"week-based year", -maxYear, maxYear, func(t time.Time) int { return endOfWeek(t).Year() }},
	quarter:        {"quarter", 1, 4, func(t time.Time) int { return (int(t.Month()) + 2) / 3 }},
	month:          {"month", 1, 12, func(t time.Time) int { return int(t.Month()) }},
	weekOfYear:     {"week", 1, 53, func(t time.Time) int { return (endOfWeek(t).YearDay() + 6) / 7 }},
	weekOfMonth:    {"week of the month", 0, 6, func(t time.Time) int { return (t.Day() + 12 - int(t.Weekday())) / 7 }},
	dayOfYear:      {"day of the year", 1, 366, time.Time.YearDay},
	dayOfMonth:     {"day", 1, 31, time.Time.Day},
	julianDay:      {"Julian day", -maxYear * 365, maxYear * 365, func(t time.Time) int { return int(epochDay(t)) + epochJulian }},
	weekday:        {"day of the week", 1, 7, func(t time.Time) int { return int(t.Weekday()) + 1 }},
	weekdayInMonth: {"day in the month's run of seven", 1, 7, func(t time.Time) int { return (t.Day()-1)%7 + 1 }},

	halfDay:            {"AM or PM", 0, 1, func(t time.Time) int { return t.Hour() / 12 }},
	dayPeriod:          {"period of the day", 0, 5, func(t time.Time) int { return periodAt(t.Hour(), t.Minute()) }},
	hour:               {"hour", 0, 24, time.Time.Hour},
	clockHour:          {"hour", 0, 24, func(t time.Time) int { return (t.Hour()+23)%24 + 1 }},
	hourOfHalfDay:      {"hour of AM or PM", 0, 11, func(t time.Time) int { return t.Hour() % 12 }},
	clockHourOfHalfDay: {"hour of AM or PM", 0, 12, func(t time.Time) int { return (t.Hour()+11)%12 + 1 }},
	minute:             {"minute", 0, 59, time.Time.Minute},
	second:             {"second", 0, 59, time.Time.Second},
	nano:               {"nanosecond", 0, 1e9 - 1, time.Time.Nanosecond},
	milliOfDay:         {"millisecond of the day", 0, secondsPerDay*1e3 - 1, func(t time.Time) int { return int(sinceMidnight(t).Milliseconds()) }},
	nanoOfDay:          {"nanosecond of the day", 0, secondsPerDay*1e9 - 1, func(t time.Time) int { return int(sinceMidnight(t)) }},
}

func (f field) part() Parts {
	if f < halfDay {
		return Date
	}
	return Clock
}

func (m moment) get(f field) (int64, bool) {
	return int64(fields[f].of(m.Time)), m.parts&f.part() != 0
}

// periodAt returns the place of a time's period among the names of dayPeriod.
func periodAt(hour, minute int) int {
	switch {
	case hour%12 == 0 && minute == 0:
		return hour / 12
	case hour < 6 || hour >= 21:
		return 5
	default:
		return 1 + hour/6
	}
}

// midnight returns the start of t's calendar day, as if it were in UTC.
func midnight(t time.Time) time.Time {
	y, m, d := t.Date()
	return time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
}

func epochDay(t time.Time) int64 { return midnight(t).Unix() / secondsPerDay }

func endOfWeek(t time.Time) time.Time {
	return midnight(t).AddDate(0, 0, int(time.Saturday-t.Weekday()))
}

func sinceMidnight(t time.Time) time.Duration {
	h, m, s := t.Clock()
	return time.Duration((h*60+m)*60+s)*time.Second + time.Duration(t.Nanosecond())
}

func dateOf(year, month, day int64) time.Time {
	return time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
}

// inWeek returns a weekday of some week, counting from the week that has first in it.
func inWeek(first time.Time, week, weekday int64) time.Time {
	return first.AddDate(0, 0, int(7*(week-1)+weekday-1)-int(first.Weekday()))
}

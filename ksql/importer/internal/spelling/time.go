package spelling

import (
	"math"
	"strconv"
	"time"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/types"
)

const (
	// A number between these can only be milliseconds: it is between 1973 and 5138.
	surelyMillis, pastMillis = 1e11, 1e14
	// excelEpoch is 1970-01-01 as a spreadsheet numbers it.
	excelEpoch = 25569
	longDate   = "2 January 2006"
)

var timeExamples = map[types.Kind]string{
	types.Time:      "a time like 14:30:00",
	types.Date:      "a date like 2024-01-31",
	types.Timestamp: "a date and time like 2024-01-31 14:30:00",
}

func (c *Conventions) parseTime(text string, kind types.Kind) (types.Value, error) {
	if kind == types.Date && c.Epoch == "" && len(text) == len("20240131") && isDigits(text) {
		text = text[:4] + "-" + text[4:6] + "-" + text[6:]
	}
	m, ok := readMoment(text)
	if !ok && kind != types.Time && readNumber(text).ok() {
		var err error
		if m, err = c.counted(text); err != nil {
			return types.Value{}, err
		}
	} else if !ok || m.hasDate() == (kind == types.Time) {
		return types.Value{}, fault.New("%s is not %s", fault.Quote(text), timeExamples[kind])
	}
	if kind == types.Time {
		return types.NewTime(m.clock.Milliseconds()), nil
	}
	date, err := c.date(m, text)
	switch {
	case err != nil:
		return types.Value{}, err
	case kind == types.Timestamp:
		return c.instant(m, date.Add(m.clock), text)
	case m.clock != 0:
		return types.Value{}, fault.New("%s has a time of day, which a DATE would lose", fault.Quote(text))
	default:
		return types.NewDate(date.UnixMilli() / types.MillisPerDay), nil
	}
}

func (c *Conventions) date(m moment, text string) (time.Time, error) {
	order := c.Dates
	switch {
	case order != "":
	case !m.dayFirst.ok:
		order = MonthFirst
	case !m.monthFirst.ok || m.dotted || m.dayFirst.date.Equal(m.monthFirst.date):
		order = DayFirst
	default:
		return time.Time{}, fault.New("%s is ambiguous: it is %s with the day first, and %s with the month first",
			fault.Quote(text), m.dayFirst.date.Format(longDate), m.monthFirst.date.Format(longDate)).
			Or("dates", string(DayFirst), "Day first").Or("dates", string(MonthFirst), "Month first")
	}
	read := m.dayFirst
	if order == MonthFirst {
		read = m.monthFirst
	}
	if !read.ok {
		return time.Time{}, fault.New("%s is not a date that is %s, which this column is read as", fault.Quote(text), order)
	}
	return read.date, nil
}

// instant places a wall-clock time. One that the clocks show twice is the earlier.
func (c *Conventions) instant(m moment, wall time.Time, text string) (types.Value, error) {
	if m.hasOffset || c.Zone == nil {
		return types.NewTimestamp(wall.Add(-m.offset).UnixMilli()), nil
	}
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(c.Zone).Zone()
		instant := wall.Add(-time.Duration(offset) * time.Second)
		if _, then := instant.In(c.Zone).Zone(); then == offset {
			return types.NewTimestamp(instant.UnixMilli()), nil
		}
	}
	return types.Value{}, fault.New("%s is no time in %s, where the clocks skipped it", fault.Quote(text), c.Zone)
}

// counted reads a number that stands for a time.
func (c *Conventions) counted(text string) (moment, error) {
	plain, err := c.plainNumber(text)
	if err != nil {
		return moment{}, err
	}
	n, _ := strconv.ParseFloat(plain, 64) // An infinity is refused below.
	switch {
	case c.Epoch == Seconds:
		n *= 1000
	case c.Epoch == Excel:
		n = (n - excelEpoch) * types.MillisPerDay
	case c.Epoch == "" && math.Abs(n) < surelyMillis:
		return moment{}, fault.New("%s is a number, and as a time it is ambiguous: it may count milliseconds or seconds since 1970, or a spreadsheet's days", fault.Quote(text)).
			Or("epoch", string(Millis), "Milliseconds").Or("epoch", string(Seconds), "Seconds").Or("epoch", string(Excel), "Spreadsheet days")
	}
	if t := time.UnixMilli(int64(math.Round(n))).UTC(); math.Abs(n) < pastMillis && t.Year() > 0 {
		day := reading{t.Truncate(24 * time.Hour), true}
		return moment{dayFirst: day, monthFirst: day, clock: t.Sub(day.date), hasOffset: c.Epoch != Excel}, nil
	}
	return moment{}, fault.New("%s is too far from 1970 to be a time", fault.Quote(text))
}

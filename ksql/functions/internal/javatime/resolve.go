package javatime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A resolution turns parsed fields into a date and a time of day, as Java's
// SMART style does: February 30 is the last of February, and 24:00 is tomorrow.
type resolution struct {
	parser
	whole Parts // which of date and clock the fields determine
	date  time.Time
	clock time.Duration
}

func (r *resolution) resolve() error {
	for f, value := range r.values {
		if about := fields[f]; r.has[f] && (value < about.min || value > about.max) {
			return fmt.Errorf("the %s cannot be %d", about.name, value)
		}
	}
	if err := cmp.Or(r.resolveDate(), r.resolveClock()); err != nil {
		return err
	}
	if r.whole&Clock != 0 && r.clock == 24*time.Hour {
		r.date, r.clock = r.date.AddDate(0, 0, 1), 0
	}
	return nil
}

func (r *resolution) hasAll(fields ...field) bool {
	return !slices.ContainsFunc(fields, func(f field) bool { return !r.has[f] })
}

func (r *resolution) hasDateField() bool { return slices.Contains(r.has[:halfDay], true) }

// or returns a field's value, or a default.
func (p *parser) or(f field, otherwise int64) int64 {
	if p.has[f] {
		return p.values[f]
	}
	return otherwise
}

func (r *resolution) resolveDate() error {
	v := &r.values
	if r.has[yearOfEra] {
		y := v[yearOfEra]
		if r.or(era, min(r.or(year, 1), 1)) < 1 {
			y = 1 - y
		}
		if !r.set(year, y) {
			return disagrees(year)
		}
	}
	switch {
	case r.has[julianDay]:
		r.date = dateOf(1970, 1, 1+v[julianDay]-epochJulian)
	case r.hasAll(weekYear, weekOfYear, weekday):
		lastWeek := int64(fields[weekOfYear].of(dateOf(v[weekYear], 12, 25)))
		v[weekOfYear] = min(v[weekOfYear], lastWeek)
		r.date = inWeek(dateOf(v[weekYear], 1, 1), v[weekOfYear], v[weekday])
	case r.hasAll(year, month, weekOfMonth, weekday):
		r.date = inWeek(dateOf(v[year], v[month], 1), v[weekOfMonth], v[weekday])
	case r.hasAll(year, month, dayOfMonth):
		r.date = clampedDate(v[year], v[month], v[dayOfMonth])
		v[dayOfMonth] = int64(r.date.Day())
	case r.hasAll(year, dayOfYear):
		r.date = dateOf(v[year], 1, v[dayOfYear])
	default:
		return nil
	}
	r.whole |= Date
	return r.crossCheck()
}

func clampedDate(year, month, day int64) time.Time {
	return dateOf(year, month, min(day, int64(dateOf(year, month+1, 0).Day())))
}

// crossCheck compares the date with all its fields, such as a day of the week.
func (r *resolution) crossCheck() error {
	for f := range halfDay {
		if r.has[f] && int64(fields[f].of(r.date)) != r.values[f] {
			return disagrees(f)
		}
	}
	return nil
}

func disagrees(f field) error {
	return fmt.Errorf("the %s disagrees with the other fields", fields[f].name)
}

func (r *resolution) resolveClock() error {
	if !r.deriveClockFields() {
		return errors.New("the fields of the time disagree")
	}
	if r.values[hour] == 24 && r.clockOrDefault() != 24*time.Hour {
		return errors.New("the hour cannot be 24")
	}
	if !r.has[hour] || r.has[second] && !r.has[minute] || r.has[nano] && !r.has[second] {
		return nil
	}
	r.whole, r.clock = r.whole|Clock, r.clockOrDefault()
	if h := r.values[hour] % 24; !r.set(halfDay, h/12) || !r.set(hourOfHalfDay, h%12) {
		return disagrees(hour)
	}
	return nil
}

// deriveClockFields works out the hour, minute, second and nanosecond from
// their other spellings, and reports whether these all agree.
func (r *resolution) deriveClockFields() bool {
	v := &r.values
	return (!r.has[clockHour] || r.set(hour, v[clockHour]%24)) &&
		(!r.has[clockHourOfHalfDay] || r.set(hourOfHalfDay, v[clockHourOfHalfDay]%12)) &&
		(!r.hasAll(halfDay, hourOfHalfDay) || r.set(hour, 12*v[halfDay]+v[hourOfHalfDay])) &&
		(!r.has[dayPeriod] || r.placeInPeriod()) &&
		(!r.has[nanoOfDay] || r.setClock(v[nanoOfDay])) &&
		(!r.has[milliOfDay] || r.setClock(v[milliOfDay]*1e6+v[nano]%1e6))
}

// placeInPeriod picks the half of the day that puts the hour in its period.
func (r *resolution) placeInPeriod() bool {
	v := &r.values
	inPeriod := func(h int64) bool { return int64(periodAt(int(h), int(v[minute]))) == v[dayPeriod] }
	switch {
	case r.has[hour]:
		return inPeriod(v[hour])
	case !r.has[hourOfHalfDay]:
		return true
	case inPeriod(v[hourOfHalfDay]):
		return r.set(hour, v[hourOfHalfDay])
	default:
		return inPeriod(v[hourOfHalfDay]+12) && r.set(hour, v[hourOfHalfDay]+12)
	}
}

func (r *resolution) setClock(nanos int64) bool {
	seconds := nanos / 1e9
	return r.set(hour, seconds/3600) && r.set(minute, seconds/60%60) && r.set(second, seconds%60) && r.set(nano, nanos%1e9)
}

func (r *resolution) clockOrDefault() time.Duration {
	if r.whole&Clock != 0 {
		return r.clock
	}
	v := &r.values
	h := r.or(hour, 12*v[halfDay]+v[hourOfHalfDay])
	return time.Duration(((h*60+v[minute])*60+v[second])*1e9 + v[nano])
}

// dateOrDefault sets the fields of an incomplete date on 1970-01-01, from the
// smallest to the largest. Those that count weeks are passed over.
func (r *resolution) dateOrDefault() (time.Time, error) {
	if r.whole&Date != 0 {
		return r.date, nil
	}
	if r.values[dayOfYear] == 366 {
		return time.Time{}, errors.New("day 366 needs a leap year")
	}
	date := dateOf(1970, 1, 1)
	if r.has[weekday] {
		date = dateOf(1969, 12, 29+(r.values[weekday]+5)%7)
	}
	y, m, d := int64(date.Year()), int64(date.Month()), r.or(dayOfMonth, int64(date.Day()))
	if r.has[dayOfYear] {
		date = dateOf(y, 1, r.values[dayOfYear])
		m, d = int64(date.Month()), int64(date.Day())
	}
	m = r.or(month, m)
	return clampedDate(r.or(year, y), m, int64(clampedDate(y, m, d).Day())), nil
}

package javatime

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// parser holds the text that is left, and what has been read.
type parser struct {
	rest   string
	values [fieldCount]int64
	has    [fieldCount]bool
	zone   *time.Location
	offset *time.Location // wins over zone
}

// accept consumes a word in any letter case.
func (p *parser) accept(word string) bool {
	if len(p.rest) < len(word) || !strings.EqualFold(p.rest[:len(word)], word) {
		return false
	}
	p.rest = p.rest[len(word):]
	return true
}

func (p *parser) countDigits() (count int) {
	for count < len(p.rest) && '0' <= p.rest[count] && p.rest[count] <= '9' {
		count++
	}
	return count
}

// digits consumes a number of an exact width.
func (p *parser) digits(width int) (int64, bool) {
	if p.countDigits() < width {
		return 0, false
	}
	n, err := strconv.ParseInt(p.rest[:width], 10, 64)
	p.rest = p.rest[width:]
	return n, err == nil
}

// set fails if the field has another value already.
func (p *parser) set(f field, value int64) bool {
	if p.has[f] {
		return p.values[f] == value
	}
	p.values[f], p.has[f] = value, true
	return true
}

// ParseInstant reads a time in a zone, unless the text names its own. What the
// pattern leaves out is taken from 1970-01-01T00:00.
func (p *Pattern) ParseInstant(text string, zone *time.Location) (time.Time, error) {
	r, err := p.parse(text)
	if err != nil {
		return time.Time{}, err
	}
	date, err := r.dateOrDefault()
	if err != nil {
		return time.Time{}, p.explain(text, err)
	}
	for _, named := range []*time.Location{r.zone, r.offset} {
		if named != nil {
			zone = named
		}
	}
	return inZone(date.Add(r.clockOrDefault()), zone), nil
}

// ParseDate reads a whole date, as days since 1970.
func (p *Pattern) ParseDate(text string) (int64, error) {
	r, err := p.parse(text)
	if err == nil && r.whole&Date == 0 {
		err = p.explain(text, errors.New("it does not give a year, a month and a day"))
	}
	return epochDay(r.date), err
}

// ParseClock reads a time of day, with no date.
func (p *Pattern) ParseClock(text string) (time.Duration, error) {
	r, err := p.parse(text)
	switch {
	case err != nil:
		return 0, err
	case r.hasDateField():
		return 0, p.explain(text, errors.New("a TIME cannot hold a date"))
	case r.whole&Clock == 0:
		return 0, p.explain(text, errors.New("it does not give the hour of the day; h needs a, and s needs m"))
	default:
		return r.clock, nil
	}
}

func (p *Pattern) parse(text string) (resolution, error) {
	r := resolution{parser: parser{rest: text}}
	var err error
	switch {
	case !p.elements.parse(&r.parser):
		err = errMismatch(r.rest)
	case r.rest != "":
		err = fmt.Errorf("%.40q is left over", r.rest)
	default:
		err = r.resolve()
	}
	return r, p.explain(text, err)
}

func errMismatch(rest string) error {
	if rest == "" {
		return errors.New("it ends too soon, or its last field is wrong")
	}
	return fmt.Errorf("it stops fitting at %.40q", rest)
}

func (p *Pattern) explain(text string, cause error) error {
	if cause == nil {
		return nil
	}
	return unreadable(text, p.source, cause)
}

func unreadable(text, pattern string, cause error) error {
	return fmt.Errorf("cannot read %.80q by the pattern %q: %w", text, pattern, cause)
}

// inZone finds the moment at which a zone's clocks show what wall shows in UTC.
// Around a change of the clocks, it is by the offset before the change.
func inZone(wall time.Time, zone *time.Location) time.Time {
	by := func(offset int) time.Time { return wall.Add(-time.Duration(offset) * time.Second).In(zone) }
	before, after := OffsetAt(wall.Add(-24*time.Hour), zone), OffsetAt(wall.Add(24*time.Hour), zone)
	if OffsetAt(by(before), zone) != before && OffsetAt(by(after), zone) == after {
		return by(after)
	}
	return by(before)
}

package javatime

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// LenientPattern is a compiled pattern of SimpleDateFormat, for parsing. Numbers
// may have any width and roll over, so that June 31 is July 1, and text after
// the last field is ignored.
type LenientPattern struct {
	source string
	tokens []token
}

// A token is a letter that is written some times, or else literal text.
type token struct {
	letter byte
	count  int
	text   string
}

// CompileLenient reads a pattern.
func CompileLenient(pattern string) (*LenientPattern, error) {
	if err := checkLength(pattern); err != nil {
		return nil, err
	}
	p := &LenientPattern{source: pattern}
	for c := (compiler{rest: pattern}); c.rest != ""; {
		var t token
		var err error
		switch first := c.rest[0]; {
		case strings.IndexByte("GyYMLwWDdFEuaHkKhmsSzZX", first) >= 0:
			t = token{letter: first, count: c.run()}
		case isLetter(first):
			err = fmt.Errorf("%c is not a pattern letter; put text in single quotes", first)
		case first == '\'':
			t.text, c.rest, err = cutQuoted(c.rest)
		default:
			t.text, c.rest = cutPlain(c.rest)
		}
		if err != nil {
			return nil, fmt.Errorf("bad pattern %.80q: %w", pattern, err)
		}
		p.tokens = append(p.tokens, t)
	}
	return p, nil
}

func (t token) numeric() bool {
	return strings.IndexByte("yYwWDdFuHkKhmsS", t.letter) >= 0 || (t.letter == 'M' || t.letter == 'L') && t.count < 3
}

// Parse reads a time, in UTC unless the text has a zone. A year of two digits
// is put within the 80 years before now and the 20 after.
func (l *LenientPattern) Parse(text string, now time.Time) (time.Time, error) {
	p := lenientParser{parser: parser{rest: text, zone: time.UTC}, centuryStart: now.AddDate(-80, 0, 0)}
	for i, t := range l.tokens {
		abutting := i+1 < len(l.tokens) && l.tokens[i+1].numeric()
		if !p.read(t, abutting) {
			return time.Time{}, unreadable(text, l.source, errMismatch(p.rest))
		}
	}
	t := p.time()
	if p.shortYear && t.Before(p.centuryStart) {
		p.values[yearOfEra] += 100
		p.values[weekYear] += 100
		t = p.time()
	}
	if max(t.Year(), -t.Year()) > maxYear {
		return t, unreadable(text, l.source, errors.New("the year is out of range"))
	}
	return t, nil
}

type lenientParser struct {
	parser
	centuryStart time.Time
	shortYear    bool
}

func (p *lenientParser) read(t token, abutting bool) (ok bool) {
	if t.letter == 0 {
		p.rest, ok = strings.CutPrefix(p.rest, t.text)
		return ok
	}
	blanks := len(p.rest) - len(strings.TrimLeft(p.rest, " \t"))
	if t.numeric() || strings.IndexByte("XzZ", t.letter) >= 0 { // Blanks may precede a number or a zone, but no name.
		p.rest = p.rest[blanks:]
	}
	switch f := letterFields[t.letter]; {
	case t.numeric() && abutting:
		return p.readNumber(t, t.count-blanks)
	case t.numeric():
		return p.readNumber(t, len(p.rest))
	case t.letter == 'X':
		return offset{style: min(t.count, 3), zulu: true}.parse(&p.parser)
	case t.letter == 'z' || t.letter == 'Z':
		return p.try(offset{style: 2}, gmtOffset{}, zoneName{full: true}, zoneName{})
	default:
		p.has[f] = false
		return p.try(name{f, names[f][1]}, name{f, names[f][0]})
	}
}

// try parses by the first element that fits.
func (p *lenientParser) try(elements ...element) bool {
	before := p.parser
	for _, e := range elements {
		if e.parse(&p.parser) {
			return true
		}
		p.parser = before
	}
	return false
}

func (p *lenientParser) readNumber(t token, width int) bool {
	sign := int64(1)
	if p.accept("-") {
		sign, width = -1, width-1
	}
	width = min(width, p.countDigits())
	if width < 1 {
		return false
	}
	n, ok := p.digits(width)
	f, n := letterFields[t.letter], sign*int64(int32(n))
	switch {
	case t.letter == 'u':
		f, n = weekday, n%7+1
	case (f == yearOfEra || f == weekYear) && t.count <= 2 && width == 2 && sign > 0:
		start := int64(p.centuryStart.Year())
		p.shortYear, n = true, start+(n-start%100+100)%100
	case f == clockHour && n == 24, f == clockHourOfHalfDay && n == 12:
		n = 0
	}
	p.values[f], p.has[f] = n, true
	return ok
}

func (p *lenientParser) time() time.Time {
	v := &p.values
	hours := p.or(hour, p.or(clockHour, 12*v[halfDay]+p.or(hourOfHalfDay, v[clockHourOfHalfDay])))
	millis := ((hours*60+v[minute])*60+v[second])*1000 + v[nano] // here S counts milliseconds
	wall := time.Unix(p.date().Unix()+millis/1000, millis%1000*1e6).UTC()
	if p.offset != nil {
		return inZone(wall, p.offset)
	}
	return inZone(wall, p.zone)
}

func (p *lenientParser) date() time.Time {
	y, m := p.or(yearOfEra, 1970), p.or(month, 1)
	if p.or(era, 1) == 0 {
		y = 1 - y
	}
	switch first := hybridDate(y, m, 1); {
	case p.has[weekYear]:
		return inWeek(hybridDate(p.values[weekYear], 1, 1), p.or(weekOfYear, 1), p.or(weekday, 1))
	case p.has[dayOfMonth]:
		return hybridDate(y, m, p.values[dayOfMonth])
	case p.has[dayOfYear]:
		return hybridDate(y, 1, p.values[dayOfYear])
	case p.has[weekOfYear]:
		return inWeek(hybridDate(y, 1, 1), p.values[weekOfYear], p.or(weekday, 1))
	case p.has[weekOfMonth]:
		return inWeek(first, p.values[weekOfMonth], p.or(weekday, 1))
	case p.has[weekday] || p.has[weekdayInMonth]:
		ahead := (p.or(weekday, 1) + 6 - int64(first.Weekday())) % 7
		return first.AddDate(0, 0, int(ahead+7*(p.or(weekdayInMonth, 1)-1)))
	default:
		return first
	}
}

var gregorianStart = dateOf(1582, 10, 15)

// hybridDate is dateOf, but by the Julian calendar before the Gregorian began.
func hybridDate(year, month, day int64) time.Time {
	date := dateOf(year, month, day)
	if !date.Before(gregorianStart) {
		return date
	}
	// The calendars drift apart by the leap days of three centuries in four.
	century := dateOf(year, month-2, 1).Year()
	if century < 0 {
		century -= 99
	}
	century /= 100
	return date.AddDate(0, 0, century-century>>2-2)
}

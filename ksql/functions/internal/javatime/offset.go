package javatime

import (
	"strings"
	"time"
)

const maxOffset = 18 * 60 * 60

// offset is a zone's distance from UTC in digits. The five styles are
// +01 or +0130, +0100, +01:00, +0100 or +010030, and +01:00 or +01:00:30.
type offset struct {
	style int
	zulu  bool // zero is Z
}

var isoOffset = offset{style: 5, zulu: true}

func (o offset) separator() string {
	if o.style == 3 || o.style == 5 {
		return ":"
	}
	return ""
}

func (o offset) format(dst []byte, m moment) ([]byte, bool) {
	_, seconds := m.Zone()
	return o.append(dst, seconds), m.parts&zone != 0
}

func (o offset) append(dst []byte, seconds int) []byte {
	if seconds == 0 && o.zulu {
		return append(dst, 'Z')
	}
	dst, size := appendSign(dst, seconds)
	dst = appendPadded(dst, size/3600, 2)
	if o.style > 1 || size/60%60 != 0 {
		dst = appendPadded(append(dst, o.separator()...), size/60%60, 2)
	}
	if o.style > 3 && size%60 != 0 {
		dst = appendPadded(append(dst, o.separator()...), size%60, 2)
	}
	return dst
}

func appendSign(dst []byte, seconds int) (_ []byte, size int64) {
	if seconds < 0 {
		return append(dst, '-'), int64(-seconds)
	}
	return append(dst, '+'), int64(seconds)
}

func (o offset) parse(p *parser) bool {
	seconds, ok := o.read(p)
	return ok && p.setOffset(seconds)
}

func (o offset) read(p *parser) (int, bool) {
	if p.accept(string(o.append(nil, 0))) {
		return 0, true
	}
	sign := p.sign()
	hours, ok := p.digits(2)
	minutes, hasMinutes := p.sixtieths(o.separator())
	var seconds int64
	if hasMinutes && o.style > 3 {
		seconds, _ = p.sixtieths(o.separator())
	}
	return sign * int(hours*3600+minutes*60+seconds), ok && sign != 0 && (hasMinutes || o.style == 1)
}

// sign consumes a plus or a minus, or returns 0.
func (p *parser) sign() int {
	switch {
	case p.accept("+"):
		return 1
	case p.accept("-"):
		return -1
	default:
		return 0
	}
}

// sixtieths consumes a separator with two digits of minutes or seconds, or nothing.
func (p *parser) sixtieths(separator string) (int64, bool) {
	before := p.rest
	if p.accept(separator) {
		if n, ok := p.digits(2); ok && n < 60 {
			return n, true
		}
	}
	p.rest = before
	return 0, false
}

func (p *parser) setOffset(seconds int) bool {
	p.offset = time.FixedZone("", seconds)
	return max(seconds, -seconds) <= maxOffset
}

// gmtOffset is an offset such as GMT+1, or in full GMT+01:00.
type gmtOffset struct{ full bool }

func (g gmtOffset) format(dst []byte, m moment) ([]byte, bool) {
	_, seconds := m.Zone()
	text := prefixedOffset("GMT", seconds)
	if !g.full {
		text = strings.Replace(strings.Replace(strings.TrimSuffix(text, ":00"), "+0", "+", 1), "-0", "-", 1)
	}
	return append(dst, text...), m.parts&zone != 0
}

func prefixedOffset(prefix string, seconds int) string {
	if seconds == 0 {
		return prefix
	}
	return string(isoOffset.append([]byte(prefix), seconds))
}

func (g gmtOffset) parse(p *parser) bool {
	if !p.accept("GMT") {
		return false
	}
	sign := p.sign()
	if sign == 0 {
		return p.setOffset(0)
	}
	width := 2
	if !g.full && p.countDigits() == 1 {
		width = 1
	}
	hours, ok := p.digits(width)
	minutes, hasMinutes := p.sixtieths(":")
	seconds, _ := p.sixtieths(":")
	return ok && (hasMinutes || !g.full) && p.setOffset(sign*int(hours*3600+minutes*60+seconds))
}

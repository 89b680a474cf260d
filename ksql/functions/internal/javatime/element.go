package javatime

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type sequence []element

func (s sequence) format(dst []byte, m moment) (_ []byte, ok bool) {
	for _, e := range s {
		if dst, ok = e.format(dst, m); !ok {
			return dst, false
		}
	}
	return dst, true
}

func (s sequence) parse(p *parser) bool {
	for _, e := range s {
		if !e.parse(p) {
			return false
		}
	}
	return true
}

// optional is a section in square brackets, which is left out if it fails.
type optional struct{ sequence }

func (o optional) format(dst []byte, m moment) ([]byte, bool) {
	if longer, ok := o.sequence.format(dst, m); ok {
		return longer, true
	}
	return dst, true
}

func (o optional) parse(p *parser) bool {
	if before := *p; !o.sequence.parse(p) {
		*p = before
	}
	return true
}

type literal string

func (l literal) format(dst []byte, _ moment) ([]byte, bool) { return append(dst, l...), true }

func (l literal) parse(p *parser) bool { return p.accept(string(l)) }

// padded is an element with spaces before it, to make up a width.
type padded struct {
	element
	width int
}

func (e padded) format(dst []byte, m moment) ([]byte, bool) {
	start := len(dst)
	dst, ok := e.element.format(dst, m)
	missing := e.width - utf8.RuneCount(dst[start:])
	if !ok || missing < 0 {
		return dst, false
	}
	return slices.Insert(dst, start, []byte(strings.Repeat(" ", missing))...), true
}

func (e padded) parse(p *parser) bool {
	if len(p.rest) < e.width {
		return false
	}
	after := p.rest[e.width:]
	p.rest = strings.TrimLeft(p.rest[:e.width], " ")
	ok := e.element.parse(p) && p.rest == ""
	p.rest = after
	return ok
}

// name shows a field as a word.
type name struct {
	field field
	words []string
}

func (n name) format(dst []byte, m moment) ([]byte, bool) {
	value, ok := m.get(n.field)
	return append(dst, n.words[value-fields[n.field].min]...), ok
}

func (n name) parse(p *parser) bool {
	// Of the narrow names that are alike, Java takes the last.
	for i, word := range slices.Backward(n.words) {
		if p.accept(word) {
			return p.set(n.field, int64(i)+fields[n.field].min)
		}
	}
	return false
}

type signStyle uint8

const (
	noSign signStyle = iota
	signIfNegative
	signIfWide // also a plus, if there are more digits than the least
)

// number shows a field in digits.
type number struct {
	field              field
	minWidth, maxWidth int
	sign               signStyle
	base               int64 // of a two-digit year
	fraction           bool  // the digits are the first of nine
	reserved           int   // digits to leave for the numbers that follow
}

// reserveDigits lets a number of any width be followed directly by numbers of
// fixed width, as in yyyyMMdd.
func reserveDigits(elements sequence) {
	var first *number
	for _, e := range elements {
		n, _ := e.(*number)
		if first != nil && n != nil && n.minWidth == n.maxWidth {
			first.reserved += n.maxWidth
		} else {
			first = n
		}
	}
}

func (n *number) format(dst []byte, m moment) ([]byte, bool) {
	value, ok := m.get(n.field)
	size := max(value, -value)
	switch {
	case n.fraction:
		size /= n.unit()
	case n.base != 0:
		size %= 100
	case value < 0:
		dst = append(dst, '-')
	case n.sign == signIfWide && float64(value) >= math.Pow10(n.minWidth):
		dst = append(dst, '+')
	}
	return appendPadded(dst, size, n.minWidth), ok
}

// unit is the nanoseconds in the last digit of a fraction.
func (n *number) unit() int64 { return int64(math.Pow10(9 - n.maxWidth)) }

func appendPadded(dst []byte, n int64, width int) []byte {
	var scratch [20]byte
	digits := strconv.AppendInt(scratch[:0], n, 10)
	for range width - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

func (n *number) parse(p *parser) bool {
	negative := n.sign != noSign && p.accept("-")
	positive := n.sign == signIfWide && !negative && p.accept("+")
	width := min(max(p.countDigits()-n.reserved, n.minWidth), n.maxWidth)
	value, ok := p.digits(width)
	switch {
	case !ok, negative && value == 0:
		return false
	case negative:
		value = -value
	case n.sign == signIfWide && positive != (width > n.minWidth):
		return false
	case n.fraction:
		value *= n.unit()
	}
	return p.set(n.field, n.base+value)
}

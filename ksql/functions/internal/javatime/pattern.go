// Package javatime formats and parses times by Java's patterns, in US English.
//
// A [Pattern] follows java.time's DateTimeFormatter, and a [LenientPattern] the
// older SimpleDateFormat, as of Java 17. Only the letter v is missing. Both
// are immutable and safe for concurrent use.
package javatime

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Pattern is a compiled pattern of DateTimeFormatter.
type Pattern struct {
	source   string
	elements sequence
}

// An element is a part of a pattern.
type element interface {
	// format appends the element's text. It fails if m lacks what it shows.
	format(dst []byte, m moment) ([]byte, bool)
	// parse consumes the element's text. If it fails, p is no longer of use.
	parse(p *parser) bool
}

// Parts says which parts of a time.Time are meant.
type Parts uint8

// The parts. A TIMESTAMP has them all.
const (
	Date Parts = 1 << iota
	Clock
	zone
	Instant = Date | Clock | zone
)

type moment struct {
	time.Time
	parts Parts
}

// Format spells t. It fails if the pattern shows more than the given parts.
func (p *Pattern) Format(t time.Time, parts Parts) (string, error) {
	text, ok := p.elements.format(make([]byte, 0, 32), moment{t, parts})
	if !ok {
		return "", fmt.Errorf("the pattern %q has a field that the value lacks, or that is too wide for it", p.source)
	}
	return string(text), nil
}

// maxPatternLength bounds the nesting of optional sections, and padding.
const maxPatternLength = 1000

func checkLength(pattern string) error {
	if len(pattern) > maxPatternLength {
		return fmt.Errorf("the pattern has %d bytes, and the limit is %d", len(pattern), maxPatternLength)
	}
	return nil
}

// Compile reads a pattern.
func Compile(pattern string) (*Pattern, error) {
	if err := checkLength(pattern); err != nil {
		return nil, err
	}
	c := compiler{rest: pattern}
	elements, err := c.section(false)
	if err != nil {
		return nil, fmt.Errorf("bad pattern %q: %w", pattern, err)
	}
	return &Pattern{pattern, elements}, nil
}

type compiler struct{ rest string }

// section compiles to the end of the pattern, or to the ] that ends an optional section.
func (c *compiler) section(nested bool) (sequence, error) {
	var elements sequence
	for c.rest != "" {
		if nested && c.rest[0] == ']' {
			c.rest = c.rest[1:]
			break
		}
		e, err := c.element()
		if err != nil {
			return nil, err
		}
		elements = append(elements, e)
	}
	reserveDigits(elements)
	return elements, nil
}

func (c *compiler) element() (e element, err error) {
	switch first := c.rest[0]; {
	case first == 'p':
		return c.padded()
	case isLetter(first):
		return letterElement(first, c.run())
	case first == '\'':
		var text string
		text, c.rest, err = cutQuoted(c.rest)
		return literal(text), err
	case first == '[':
		c.rest = c.rest[1:]
		elements, err := c.section(true)
		return optional{elements}, err
	case strings.IndexByte("]{}#", first) >= 0:
		return nil, fmt.Errorf("%c must be in single quotes", first)
	default:
		var text string
		text, c.rest = cutPlain(c.rest)
		return literal(text), nil
	}
}

func (c *compiler) padded() (element, error) {
	width := c.run()
	if c.rest == "" || !isLetter(c.rest[0]) {
		return nil, errors.New("p must be followed by the field that it pads")
	}
	e, err := c.element()
	return padded{e, width}, err
}

// run consumes a letter and its repeats, and counts them.
func (c *compiler) run() int {
	count := len(c.rest) - len(strings.TrimLeft(c.rest, c.rest[:1]))
	c.rest = c.rest[count:]
	return count
}

// cutQuoted reads text in single quotes, where two together stand for one.
func cutQuoted(s string) (text, rest string, err error) {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] != '\'':
		case i+1 < len(s) && s[i+1] == '\'':
			i++
		case i == 1:
			return "'", s[2:], nil
		default:
			return strings.ReplaceAll(s[1:i], "''", "'"), s[i+1:], nil
		}
	}
	return "", "", errors.New("a single quote is not closed")
}

// cutPlain reads a character that stands for itself, with any that follow and are not ASCII.
func cutPlain(s string) (text, rest string) {
	end := 1
	for end < len(s) && s[end] >= 0x80 {
		end++
	}
	return s[:end], s[end:]
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

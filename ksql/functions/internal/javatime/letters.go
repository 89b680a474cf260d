package javatime

import (
	"fmt"
	"strings"
)

// letterFields holds the field that each letter shows, other than for zones.
var letterFields = map[byte]field{
	'G': era, 'u': year, 'y': yearOfEra, 'Y': weekYear, 'Q': quarter, 'q': quarter, 'M': month, 'L': month,
	'w': weekOfYear, 'W': weekOfMonth, 'D': dayOfYear, 'd': dayOfMonth, 'g': julianDay,
	'E': weekday, 'e': weekday, 'c': weekday, 'F': weekdayInMonth,
	'a': halfDay, 'B': dayPeriod, 'H': hour, 'k': clockHour, 'K': hourOfHalfDay, 'h': clockHourOfHalfDay,
	'm': minute, 's': second, 'S': nano, 'n': nano, 'A': milliOfDay, 'N': nanoOfDay,
}

// maxDigits is the width of the widest number.
const maxDigits = 19

// letterElement returns the element for a letter that is written count times.
func letterElement(letter byte, count int) (element, error) {
	if _, known := letterFields[letter]; !known && strings.IndexByte("VzOXxZ", letter) < 0 {
		return nil, fmt.Errorf("%c is not a pattern letter; put text in single quotes", letter)
	}
	e := fieldElement(letter, count)
	if e == nil {
		e = zoneElement(letter, count)
	}
	if e == nil || count > maxDigits {
		return nil, fmt.Errorf("%c cannot be written %d times", letter, count)
	}
	return e, nil
}

func fieldElement(letter byte, count int) element {
	f := letterFields[letter]
	is := func(letters string) bool { return strings.IndexByte(letters, letter) >= 0 }
	switch {
	case is("uyY") && count == 2:
		return &number{field: f, minWidth: 2, maxWidth: 2, base: 2000}
	case is("uyY") && count >= 4:
		return &number{field: f, minWidth: count, maxWidth: maxDigits, sign: signIfWide}
	case is("uyYg"), is("QqMLDdFHkKhms") && count == 1:
		return &number{field: f, minWidth: count, maxWidth: maxDigits, sign: signIfNegative}
	case is("QqMLdHkKhmswe") && count == 2, is("Wec") && count == 1:
		return &number{field: f, minWidth: count, maxWidth: count}
	case is("w") && count == 1:
		return &number{field: f, minWidth: 1, maxWidth: 2}
	case is("D") && count <= 3:
		return &number{field: f, minWidth: count, maxWidth: 3}
	case is("AnN"):
		return &number{field: f, minWidth: count, maxWidth: maxDigits}
	case is("S") && count <= 9:
		return &number{field: f, minWidth: count, maxWidth: count, fraction: true}
	case is("GE") && count <= 5, is("QqMLec") && 3 <= count && count <= 5, is("a") && count == 1, is("B") && (count == 1 || count == 4 || count == 5):
		return name{f, names[f][max(count, 3)-3]}
	default:
		return nil
	}
}

func zoneElement(letter byte, count int) element {
	switch {
	case letter == 'V' && count == 2:
		return zoneID{}
	case letter == 'z' && count <= 4:
		return zoneName{full: count == 4}
	case letter == 'O' && (count == 1 || count == 4), letter == 'Z' && count == 4:
		return gmtOffset{full: count == 4}
	case letter == 'X' && count <= 5, letter == 'Z' && count == 5:
		return offset{style: count, zulu: true}
	case letter == 'x' && count <= 5:
		return offset{style: count}
	case letter == 'Z' && count <= 3:
		return offset{style: 2}
	default:
		return nil
	}
}

// names holds the short, full and narrow names of a field's values, from its least.
var names = map[field][3][]string{
	era:     {{"BC", "AD"}, {"Before Christ", "Anno Domini"}, {"B", "A"}},
	halfDay: {{"AM", "PM"}},
	dayPeriod: {
		{"midnight", "noon", "in the morning", "in the afternoon", "in the evening", "at night"},
		{"midnight", "noon", "in the morning", "in the afternoon", "in the evening", "at night"},
		{"mi", "n", "in the morning", "in the afternoon", "in the evening", "at night"},
	},
	quarter: {{"Q1", "Q2", "Q3", "Q4"}, {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}, {"1", "2", "3", "4"}},
	month:   abbreviated("January February March April May June July August September October November December"),
	weekday: abbreviated("Sunday Monday Tuesday Wednesday Thursday Friday Saturday"),
}

func abbreviated(full string) (styles [3][]string) {
	for name := range strings.FieldsSeq(full) {
		for i, text := range []string{name[:3], name, name[:1]} {
			styles[i] = append(styles[i], text)
		}
	}
	return styles
}

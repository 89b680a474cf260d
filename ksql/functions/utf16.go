package functions

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Java counts and cuts text in UTF-16 code units, of which an emoji has two.

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func countUnits(s string) (count int) {
	for _, r := range s {
		count += utf16.RuneLen(r)
	}
	return count
}

func toUnits(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for _, r := range s {
		units = utf16.AppendRune(units, r)
	}
	return units
}

// fromUnits turns half of a character into a question mark, as Java does when it writes UTF-8.
func fromUnits(units []uint16) string {
	text := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if utf16.IsSurrogate(r) {
			if r = '?'; i+1 < len(units) {
				if pair := utf16.DecodeRune(rune(units[i]), rune(units[i+1])); pair != unicode.ReplacementChar {
					r, i = pair, i+1
				}
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text)
}

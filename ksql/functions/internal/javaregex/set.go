package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A set holds characters, as spans that are in order and do not touch.
type set []span

type span struct{ lo, hi rune }

func single(r rune) set { return set{{r, r}} }

// spans makes a set from the first and last character of each span: "azAZ".
func spans(ends string) (s set) {
	for pair := range slices.Chunk([]rune(ends), 2) {
		s = append(s, span{pair[0], pair[1]})
	}
	return union(s)
}

func tables(all ...*unicode.RangeTable) (s set) {
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			s = append(s, span{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			s = append(s, span{r, r})
		}
	}
	for _, table := range all {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(s)
}

func union(sets ...set) (joined set) {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	for _, next := range all {
		if last := len(joined) - 1; last >= 0 && next.lo <= joined[last].hi+1 {
			joined[last].hi = max(joined[last].hi, next.hi)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

func (s set) complement() (gaps set) {
	var from rune
	for _, next := range s {
		if next.lo > from {
			gaps = append(gaps, span{from, next.lo - 1})
		}
		from = next.hi + 1
	}
	if from <= unicode.MaxRune {
		gaps = append(gaps, span{from, unicode.MaxRune})
	}
	return gaps
}

func (s set) intersection(other set) set {
	return union(s.complement(), other.complement()).complement()
}

// lastCased is past the last character that has another case.
const lastCased = 0x1F000

// inAnyCase adds the other cases of the characters, as far as both are within a limit.
func (s set) inAnyCase(limit rune) set {
	var others set
	for _, each := range s {
		for r := each.lo; r <= min(each.hi, limit); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, span{other, other})
				}
			}
		}
	}
	return union(s, others)
}

// String spells the set in regexp2's syntax.
func (s set) String() string {
	switch {
	case len(s) == 0:
		return "(?!)"
	case len(s) == 1 && s[0].lo == s[0].hi:
		return escaped(s[0].lo)
	}
	var text strings.Builder
	for _, each := range s {
		text.WriteString(escaped(each.lo) + "-" + escaped(each.hi))
	}
	return "[" + text.String() + "]"
}

func escaped(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }

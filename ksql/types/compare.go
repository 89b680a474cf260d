package types

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

// Equal reports whether two values of one type are the same value. Unlike
// SQL's =, it holds for two NULLs and for two NaNs.
func Equal(a, b Value) bool {
	if a.kind != b.kind {
		return false
	}
	switch a.kind {
	case String:
		return a.Text() == b.Text()
	case Array:
		return slices.EqualFunc(a.Elems(), b.Elems(), Equal)
	case Struct:
		return slices.EqualFunc(a.Fields(), b.Fields(), Equal)
	case Map:
		return equalMaps(a.Entries(), b.Entries())
	default:
		return Compare(a, b) == 0
	}
}

func equalMaps(a, b []Entry) bool {
	if len(a) != len(b) {
		return false
	}
	if len(a) > 16 { // Searching for each key would take time by the square.
		a, b = inKeyOrder(a), inKeyOrder(b)
	}
	for i, want := range a {
		matches := func(e Entry) bool { return Equal(e.Key, want.Key) && Equal(e.Value, want.Value) }
		if !matches(b[i]) && !slices.ContainsFunc(b, matches) {
			return false
		}
	}
	return true
}

// inKeyOrder sorts by the keys that are text, as nearly all are.
func inKeyOrder(entries []Entry) []Entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Compare(a.Key.Text(), b.Key.Text()) })
}

// Compare orders two values of one kind, which is not nested, as Java does.
func Compare(a, b Value) int {
	switch a.kind {
	case Double:
		return compareDoubles(a.Float(), b.Float())
	case Decimal:
		return a.Decimal().Cmp(b.Decimal())
	case String:
		return compareUTF16(a.Text(), b.Text())
	case Bytes:
		return slices.CompareFunc(a.Bytes(), b.Bytes(), func(x, y byte) int { return cmp.Compare(int8(x), int8(y)) })
	default:
		return cmp.Compare(a.word, b.word)
	}
}

// compareDoubles puts -0.0 before 0.0, and NaN after everything.
func compareDoubles(a, b float64) int {
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return cmp.Compare(b, a)
	case a == b:
		return cmp.Compare(math.Copysign(1, a), math.Copysign(1, b))
	default:
		return cmp.Compare(a, b)
	}
}

// compareUTF16 orders by UTF-16 code units, in which the characters past
// U+FFFF come before those from U+E000 on.
func compareUTF16(a, b string) int {
	for a != "" && b != "" {
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if x != y {
			return cmp.Compare(utf16Rank(x), utf16Rank(y))
		}
		a, b = a[xSize:], b[ySize:]
	}
	return cmp.Compare(len(a), len(b))
}

func utf16Rank(r rune) rune {
	if 0xE000 <= r && r <= 0xFFFF {
		return r + utf8.MaxRune
	}
	return r
}

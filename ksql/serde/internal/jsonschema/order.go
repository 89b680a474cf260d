package jsonschema

import (
	"cmp"
	"slices"
	"unicode/utf16"
)

// sortAsJava puts items in the order of a HashMap that was given their names
// one by one. Properties pass through one, so it decides the order of inferred
// columns and the text of a derived schema.
func sortAsJava[T any](items []T, name func(T) string) {
	buckets := uint32(16)
	for uint32(len(items)) > buckets/4*3 {
		buckets *= 2
	}
	bucket := func(item T) uint32 {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(name(item))) {
			hash = 31*hash + uint32(unit)
		}
		return (hash ^ hash>>16) % buckets
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(bucket(a), bucket(b)) })
}

package functions

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// smallSet is the size up to which a search is quicker than a hash table.
const smallSet = 16

// A set holds different values in the order in which they were added.
type set struct {
	values []types.Value
	places map[int32][]int // by hash, once the set is no longer small
}

func setOf(lists ...[]types.Value) *set {
	s := new(set)
	for _, list := range lists {
		for _, v := range list {
			s.add(v)
		}
	}
	return s
}

// Membership returns a test of whether a value is one of some, which takes no longer if they are many.
func Membership(values []types.Value) func(types.Value) bool {
	s := setOf(values)
	return func(v types.Value) bool { return s.index(v) >= 0 }
}

// index returns a value's place, or -1.
func (s *set) index(v types.Value) int {
	if s.places == nil {
		return indexOf(s.values, v)
	}
	for _, i := range s.places[hashCode(v)] {
		if types.Equal(s.values[i], v) {
			return i
		}
	}
	return -1
}

// add returns a value's place, which is at the end if it is new.
func (s *set) add(v types.Value) int {
	if i := s.index(v); i >= 0 {
		return i
	}
	s.values = append(s.values, v)
	last := len(s.values) - 1
	if last == smallSet {
		s.places = map[int32][]int{}
		for i := range last {
			s.place(i)
		}
	}
	if s.places != nil {
		s.place(last)
	}
	return last
}

func (s *set) place(i int) {
	hash := hashCode(s.values[i])
	s.places[hash] = append(s.places[hash], i)
}

func indexOf(list []types.Value, v types.Value) int {
	return slices.IndexFunc(list, func(elem types.Value) bool { return types.Equal(elem, v) })
}

func contains(list []types.Value, v types.Value) bool { return indexOf(list, v) >= 0 }

// A mapBuilder makes a MAP in which the last value for a key wins.
type mapBuilder struct {
	keys    set
	entries []types.Entry
}

// put reports whether the key is new.
func (m *mapBuilder) put(key, value types.Value) bool {
	if i := m.keys.add(key); i < len(m.entries) {
		m.entries[i].Value = value
		return false
	}
	m.entries = append(m.entries, types.Entry{Key: key, Value: value})
	return true
}

func (m *mapBuilder) value() types.Value { return types.NewMap(m.entries) }

// MapOf returns a MAP of some entries. Of those with equal keys, the last value wins. It may reuse the slice.
func MapOf(entries []types.Entry) types.Value {
	if len(entries) > smallSet {
		var m mapBuilder
		for _, e := range entries {
			m.put(e.Key, e.Value)
		}
		return m.value()
	}
	unique := entries[:0]
	for _, e := range entries {
		if i := slices.IndexFunc(unique, func(u types.Entry) bool { return types.Equal(u.Key, e.Key) }); i >= 0 {
			unique[i].Value = e.Value
		} else {
			unique = append(unique, e)
		}
	}
	return types.NewMap(unique)
}

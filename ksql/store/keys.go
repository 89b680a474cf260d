package store

import "bytes"

// A Space is a set of keys that is apart from all others.
type Space byte

// The values of the spaces are part of the stored format.
const (
	Catalog Space = 'c' // streams, tables, queries and connectors
	Log     Space = 'l' // topics and their records
	Offsets Space = 'o' // how far each query and generator has come
	Schemas Space = 'r' // the schema registry
	State   Space = 's' // what queries remember
)

// A Range is the keys from From up to, but not including, To. A nil To has no
// end, so the zero Range is a whole space.
type Range struct {
	From, To []byte
}

// Prefix returns the range of the keys that begin with prefix.
func Prefix(prefix []byte) Range {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] != 0xff {
			to := bytes.Clone(prefix[:i+1])
			to[i]++
			return Range{From: prefix, To: to}
		}
	}
	return Range{From: prefix}
}

func (r Range) empty() bool {
	return r.To != nil && bytes.Compare(r.From, r.To) >= 0
}

func (s Space) key(key []byte) []byte {
	return append(append(make([]byte, 0, 1+len(key)), byte(s)), key...)
}

func (s Space) bounds(r Range) (lower, upper []byte) {
	if r.To == nil {
		return s.key(r.From), []byte{byte(s) + 1}
	}
	return s.key(r.From), s.key(r.To)
}

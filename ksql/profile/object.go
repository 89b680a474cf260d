package profile

import (
	"slices"
	"strings"
	"unicode"

	"ksqlworkbench/ksql/types"
)

const (
	// MaxMembers is how many names an object can have over all its values.
	MaxMembers = 1000
	// An object with more names than this, few of them in any one value, has data for keys.
	manyMembers = 20
)

// object is the members of the objects in one place.
type object struct {
	count    int
	families []*family
	byName   map[string]*family
	names    int
	overflow *Shape // the values of the members past MaxMembers
}

// A family is the members whose names differ only in case. A column named in
// upper case reads any of them.
type family struct {
	upper     string
	spellings []*spelling
	count     int  // of the objects that have one
	last      int  // the last of those
	together  bool // one object has two
}

type spelling struct {
	key   string
	count int
	shape Shape
}

// member returns the shape for a member of the newest object.
func (o *object) member(key string) *Shape {
	f, s := o.find(key)
	if s == nil {
		return o.overflow
	}
	if f.last == o.count {
		f.together = true
	} else {
		f.count, f.last = f.count+1, o.count
	}
	s.count++
	return &s.shape
}

// find adds a name that is new or, if there is no room, prepares the overflow.
func (o *object) find(key string) (*family, *spelling) {
	upper := strings.ToUpper(key)
	f := o.byName[upper]
	if f != nil {
		if i := slices.IndexFunc(f.spellings, func(s *spelling) bool { return s.key == key }); i >= 0 {
			return f, f.spellings[i]
		}
	}
	if o.names == MaxMembers {
		o.overflowWith(&Shape{})
		return nil, nil
	}
	if f == nil {
		if o.byName == nil {
			o.byName = map[string]*family{}
		}
		f = &family{upper: upper}
		o.byName[upper], o.families = f, append(o.families, f)
	}
	s := &spelling{key: key}
	f.spellings, o.names = append(f.spellings, s), o.names+1
	return f, s
}

func (o *object) overflowWith(values *Shape) {
	if o.overflow == nil {
		o.overflow = new(Shape)
	}
	o.overflow.merge(values)
}

func (o *object) merge(other *object) {
	o.count += other.count
	if other.overflow != nil {
		o.overflowWith(other.overflow)
	}
	for _, theirs := range other.families {
		for _, from := range theirs.spellings {
			if _, to := o.find(from.key); to != nil {
				to.count += from.count
				to.shape.merge(&from.shape)
			} else {
				o.overflowWith(&from.shape)
			}
		}
		if ours := o.byName[theirs.upper]; ours != nil {
			ours.count += theirs.count
			ours.together = ours.together || theirs.together
		}
	}
}

// isMap reports whether the keys are data, or a STRUCT could not name them all.
func (o *object) isMap() bool {
	return o.keysAreData() || slices.ContainsFunc(o.families, func(f *family) bool { return !isName(f.upper) })
}

// keysAreData holds for keys that all start with a digit, or that seldom come again.
func (o *object) keysAreData() bool {
	uses, numbered := 0, true
	for _, f := range o.families {
		uses += f.count
		numbered = numbered && strings.IndexFunc(f.upper, unicode.IsDigit) == 0
	}
	sparse := len(o.families) > manyMembers && uses*10 < o.count*len(o.families)
	return numbered || sparse || o.overflow != nil
}

func (o *object) sqlType() types.Type {
	if o.isMap() {
		return types.MapOf(types.Of(types.String), o.values().Type())
	}
	var fields []types.Field
	for _, m := range o.members(nil) {
		fields = append(fields, types.Field{Name: m.Name, Type: m.Shape.Type()})
	}
	return types.StructOf(fields...)
}

// values returns the shape of all members' values.
func (o *object) values() *Shape {
	all := new(Shape)
	if o.overflow != nil {
		all.merge(o.overflow)
	}
	for _, f := range o.families {
		all.merge(f.shape())
	}
	return all
}

func (f *family) shape() *Shape {
	if len(f.spellings) == 1 {
		return &f.spellings[0].shape
	}
	all := new(Shape)
	for _, s := range f.spellings {
		all.merge(&s.shape)
	}
	return all
}

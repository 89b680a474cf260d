package profile

import (
	"strconv"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Member is a column, or a STRUCT's field, that reads a member of JSON objects.
type Member struct {
	// Name is as the catalog keeps it. [syntax.QuoteName] writes it in a statement.
	Name string
	// Key is the member's name in the JSON or, if Name reads several, the first.
	Key   string
	Shape *Shape
	// Note says why the name is not the obvious one, or is empty.
	Note string
}

// Members returns the columns that read the objects so far, in order of first
// appearance. It leaves out the members that [Shape.Unreadable] names.
func (s *Shape) Members() []Member { return s.object.members(types.IsPseudocolumn) }

// Columns is Members as a schema.
func (s *Shape) Columns() types.Schema {
	var columns types.Schema
	for _, m := range s.Members() {
		columns = append(columns, types.Column{Name: m.Name, Type: m.Shape.Type()})
	}
	return columns
}

// Unreadable returns the members for which there can be no column: those named
// as a pseudocolumn is, with nothing, or with space around. More is true if there were
// further names after the first [MaxMembers].
func (s *Shape) Unreadable() (keys []string, more bool) {
	for _, f := range s.object.families {
		for _, spelled := range f.spellings {
			if !isName(spelled.key) || types.IsPseudocolumn(spelled.key) {
				keys = append(keys, spelled.key)
			}
		}
	}
	return keys, s.object.overflow != nil
}

// members names the object's members, avoiding any name that is taken.
func (o *object) members(taken func(string) bool) []Member {
	var members []Member
	for _, f := range o.families {
		if isName(f.upper) {
			members = append(members, f.members(taken != nil && taken(f.upper))...)
		}
	}
	return members
}

func (f *family) members(upperTaken bool) []Member {
	first := f.spellings[0]
	switch {
	case upperTaken:
	case len(f.spellings) == 1:
		name := Name(first.key)
		return []Member{{name, first.key, &first.shape, whyQuoted(name)}}
	case !f.together:
		return []Member{{f.upper, first.key, f.shape(), "Reads " + f.keys()}}
	}
	var members []Member
	for _, s := range f.spellings {
		m := Member{s.key, s.key, &s.shape, "Keeps its case, to tell " + f.keys() + " apart"}
		switch {
		case upperTaken && s.key == f.upper:
			continue
		case upperTaken:
			m.Note = f.upper + " is a pseudocolumn, so this keeps its case"
		case s.key == f.upper && s.count < f.count:
			m.Shape, m.Note = f.shape(), "Where it is missing, it reads any of "+f.keys()
		}
		members = append(members, m)
	}
	return members
}

func (f *family) keys() string {
	keys := make([]string, len(f.spellings))
	for i, s := range f.spellings {
		keys[i] = s.key
	}
	return strings.Join(keys, " and ")
}

// Name returns the name of a column that reads a member: in upper case if it
// then needs no backticks, and otherwise as it is.
func Name(key string) string {
	if upper := strings.ToUpper(key); syntax.QuoteName(upper) == upper && len(upper) == len(key) {
		return upper
	}
	return key
}

// FreeName returns name or, if a column or a pseudocolumn has it, name with a number.
func FreeName(name string, columns types.Schema) string {
	free := name
	for n := 2; columns.Index(free) >= 0 || types.IsPseudocolumn(free); n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}

func isName(key string) bool { return key != "" && key == strings.TrimSpace(key) }

func whyQuoted(name string) string {
	if syntax.IsReserved(name) {
		return "Reserved word, so it is quoted"
	}
	return ""
}

package profile

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

const (
	// maxFields is how many fields a profile lists. The statement has them all.
	maxFields     = 2000
	commonValues  = 4
	excerptLength = 60
)

// A Field is a column or a part of one, with what the rows have in it.
type Field struct {
	// Name is as a statement writes it. Depth is 0 for a column, and the parts of each field follow it.
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	// Type leaves out a STRUCT's fields.
	Type string `json:"type"`
	Key  bool   `json:"key,omitempty"`
	Note string `json:"note,omitempty"`
	// Of counts the rows or, inside an ARRAY or a MAP, the elements. Nulls are among those.
	Of    int `json:"of"`
	Nulls int `json:"nulls"`
	// Parts counts the fields of the STRUCT that it is or holds. If there are none, the rest
	// is about its values, or those of its elements.
	Parts    int     `json:"parts,omitempty"`
	Distinct int     `json:"distinct"`
	Common   []Count `json:"common,omitempty"`
	// Range has the least and the greatest number or time.
	Range []string `json:"range,omitempty"`
}

// A Count is how often a value occurs. The value is spelled by [types.Value.String], and cut short if it is long.
type Count struct {
	Value string  `json:"value"`
	Share float64 `json:"share"`
}

// remarks holds a note for each field that needs one, by its path.
type remarks map[string]string

func pathTo(parent, name string) string { return parent + "\x00" + name }

func (r remarks) add(path string, notes ...string) {
	r[path] = strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ". ")
}

func (r remarks) describe(path string, m Member) {
	r.add(path, m.Note, m.Shape.Note())
	for _, part := range m.Shape.parts() {
		r.describe(pathTo(path, part.Name), part)
	}
}

// parts returns the fields of the STRUCT that the shape is or holds.
func (s *Shape) parts() []Member {
	switch {
	case s.kinds == arrays:
		return s.elements().parts()
	case s.kinds != objects:
		return nil
	case s.object.isMap():
		return s.object.values().parts()
	default:
		return s.object.members(nil)
	}
}

func (t table) fields(remarks remarks) []Field {
	list := fieldList{remarks: remarks, fields: []Field{}}
	for i, c := range t.columns {
		list.add(Field{Name: c.Name, Key: c.Role == types.KeyRole}, c.Name, c.Type, t.column(i))
	}
	return list.fields
}

type fieldList struct {
	remarks remarks
	fields  []Field
}

func (l *fieldList) add(f Field, path string, t types.Type, values []types.Value) {
	if len(l.fields) == maxFields {
		return
	}
	f.Name, f.Type, f.Note = syntax.QuoteName(f.Name), t.Outline(), l.remarks[path]
	f.Of, f.Nulls = len(values), countIf(values, types.Value.IsNull)
	for ; t.Elem != nil; t = *t.Elem {
		values = elementsOf(values)
	}
	if f.Parts = len(t.Fields); f.Parts == 0 {
		f.summarize(slices.DeleteFunc(values, types.Value.IsNull))
	}
	l.fields = append(l.fields, f)
	for i, part := range t.Fields {
		parts := make([]types.Value, len(values))
		for r, v := range values {
			if !v.IsNull() {
				parts[r] = v.Fields()[i]
			}
		}
		l.add(Field{Name: part.Name, Depth: f.Depth + 1}, pathTo(path, part.Name), part.Type, parts)
	}
}

func elementsOf(values []types.Value) (elements []types.Value) {
	for _, v := range values {
		elements = append(elements, v.Elems()...)
		for _, entry := range v.Entries() {
			elements = append(elements, entry.Value)
		}
	}
	return elements
}

func (f *Field) summarize(values []types.Value) {
	counts := map[string]int{}
	var texts []string
	for _, v := range values {
		text := v.String()
		if counts[text]++; counts[text] == 1 {
			texts = append(texts, text)
		}
	}
	f.Distinct = len(counts)
	slices.SortStableFunc(texts, func(a, b string) int { return counts[b] - counts[a] })
	for _, text := range texts[:min(len(texts), commonValues)] {
		f.Common = append(f.Common, Count{excerpt(text), float64(counts[text]) / float64(len(values))})
	}
	if f.Distinct > 1 && (values[0].Kind().Numeric() || values[0].Kind().Temporal()) {
		f.Range = []string{slices.MinFunc(values, types.Compare).String(), slices.MaxFunc(values, types.Compare).String()}
	}
}

// excerpt has room for every digit of the widest DECIMAL that is inferred.
func excerpt(text string) string {
	if len(text) <= excerptLength || len(text) <= maxPrecision+2 && plainNumber.MatchString(text) {
		return text
	}
	return strings.ToValidUTF8(text[:excerptLength], "") + "…"
}

package serde

import (
	"fmt"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// maxRememberedNames bounds an objectReader's memory of member names.
const maxRememberedNames = 256

// An objectReader reads an object into a row's columns or a struct's fields.
//
// A field takes the member with exactly its name or, failing that, one whose
// name in upper case is the field's. So members are first all found, and only
// those that won are converted.
type objectReader struct {
	in     jx.Decoder
	fields []objectField
	places map[string]int
	// recent holds the names in the last object, in order. The next one most
	// likely has the same, and then no name is folded or looked up.
	recent []memberName
}

type objectField struct {
	name   string
	read   jsonReader // nil if the field is not wanted and any value is good
	wanted bool

	// In the object being read.
	raw   []byte
	exact bool
}

// A memberName has the places of the fields that it matches as written and in
// upper case, or -1.
type memberName struct {
	text          string
	exact, folded int
}

func newObjectReader(fields []types.Field, wanted []bool) *objectReader {
	o := &objectReader{fields: make([]objectField, len(fields)), places: map[string]int{}}
	for i, f := range fields {
		o.places[f.Name] = i
		o.fields[i] = objectField{name: f.Name, wanted: wanted[i]}
		if wanted[i] || f.Type.Kind != types.String {
			o.fields[i].read = newJSONReader(f.Type)
		}
	}
	return o
}

// findMembers notes each field's member. It fails if the object is not well-formed.
func (o *objectReader) findMembers(object []byte) error {
	for i := range o.fields {
		o.fields[i].raw, o.fields[i].exact = nil, false
	}
	o.in.ResetBytes(object)
	position := 0
	return o.in.ObjBytes(func(in *jx.Decoder, key []byte) error {
		name := o.resolve(key, position)
		position++
		raw, err := in.Raw()
		if name.exact >= 0 {
			o.fields[name.exact].raw, o.fields[name.exact].exact = raw, true
		}
		if name.folded >= 0 && !o.fields[name.folded].exact {
			o.fields[name.folded].raw = raw
		}
		return err
	})
}

func (o *objectReader) resolve(key []byte, position int) memberName {
	if position < len(o.recent) && o.recent[position].text == string(key) {
		return o.recent[position]
	}
	name := memberName{text: string(key)}
	name.exact, name.folded = o.place(name.text), o.place(strings.ToUpper(name.text))
	switch {
	case position < len(o.recent):
		o.recent[position] = name
	case position < maxRememberedNames:
		o.recent = append(o.recent, name)
	}
	return name
}

func (o *objectReader) place(name string) int {
	if i, ok := o.places[name]; ok {
		return i
	}
	return -1
}

// readFields converts what findMembers found. Its error begins with the field's name.
func (o *objectReader) readFields(values []types.Value) error {
	for i := range o.fields {
		f := &o.fields[i]
		if f.raw == nil || f.read == nil {
			continue
		}
		v, err := f.read(f.raw)
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		if f.wanted {
			values[i] = v
		}
	}
	return nil
}

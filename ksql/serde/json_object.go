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
	// label is what comes before the value in compact JSON, or empty if the name needs an escape.
	label string
}

func newObjectReader(fields []types.Field, wanted []bool) *objectReader {
	o := &objectReader{fields: make([]objectField, len(fields)), places: map[string]int{}}
	for i, f := range fields {
		o.places[f.Name] = i
		o.fields[i] = objectField{name: f.Name, wanted: wanted[i]}
		if wanted[i] {
			o.fields[i].read = newJSONReader(f.Type)
		} else {
			o.fields[i].read = newJSONChecker(f.Type)
		}
	}
	return o
}

// findMembers notes each field's member. It fails if the object is not well-formed.
func (o *objectReader) findMembers(object []byte) error {
	if o.followRecent(object) {
		return nil
	}
	o.forgetMembers()
	o.in.ResetBytes(object)
	position := 0
	return o.in.ObjBytes(func(in *jx.Decoder, key []byte) error {
		name := o.resolve(key, position)
		position++
		raw, err := in.Raw()
		o.note(&name, raw)
		return err
	})
}

// followRecent is findMembers for the usual object, which has the names of the last one, and no space
// but after a comma or a colon. It reports whether the object was such a one, and well-formed.
func (o *objectReader) followRecent(object []byte) bool {
	o.forgetMembers()
	rest := object[1:]
	for i := range o.recent {
		name := &o.recent[i]
		if name.label == "" || len(rest) <= len(name.label) || string(rest[:len(name.label)]) != name.label {
			return false
		}
		rest = skipSpace(rest[len(name.label):])
		size := o.sizeOfValue(rest)
		if size == 0 || size == len(rest) {
			return false
		}
		o.note(name, rest[:size])
		if rest[size] != ',' {
			return rest[size] == '}'
		}
		rest = skipSpace(rest[size+1:])
	}
	return false
}

func skipSpace(data []byte) []byte {
	if len(data) > 0 && data[0] == ' ' {
		return data[1:]
	}
	return data
}

// sizeOfValue returns the length of the well-formed value that data begins with, or zero.
func (o *objectReader) sizeOfValue(data []byte) int {
	if size := sizeOfPlainScalar(data); size > 0 || len(data) == 0 || data[0] <= ' ' {
		return size
	}
	o.in.ResetBytes(data)
	if raw, err := o.in.Raw(); err == nil {
		return len(raw)
	}
	return 0
}

func (o *objectReader) forgetMembers() {
	for i := range o.fields {
		o.fields[i].raw, o.fields[i].exact = nil, false
	}
}

func (o *objectReader) note(name *memberName, raw []byte) {
	if name.exact >= 0 {
		o.fields[name.exact].raw, o.fields[name.exact].exact = raw, true
	}
	if name.folded >= 0 && !o.fields[name.folded].exact {
		o.fields[name.folded].raw = raw
	}
}

func (o *objectReader) resolve(key []byte, position int) memberName {
	if position < len(o.recent) && o.recent[position].text == string(key) {
		return o.recent[position]
	}
	name := memberName{text: string(key)}
	name.exact, name.folded = o.place(name.text), o.place(strings.ToUpper(name.text))
	if quoted := `"` + name.text + `"`; sizeOfPlainScalar([]byte(quoted)) == len(quoted) {
		name.label = quoted + ":"
	}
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

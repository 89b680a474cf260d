package rowmap

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A field is one of a struct's, with what its tag says.
type field struct {
	goName string
	goType reflect.Type
	index  []int

	column     string
	exact, key bool
	declared   types.Type // zero unless the tag gives one
}

// A layout is the fields of a struct, with those of the structs that it embeds.
type layout struct {
	fields []field
	// partial lets there be columns that have no field.
	partial bool
}

// hasFields tells a struct that stands for a row or a STRUCT from one that is a value, such as a time.
func hasFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != valueType && !isText(t)
}

func layoutOf(t reflect.Type, at place) (l layout, err error) {
	if !hasFields(t) {
		return l, at.mismatch("it must be a struct with a field for each column")
	}
	if err := l.add(t, nil, at); err != nil {
		return l, err
	}
	if len(l.fields) == 0 && !l.partial {
		return l, at.mismatch("it has no exported fields")
	}
	return l, nil
}

func (l *layout) add(t reflect.Type, index []int, at place) error {
	for sf := range t.Fields() {
		f := field{goName: sf.Name, goType: sf.Type, index: slices.Concat(index, sf.Index)}
		tag, tagged := sf.Tag.Lookup("ksql")
		var err error
		switch embeds := sf.Anonymous && !tagged; {
		case tag == "-":
		case tag == "*" && sf.Name == "_":
			l.partial = true
		case embeds && hasFields(sf.Type):
			if err := l.add(sf.Type, f.index, at); err != nil {
				return err
			}
		case embeds && sf.Type.Kind() == reflect.Pointer && hasFields(sf.Type.Elem()):
			err = errors.New("embed the struct, and not a pointer to it")
		case sf.IsExported():
			err = l.addTagged(f, tag)
		case tagged:
			err = errors.New("it has a tag, but is not exported")
		}
		if err != nil {
			return place{field: at.field + "." + sf.Name}.mismatch("%v", err)
		}
	}
	return nil
}

func (l *layout) addTagged(f field, tag string) (err error) {
	parts := splitTag(tag)
	for _, option := range parts[1:] {
		switch text, isType := strings.CutPrefix(option, "type="); {
		case option == "key":
			f.key = true
		case option == "exact":
			f.exact = true
		case !isType:
			return fmt.Errorf("its tag has %q, which is not key, exact or type=…", option)
		default:
			if f.declared, err = syntax.ParseType(text); err != nil {
				return fmt.Errorf("its tag's %s: %w", option, err)
			}
		}
	}
	if strings.HasPrefix(parts[0], "type=") {
		return errors.New("its tag starts with the column's name, so put a comma before type=")
	}
	if f.column = cmp.Or(parts[0], f.goName); !f.exact {
		f.column = strings.ToUpper(f.column)
	}
	if i := slices.IndexFunc(l.fields, func(other field) bool { return other.column == f.column }); i >= 0 {
		return fmt.Errorf("the column %s is already that of %s", syntax.QuoteName(f.column), l.fields[i].goName)
	}
	l.fields = append(l.fields, f)
	return nil
}

// splitTag cuts at the commas that are not inside a type, as in MAP<STRING, DECIMAL(5, 2)>.
func splitTag(tag string) (parts []string) {
	depth, start := 0, 0
	for i, c := range tag {
		switch {
		case c == '(' || c == '<':
			depth++
		case c == ')' || c == '>':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(tag[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(tag[start:]))
}

// pair returns each column's field, or nil. Exact names come first, and then those that differ in case and underscores.
func (l layout) pair(columns []types.Field, at place) ([]*field, error) {
	paired := make([]*field, len(columns))
	for _, matches := range []func(*field, string) bool{(*field).isNamed, (*field).isLike} {
		for n := range l.fields {
			f := &l.fields[n]
			if slices.Contains(paired, f) {
				continue
			}
			for i, column := range columns {
				if paired[i] != nil || !matches(f, column.Name) {
					continue
				}
				if first := slices.Index(paired, f); first >= 0 {
					return nil, at.member(columns[first].Name, *f).mismatch("it also matches %s: name one of them in its tag", at.within(column.Name))
				}
				paired[i] = f
			}
		}
	}
	return paired, nil
}

func (f *field) isNamed(column string) bool { return f.column == column }

func (f *field) isLike(column string) bool {
	return !f.exact && strings.EqualFold(strings.ReplaceAll(f.column, "_", ""), strings.ReplaceAll(column, "_", ""))
}

// match is pair, where each field must have a column and, unless the layout is partial, each column a field.
func (l layout) match(columns []types.Field, at place) ([]*field, error) {
	paired, err := l.pair(columns, at)
	if err != nil {
		return nil, err
	}
	for n, f := range l.fields {
		if !slices.Contains(paired, &l.fields[n]) {
			return nil, place{field: at.field + "." + f.goName}.mismatch(
				"there is no column %s, only %s; tag the field `ksql:\"-\"` to leave it out", at.within(f.column), listed(columns))
		}
	}
	if i := slices.Index(paired, nil); i >= 0 && !l.partial {
		return nil, place{field: at.field}.mismatch(
			"it has no field for the column %s; add one, or the field _ struct{} `ksql:\"*\"` to leave such columns out", at.within(columns[i].Name))
	}
	return paired, nil
}

func listed(columns []types.Field) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = syntax.QuoteName(column.Name)
	}
	return strings.Join(names, ", ")
}

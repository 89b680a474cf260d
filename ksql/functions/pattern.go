package functions

import (
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

// Pattern is the type of a parameter or result, which may hold type variables.
type Pattern struct {
	form   form
	kind   types.Kind
	name   string    // of a type variable
	parts  []Pattern // element; key and value; fields; or a lambda's parameters and result
	fields []string  // the names of a STRUCT's parts
	// spelling is for a result whose digits are known.
	spelling string
}

type form uint8

const (
	ofKind form = iota
	typeVariable
	anyForm
	lambdaForm
	unitForm
)

// String spells the pattern as DESCRIBE FUNCTION does.
func (p Pattern) String() string {
	parts := mapped(p.parts, Pattern.String)
	for i, field := range p.fields {
		parts[i] = field + " " + parts[i]
	}
	switch {
	case p.spelling != "":
		return p.spelling
	case p.form == typeVariable:
		return p.name
	case p.form == anyForm:
		return "ANY"
	case p.form == unitForm:
		return "INTERVAL UNIT"
	case p.form == lambdaForm:
		return "LAMBDA (" + strings.Join(parts[:len(parts)-1], ", ") + ") => " + parts[len(parts)-1]
	case len(parts) > 0:
		return p.kind.String() + "<" + strings.Join(parts, ", ") + ">"
	case p.kind == types.Integer:
		return "INT"
	case p.kind == types.String:
		return "VARCHAR"
	default:
		return p.kind.String()
	}
}

// generic reports whether the pattern holds a type variable.
func (p Pattern) generic() bool {
	return p.form == typeVariable || slices.ContainsFunc(p.parts, Pattern.generic)
}

// bindings holds the type that each variable stands for in one call.
type bindings map[string]types.Type

// match reports whether t fits the pattern as it is, and binds variables.
func (b bindings) match(p Pattern, t types.Type) bool {
	switch {
	case p.form == lambdaForm || p.form == unitForm:
		return false
	case t.Kind == types.Null || p.form == anyForm:
		return true
	case p.form == typeVariable:
		if bound, ok := b[p.name]; ok {
			return bound.Equal(t)
		}
		b[p.name] = t
		return true
	case p.kind != t.Kind:
		return false
	case p.kind == types.Array:
		return b.match(p.parts[0], *t.Elem)
	case p.kind == types.Map:
		return b.match(p.parts[0], *t.Key) && b.match(p.parts[1], *t.Elem)
	case p.kind == types.Struct:
		return b.matchFields(p, t)
	default:
		return true
	}
}

func (b bindings) matchFields(p Pattern, t types.Type) bool {
	for i, name := range p.fields {
		if at := t.FieldIndex(name); at < 0 || !b.match(p.parts[i], t.Fields[at].Type) {
			return false
		}
	}
	return len(p.fields) == len(t.Fields)
}

// fill returns the type that a pattern stands for. A variable that only NULL
// was given for has the type of NULL.
func (b bindings) fill(p Pattern) types.Type {
	parts := mapped(p.parts, b.fill)
	switch {
	case p.form == typeVariable:
		return b[p.name]
	case p.kind == types.Array:
		return types.ArrayOf(parts[0])
	case p.kind == types.Map:
		return types.MapOf(parts[0], parts[1])
	case p.kind == types.Struct:
		fields := make([]types.Field, len(parts))
		for i, part := range parts {
			fields[i] = types.Field{Name: p.fields[i], Type: part}
		}
		return types.StructOf(fields...)
	default:
		return types.Of(p.kind)
	}
}

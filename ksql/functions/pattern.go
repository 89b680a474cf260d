package functions

import (
	"strings"

	"ksqlworkbench/ksql/types"
)

// Pattern is the type of a parameter or result, which may hold type variables.
type Pattern struct {
	form  form
	kind  types.Kind
	name  string    // of a type variable
	parts []Pattern // element; key and value; or a lambda's parameters and result
}

type form uint8

const (
	ofKind form = iota
	typeVariable
	lambdaForm
	unitForm
)

var (
	bigintType    = Pattern{kind: types.Bigint}
	stringType    = Pattern{kind: types.String}
	timestampType = Pattern{kind: types.Timestamp}
	typeT         = Pattern{form: typeVariable, name: "T"}
	typeR         = Pattern{form: typeVariable, name: "R"}
)

func arrayOf(elem Pattern) Pattern { return Pattern{kind: types.Array, parts: []Pattern{elem}} }

func lambdaOf(paramsThenResult ...Pattern) Pattern {
	return Pattern{form: lambdaForm, parts: paramsThenResult}
}

// String spells the pattern as DESCRIBE FUNCTION does.
func (p Pattern) String() string {
	parts := make([]string, len(p.parts))
	for i, part := range p.parts {
		parts[i] = part.String()
	}
	switch {
	case p.form == typeVariable:
		return p.name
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

// bindings holds the type that each variable stands for in one call.
type bindings map[string]types.Type

// match reports whether t fits the pattern as it is, and binds variables.
func (b bindings) match(p Pattern, t types.Type) bool {
	switch {
	case p.form == lambdaForm || p.form == unitForm:
		return false
	case t.Kind == types.Null:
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
	default:
		return true
	}
}

// fill returns the type that a pattern stands for.
func (b bindings) fill(p Pattern) types.Type {
	switch {
	case p.form == typeVariable:
		return b[p.name]
	case p.kind == types.Array:
		return types.ArrayOf(b.fill(p.parts[0]))
	case p.kind == types.Map:
		return types.MapOf(b.fill(p.parts[0]), b.fill(p.parts[1]))
	default:
		return types.Of(p.kind)
	}
}

package plan

import (
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// coerceAll brings the elements of an ARRAY, or the operands of IN, to one type.
//
// The first that is not NULL sets the sort of type, and the others can widen
// it. Only a constant can change its sort: '10' can be a number, and 10 text.
func coerceAll(all []compiled) ([]compiled, types.Type) {
	var common types.Type
	for _, x := range all {
		t := x.typ
		if x.constant {
			t = readAs(x.value(), t, common)
		}
		wider, ok := widerOf(common, t)
		if !ok {
			panic(syntax.Errorf(x.node, "this is %s, which does not go with the %s before it", x.typ, common).WithHint("CAST them to one type"))
		}
		common = wider
	}
	coerced := make([]compiled, len(all))
	for i, x := range all {
		coerced[i] = coerce(x, common)
	}
	return coerced, common
}

func coerce(x compiled, to types.Type) compiled {
	if !x.constant {
		return castTo(x, to)
	}
	v, err := convert(x.typ, to, coerceScalar).apply(x.value())
	if err != nil {
		refuse(x.node, "%v", err)
	}
	coerced := constant(v, to)
	coerced.node = x.node
	return coerced
}

// coerceScalar is CAST, but strict about what is a BOOLEAN and lenient about
// how a number is spelt.
func coerceScalar(from, to types.Type) conversion {
	if from.Kind != types.String || to.Kind != types.Boolean && !to.Kind.Numeric() {
		return castScalar(from, to)
	}
	return func(v types.Value) (types.Value, error) {
		if number, ok := numberIn(v.Text()); ok && to.Kind.Numeric() {
			return castNumber(number, to)
		}
		if truth, ok := parseBoolean(strings.TrimSpace(v.Text())); ok && to.Kind == types.Boolean {
			return types.NewBoolean(truth), nil
		}
		return types.Value{}, fmt.Errorf("%.60q is not a valid %s", v.Text(), to)
	}
}

// numberIn reads text as the narrowest number that holds it.
func numberIn(s string) (types.Value, bool) {
	s = strings.TrimSpace(s)
	for _, t := range []types.Type{integer, bigint} {
		if v, err := parseNumber(s, t); err == nil {
			return v, true
		}
	}
	d, err := types.ParseDecimal(s)
	return types.NewDecimal(d), err == nil
}

// readAs returns the type that a constant has where a wanted type is expected.
func readAs(v types.Value, own, wanted types.Type) types.Type {
	switch {
	case v.IsNull():
		return wantedOr(wanted, own)
	case own.Kind == types.String && wanted.Kind.Numeric():
		if number, ok := numberIn(v.Text()); ok {
			return literalType(number)
		}
		return wanted
	case own.Kind == types.String && (wanted.Kind == types.Boolean || wanted.Kind.Temporal()),
		wanted.Kind == types.String && (own.Kind == types.Boolean || own.Kind.Numeric()):
		return wanted
	case own.Kind != wanted.Kind:
		return own
	case own.Kind == types.Array:
		return types.ArrayOf(readAllAs(v.Elems(), *own.Elem, *wanted.Elem))
	case own.Kind == types.Map:
		var keys, values []types.Value
		for _, e := range v.Entries() {
			keys, values = append(keys, e.Key), append(values, e.Value)
		}
		return types.MapOf(readAllAs(keys, *own.Key, *wanted.Key), readAllAs(values, *own.Elem, *wanted.Elem))
	case own.Kind == types.Struct:
		fields := slices.Clone(own.Fields)
		for i, f := range fields {
			if j := wanted.FieldIndex(f.Name); j >= 0 {
				fields[i].Type = readAs(v.Fields()[i], f.Type, wanted.Fields[j].Type)
			}
		}
		return types.StructOf(fields...)
	default:
		return own
	}
}

func wantedOr(wanted, own types.Type) types.Type {
	if wanted.Kind == types.Null || own.Kind != types.Null && convert(own, wanted, castScalar) == nil {
		return own
	}
	return wanted
}

func readAllAs(values []types.Value, own, wanted types.Type) types.Type {
	var common types.Type
	for _, v := range values {
		wider, ok := widerOf(common, readAs(v, own, wanted))
		if !ok {
			return own
		}
		common = wider
	}
	return common
}

// widerOf returns the narrowest type that holds every value of two types.
func widerOf(a, b types.Type) (types.Type, bool) {
	switch {
	case a.Kind == types.Null:
		return b, true
	case b.Kind == types.Null:
		return a, true
	case a.Kind.Numeric() && b.Kind.Numeric():
		return widerNumber(a, b), true
	case a.Kind != b.Kind:
		return a, false
	case a.Kind == types.Array:
		elem, ok := widerOf(*a.Elem, *b.Elem)
		return types.ArrayOf(elem), ok
	case a.Kind == types.Map:
		key, keyOK := widerOf(*a.Key, *b.Key)
		value, valueOK := widerOf(*a.Elem, *b.Elem)
		return types.MapOf(key, value), keyOK && valueOK
	case a.Kind == types.Struct:
		return widerStruct(a, b)
	default:
		return a, true
	}
}

func widerNumber(a, b types.Type) types.Type {
	kind := max(a.Kind, b.Kind)
	a, b = types.Widen(a, kind), types.Widen(b, kind)
	if kind != types.Decimal {
		return a
	}
	scale := max(a.Scale, b.Scale)
	return types.DecimalOf(max(a.Precision-a.Scale, b.Precision-b.Scale)+scale, scale)
}

// widerStruct has the fields of both.
func widerStruct(a, b types.Type) (types.Type, bool) {
	fields := slices.Clone(a.Fields)
	for _, f := range b.Fields {
		i := a.FieldIndex(f.Name)
		if i < 0 {
			fields = append(fields, f)
			continue
		}
		var ok bool
		if fields[i].Type, ok = widerOf(fields[i].Type, f.Type); !ok {
			return a, false
		}
	}
	return types.StructOf(fields...), true
}

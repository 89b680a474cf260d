package plan

import (
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// conversion turns a value that is not NULL into one of another type.
type conversion func(types.Value) (types.Value, error)

// conversionRule finds the conversion between two types that are not both
// nested, or returns nil. CAST, INSERT and the parts of an ARRAY each have one.
type conversionRule func(from, to types.Type) conversion

var castHints = map[[2]types.Kind]string{
	{types.Bigint, types.Timestamp}: "use FROM_UNIXTIME",
	{types.Timestamp, types.Bigint}: "use UNIX_TIMESTAMP",
	{types.Integer, types.Date}:     "use FROM_DAYS",
	{types.Integer, types.Boolean}:  "compare it, as in x <> 0",
}

func (c *compiler) cast(e *syntax.Cast) compiled {
	x, to := c.compile(e.X), must(e.Type.Resolve(c.env.Types))
	if convert(x.typ, to, castScalar) == nil {
		panic(syntax.Errorf(e, "cannot cast %s to %s", x.typ, to).WithHint(castHints[[2]types.Kind{x.typ.Kind, to.Kind}]))
	}
	x = castTo(x, to)
	x.constant = false
	return x
}

// castTo applies a cast that is known to exist.
func castTo(x compiled, to types.Type) compiled {
	if x.typ.Equal(to) {
		return x
	}
	return x.then(to, convert(x.typ, to, castScalar))
}

// convert extends a rule to arrays, maps and structs. It returns nil if there
// is no conversion.
func convert(from, to types.Type, rule conversionRule) conversion {
	switch {
	case from.Kind == types.Null || from.Equal(to):
		return func(v types.Value) (types.Value, error) { return v, nil }
	case from.Kind != to.Kind || !from.Kind.Nested():
		return rule(from, to)
	case from.Kind == types.Array:
		return convertArray(convert(*from.Elem, *to.Elem, rule))
	case from.Kind == types.Map:
		return convertMap(convert(*from.Key, *to.Key, rule), convert(*from.Elem, *to.Elem, rule))
	default:
		return convertStruct(from, to, rule)
	}
}

// apply converts a value that may be NULL.
func (f conversion) apply(v types.Value) (types.Value, error) {
	if v.IsNull() {
		return v, nil
	}
	return f(v)
}

func convertArray(elem conversion) conversion {
	if elem == nil {
		return nil
	}
	return func(v types.Value) (_ types.Value, err error) {
		elems := make([]types.Value, len(v.Elems()))
		for i, e := range v.Elems() {
			if elems[i], err = elem.apply(e); err != nil {
				return types.Value{}, err
			}
		}
		return types.NewArray(elems), nil
	}
}

func convertMap(key, value conversion) conversion {
	if key == nil || value == nil {
		return nil
	}
	return func(v types.Value) (_ types.Value, err error) {
		entries := make([]types.Entry, 0, len(v.Entries()))
		for _, e := range v.Entries() {
			if e.Key, err = key.apply(e.Key); err != nil {
				return types.Value{}, err
			}
			if e.Value, err = value.apply(e.Value); err != nil {
				return types.Value{}, err
			}
			entries = append(entries, e)
		}
		return functions.MapOf(entries), nil
	}
}

// convertStruct matches fields by name. A field that from lacks is NULL.
func convertStruct(from, to types.Type, rule conversionRule) conversion {
	sources, conversions := make([]int, len(to.Fields)), make([]conversion, len(to.Fields))
	for i, field := range to.Fields {
		if sources[i] = from.FieldIndex(field.Name); sources[i] < 0 {
			continue
		}
		if conversions[i] = convert(from.Fields[sources[i]].Type, field.Type, rule); conversions[i] == nil {
			return nil
		}
	}
	return func(v types.Value) (_ types.Value, err error) {
		fields := make([]types.Value, len(sources))
		for i, source := range sources {
			if source < 0 {
				continue
			}
			if fields[i], err = conversions[i].apply(v.Fields()[source]); err != nil {
				return types.Value{}, err
			}
		}
		return types.NewStruct(fields), nil
	}
}

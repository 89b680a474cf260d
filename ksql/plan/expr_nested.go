package plan

import (
	"slices"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func (c *compiler) field(e *syntax.FieldRef) compiled {
	x := c.compileAs(e.X, types.Struct, "what stands before ->")
	i := x.typ.FieldIndex(e.Field.Text)
	if i < 0 {
		panic(syntax.Errorf(e.Field, "%s has no field %s", syntax.Format(e.X), e.Field).Because(UnknownField).
			WithHint(nearest(e.Field.Text, fieldNames(x.typ), "it is a "+x.typ.Spell(syntax.QuoteName))))
	}
	return x.then(x.typ.Fields[i].Type, func(v types.Value) (types.Value, error) { return v.Fields()[i], nil })
}

func fieldNames(t types.Type) []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}

func (c *compiler) subscript(e *syntax.Subscript) compiled {
	x := c.compile(e.X)
	switch x.typ.Kind {
	case types.Array:
		return combine(*x.typ.Elem, x, c.compileAs(e.Index, types.Integer, "an array's index"), element)
	case types.Map:
		return combine(*x.typ.Elem, x, c.compile(e.Index), func(m, key types.Value) (types.Value, error) { return m.Lookup(key), nil })
	default:
		panic(syntax.Errorf(e.X, "only an ARRAY or a MAP takes [ ], and this is %s", x.typ))
	}
}

// element counts from 1, or back from the end.
func element(array, index types.Value) (types.Value, error) {
	elems, i := array.Elems(), int(index.Int())
	if i < 0 {
		i += len(elems) + 1
	}
	if i < 1 || i > len(elems) {
		return types.Value{}, nil
	}
	return elems[i-1], nil
}

func (c *compiler) array(e *syntax.ArrayOf) compiled {
	elems, t := c.alike(e, e.Elems, "element")
	return c.construct(types.ArrayOf(t), elems, types.NewArray)
}

func (c *compiler) mapOf(e *syntax.MapOf) compiled {
	var keyExprs, valueExprs []syntax.Expr
	for _, entry := range e.Entries {
		keyExprs, valueExprs = append(keyExprs, entry.First), append(valueExprs, entry.Second)
	}
	keys, keyType := c.alike(e, keyExprs, "key")
	values, valueType := c.alike(e, valueExprs, "value")
	return c.construct(types.MapOf(keyType, valueType), append(keys, values...), func(parts []types.Value) types.Value {
		entries := make([]types.Entry, len(e.Entries))
		for i := range entries {
			entries[i] = types.Entry{Key: parts[i], Value: parts[len(entries)+i]}
		}
		return functions.MapOf(entries)
	})
}

func (c *compiler) structOf(e *syntax.StructOf) compiled {
	values, t := c.compileAll(e.Values), types.StructOf()
	for i, name := range e.Names {
		if t.FieldIndex(name.Text) >= 0 {
			refuse(name, "the STRUCT has two fields named %s", name)
		}
		t.Fields = append(t.Fields, types.Field{Name: name.Text, Type: values[i].typ})
	}
	return c.construct(t, values, types.NewStruct)
}

// alike compiles the parts of an ARRAY or MAP, and brings them to one type.
func (c *compiler) alike(at syntax.Node, exprs []syntax.Expr, part string) ([]compiled, types.Type) {
	all, t := coerceAll(c.compileAll(exprs))
	if t.Kind == types.Null {
		panic(syntax.Errorf(at, "this needs at least one %s that is not NULL, to take its type from", part).WithHint(castNull))
	}
	return all, t
}

func (c *compiler) construct(t types.Type, parts []compiled, build func([]types.Value) types.Value) compiled {
	held := c.meter.hold(parts, isVariable)
	evaluators := c.evaluators(parts)
	x := compiled{typ: t, eval: func(row []types.Value) (types.Value, error) {
		values := make([]types.Value, len(evaluators))
		for i, evaluate := range evaluators {
			values[i] = evaluate(row)
		}
		return build(values), nil
	}}
	switch {
	case held:
		return c.meter.release(x, nil)
	case slices.ContainsFunc(parts, isVariable):
		return x
	default:
		return constant(x.value(), t)
	}
}

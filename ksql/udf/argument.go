package udf

import (
	"time"

	startime "go.starlark.net/lib/time"
	"go.starlark.net/starlark"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/udf/internal/sandbox"
)

// argument converts a SQL value of a type to Starlark.
func argument(v types.Value, t types.Type) (starlark.Value, error) {
	switch v.Kind() {
	case types.Boolean:
		return starlark.Bool(v.Bool()), nil
	case types.Integer, types.Bigint:
		return starlark.MakeInt64(v.Int()), nil
	case types.Double:
		return starlark.Float(v.Float()), nil
	case types.Decimal:
		return sandbox.Decimal{Decimal: v.Decimal()}, nil
	case types.String:
		return starlark.String(v.Text()), nil
	case types.Bytes:
		return starlark.Bytes(v.Bytes()), nil
	case types.Time:
		return startime.Duration(time.Duration(v.Int()) * time.Millisecond), nil
	case types.Date:
		return startime.Time(time.UnixMilli(v.Int() * types.MillisPerDay).UTC()), nil
	case types.Timestamp:
		return startime.Time(time.UnixMilli(v.Int()).UTC()), nil
	case types.Array:
		elements, err := arguments(v.Elems(), func(int) types.Type { return *t.Elem })
		return starlark.NewList(elements), err
	case types.Map:
		return mapArgument(v.Entries(), t)
	case types.Struct:
		return structArgument(v.Fields(), t)
	default:
		return starlark.None, nil
	}
}

func arguments(values []types.Value, typeOf func(int) types.Type) (converted []starlark.Value, err error) {
	converted = make([]starlark.Value, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		converted[i], err = argument(values[i], typeOf(i))
	}
	return converted, err
}

func mapArgument(entries []types.Entry, t types.Type) (starlark.Value, error) {
	dict, parts := starlark.NewDict(len(entries)), [...]types.Type{*t.Key, *t.Elem}
	for _, e := range entries {
		pair, err := arguments([]types.Value{e.Key, e.Value}, func(i int) types.Type { return parts[i] })
		if err == nil {
			err = dict.SetKey(pair[0], pair[1])
		}
		if err != nil {
			return nil, err
		}
	}
	return dict, nil
}

func structArgument(fields []types.Value, t types.Type) (starlark.Value, error) {
	values, err := arguments(fields, func(i int) types.Type { return t.Fields[i].Type })
	dict := starlark.NewDict(len(fields))
	for i := 0; i < len(values) && err == nil; i++ {
		err = dict.SetKey(starlark.String(t.Fields[i].Name), values[i])
	}
	return dict, err
}

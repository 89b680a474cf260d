package rowmap

import (
	"errors"
	"reflect"
	"slices"

	"ksqlworkbench/ksql/types"
)

// Columns returns those of a source whose rows are T.
func Columns[T any]() (types.Schema, error) {
	goType := reflect.TypeFor[T]()
	at := declaring{place: rootOf(goType)}
	schema, err := at.columns(goType)
	return slices.DeleteFunc(schema, func(c types.Column) bool { return types.IsPseudocolumn(c.Name) }), err
}

// declaring is a place whose SQL type is being found.
type declaring struct {
	place
	enclosing []reflect.Type
}

func (at declaring) columns(goType reflect.Type) (schema types.Schema, err error) {
	l, err := layoutOf(goType, at.place)
	if err != nil {
		return nil, err
	}
	for _, f := range l.fields {
		column, inner := types.Column{Name: f.column, Type: f.declared}, declaring{at.member(f.column, f), at.enclosing}
		if f.key && at.column != "" {
			return nil, inner.mismatch("a field of a STRUCT cannot be a key")
		} else if f.key {
			column.Role = types.KeyRole
		}
		if f.declared.Kind == types.Null {
			column.Type, err = inner.sqlType(f.goType)
		} else {
			_, err = reading{place: inner.place}.plan(f.goType, f.declared)
		}
		if err != nil {
			return nil, err
		}
		schema = append(schema, column)
	}
	return schema, nil
}

var naturalKinds = map[reflect.Kind]types.Kind{
	reflect.Bool: types.Boolean, reflect.String: types.String, reflect.Float32: types.Double, reflect.Float64: types.Double,
	reflect.Int8: types.Integer, reflect.Int16: types.Integer, reflect.Int32: types.Integer, reflect.Uint8: types.Integer, reflect.Uint16: types.Integer,
	reflect.Int: types.Bigint, reflect.Int64: types.Bigint, reflect.Uint: types.Bigint, reflect.Uint32: types.Bigint, reflect.Uint64: types.Bigint,
}

func (at declaring) sqlType(goType reflect.Type) (types.Type, error) {
	if slices.Contains(at.enclosing, goType) {
		return types.Type{}, at.mismatch("%s contains itself, which no SQL type can", goType)
	}
	at.enclosing = append(slices.Clip(at.enclosing), goType)
	element := declaring{at.element(), at.enclosing}
	switch kind := goType.Kind(); {
	case goType == timeType:
		return types.Of(types.Timestamp), nil
	case goType == durationType:
		return types.Of(types.Time), nil
	case goType == decimalType:
		return types.Type{}, at.mismatch("a DECIMAL needs its digits in the tag, as in `ksql:\",type=DECIMAL(10,2)\"`")
	case isText(goType):
		return types.Of(types.String), nil
	case isBytes(goType):
		return types.Of(types.Bytes), nil
	case naturalKinds[kind] != types.Null:
		return types.Of(naturalKinds[kind]), nil
	case kind == reflect.Pointer:
		return at.sqlType(goType.Elem())
	case kind == reflect.Slice:
		elem, err := element.sqlType(goType.Elem())
		return types.ArrayOf(elem), err
	case kind == reflect.Map:
		key, keyErr := element.sqlType(goType.Key())
		value, valueErr := element.sqlType(goType.Elem())
		return types.MapOf(key, value), errors.Join(keyErr, valueErr)
	case hasFields(goType):
		columns, err := at.columns(goType)
		return types.StructOf(columns.Fields()...), err
	default:
		return types.Type{}, at.mismatch("%s has no SQL type", goType)
	}
}

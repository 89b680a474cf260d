package rowmap

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

// An Encoder turns structs into the rows of one stream or table. It is safe for concurrent use.
type Encoder[T any] struct {
	// Columns are those that are written.
	Columns types.Schema
	members []encodeFunc
	headers []field
	at      place
}

// An encodeFunc reads an addressable value.
type encodeFunc func(src reflect.Value) (types.Value, error)

// NewEncoder plans how to write T, a struct or a pointer to one, to a source that has these columns.
// Each key needs a field. If T has one for ROWTIME, that is the last of the encoder's columns.
func NewEncoder[T any](schema types.Schema) (*Encoder[T], error) {
	goType := reflect.TypeFor[T]()
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	e := &Encoder[T]{at: rootOf(goType)}
	l, err := layoutOf(goType, e.at)
	if err != nil {
		return nil, err
	}
	if schema, err = l.writable(schema, e.at); err != nil {
		return nil, err
	}
	fields, err := l.match(schema.Fields(), e.at)
	for i := 0; i < len(fields) && err == nil; i++ {
		err = e.add(schema[i], fields[i])
	}
	return e, err
}

// writable adds ROWTIME to a source's columns, and then leaves out that and the headers unless they have fields.
func (l layout) writable(schema types.Schema, at place) (kept types.Schema, err error) {
	all := wire.WithRowTime(schema)
	fields, err := l.pair(all.Fields(), at)
	for i, f := range fields {
		if f != nil || i < len(schema) && all[i].Role != types.HeaderRole {
			kept = append(kept, all[i])
		}
	}
	return kept, err
}

func (e *Encoder[T]) add(column types.Column, f *field) error {
	switch {
	case f == nil && column.Role == types.KeyRole:
		return e.at.mismatch("it has no field for the key %s", e.at.within(column.Name))
	case f == nil:
		return nil
	case column.Role == types.HeaderRole:
		e.headers = append(e.headers, *f)
		return nil
	}
	member, err := e.at.writeMember(types.Field{Name: column.Name, Type: column.Type}, f)
	e.Columns, e.members = append(e.Columns, column), append(e.members, member)
	return err
}

// Keys returns an encoder of the key columns alone.
func (e *Encoder[T]) Keys() *Encoder[T] {
	keys := &Encoder[T]{at: e.at}
	for i, column := range e.Columns {
		if column.Role == types.KeyRole {
			keys.Columns, keys.members = append(keys.Columns, column), append(keys.members, e.members[i])
		}
	}
	return keys
}

// Encode returns a value for each of the encoder's columns.
func (e *Encoder[T]) Encode(row T) ([]types.Value, error) {
	src := reflect.Indirect(reflect.ValueOf(&row).Elem())
	if !src.IsValid() {
		return nil, e.at.unfit(errors.New("the row is nil"))
	}
	for _, f := range e.headers {
		if v := src.FieldByIndex(f.index); !v.IsZero() && (v.Kind() != reflect.Slice || v.Len() > 0) {
			return nil, e.at.member(f.column, f).unfit(errors.New("a header cannot be written, so it must be empty"))
		}
	}
	return encodeMembers(e.members, src)
}

func encodeMembers(members []encodeFunc, src reflect.Value) (values []types.Value, err error) {
	values = make([]types.Value, len(members))
	for i, member := range members {
		if member == nil {
			continue
		}
		if values[i], err = member(src); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (at place) writeMember(column types.Field, f *field) (encodeFunc, error) {
	encode, err := at.member(column.Name, *f).write(f.goType, column.Type)
	return func(src reflect.Value) (types.Value, error) { return encode(src.FieldByIndex(f.index)) }, err
}

func (at place) write(goType reflect.Type, t types.Type) (encodeFunc, error) {
	present, err := at.writePresent(goType, t)
	if kind := goType.Kind(); kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map {
		return present, err
	}
	return func(src reflect.Value) (types.Value, error) {
		if src.IsNil() {
			return types.Value{}, nil
		}
		return present(src)
	}, err
}

func (at place) writePresent(goType reflect.Type, t types.Type) (encodeFunc, error) {
	switch kind, convert := goType.Kind(), conversionOf(goType, t); {
	case convert.toSQL != nil:
		return func(src reflect.Value) (types.Value, error) {
			v, err := convert.toSQL(src)
			return v, at.unfit(err)
		}, nil
	case kind == reflect.Pointer:
		inner, err := at.write(goType.Elem(), t)
		return func(src reflect.Value) (types.Value, error) { return inner(src.Elem()) }, err
	case kind == reflect.Slice && t.Kind == types.Array:
		return at.writeSlice(goType, t)
	case kind == reflect.Map && t.Kind == types.Map && isMapKey(goType.Key(), *t.Key):
		return at.writeMap(goType, t)
	case hasFields(goType) && t.Kind == types.Struct:
		return at.writeStruct(goType, t)
	default:
		return nil, at.mismatch("%s cannot be written as %s", goType, t)
	}
}

func (at place) writeSlice(goType reflect.Type, t types.Type) (encodeFunc, error) {
	elem, err := at.element().write(goType.Elem(), *t.Elem)
	return func(src reflect.Value) (v types.Value, err error) {
		elems := make([]types.Value, src.Len())
		for i := 0; i < len(elems) && err == nil; i++ {
			elems[i], err = elem(src.Index(i))
		}
		return types.NewArray(elems), err
	}, err
}

func (at place) writeMap(goType reflect.Type, t types.Type) (encodeFunc, error) {
	writeKey, keyErr := at.element().write(goType.Key(), *t.Key)
	writeValue, valueErr := at.element().write(goType.Elem(), *t.Elem)
	return func(src reflect.Value) (types.Value, error) {
		entries := make([]types.Entry, 0, src.Len())
		key, value := reflect.New(goType.Key()).Elem(), reflect.New(goType.Elem()).Elem()
		for entry := src.MapRange(); entry.Next(); {
			key.SetIterKey(entry)
			value.SetIterValue(entry)
			k, keyErr := writeKey(key)
			v, valueErr := writeValue(value)
			if err := errors.Join(keyErr, valueErr); err != nil {
				return types.Value{}, err
			}
			entries = append(entries, types.Entry{Key: k, Value: v})
		}
		// In order, so that the same map gives the same bytes.
		slices.SortFunc(entries, func(a, b types.Entry) int { return strings.Compare(a.Key.String(), b.Key.String()) })
		for i := 1; i < len(entries); i++ {
			if types.Equal(entries[i-1].Key, entries[i].Key) {
				return types.Value{}, at.unfit(errors.New("two of its keys are both " + entries[i].Key.String()))
			}
		}
		return types.NewMap(entries), nil
	}, errors.Join(keyErr, valueErr)
}

func (at place) writeStruct(goType reflect.Type, t types.Type) (encodeFunc, error) {
	l, err := layoutOf(goType, at)
	if err != nil {
		return nil, err
	}
	fields, err := l.match(t.Fields, at)
	members := make([]encodeFunc, len(fields))
	for i := 0; i < len(fields) && err == nil; i++ {
		if fields[i] != nil {
			members[i], err = at.writeMember(t.Fields[i], fields[i])
		}
	}
	return func(src reflect.Value) (types.Value, error) {
		values, err := encodeMembers(members, src)
		return types.NewStruct(values), err
	}, err
}

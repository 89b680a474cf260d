package rowmap

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// A Decoder reads the rows of one result. It belongs to one goroutine.
type Decoder[T any] struct {
	schema  types.Schema
	columns []decodeFunc // nil for one that is left out
	json    jx.Decoder
	row     T
	target  reflect.Value // row, which is reused so that it does not cost an allocation
}

// A decodeFunc reads one JSON value into an addressable zero value.
type decodeFunc func(d *jx.Decoder, dst reflect.Value) error

// NewDecoder plans how to read rows as T: a struct, a map by the columns' names or, for one column, its value.
func NewDecoder[T any](schema types.Schema) (*Decoder[T], error) {
	d := &Decoder[T]{schema: schema}
	d.target = reflect.ValueOf(&d.row).Elem()
	var err error
	d.columns, err = planRow(d.target.Type(), schema.Fields())
	return d, err
}

func planRow(goType reflect.Type, columns []types.Field) ([]decodeFunc, error) {
	at := reading{place: rootOf(goType)}
	switch {
	case goType.Kind() == reflect.Pointer && hasFields(goType.Elem()):
		members, err := planRow(goType.Elem(), columns)
		for i, member := range members {
			if member != nil {
				members[i] = throughPointer(member)
			}
		}
		return members, err
	case hasFields(goType), goType == objectType:
		return at.members(goType, columns)
	case len(columns) != 1:
		return nil, at.mismatch("it holds one column, but there are %d: %s", len(columns), listed(columns))
	}
	at.column = at.within(columns[0].Name)
	only, err := at.plan(goType, columns[0].Type)
	return []decodeFunc{only}, err
}

// Decode reads a row, given each column's JSON. The field of a column that is nil stays zero.
func (d *Decoder[T]) Decode(columns [][]byte) (row T, err error) {
	d.row = row
	for i, decode := range d.columns {
		if decode == nil || columns[i] == nil {
			continue
		}
		d.json.ResetBytes(columns[i])
		if err := decode(&d.json, d.target); err != nil {
			if f, ok := errors.AsType[*fault](err); ok {
				return row, f
			}
			return row, fmt.Errorf("column %s: %w", d.schema[i].Name, err)
		}
	}
	return d.row, nil
}

package serde

import (
	"fmt"
	"slices"

	"ksqlworkbench/ksql/types"
)

// jsonLayout is an object with a member for each column, or one bare column.
type jsonLayout struct {
	columns []types.Field
	bare    bool
	write   jsonWriter
}

func newJSON(format Format, columns types.Schema) (layout, error) {
	l := &jsonLayout{}
	for _, c := range columns {
		if !hasOnlyStringKeys(c.Type) {
			return nil, fmt.Errorf("the JSON format cannot carry column %s of type %s: a MAP's keys must be STRING", c.Name, c.Type)
		}
		l.columns = append(l.columns, types.Field{Name: c.Name, Type: c.Type})
	}
	if format.WrapSingleValue != nil {
		l.bare = !*format.WrapSingleValue
	} else {
		l.bare = len(columns) == 1 && columns[0].Role == types.KeyRole
	}
	if l.bare {
		l.write = newJSONWriter(columns[0].Type)
	} else {
		l.write = newJSONWriter(types.StructOf(l.columns...))
	}
	return l, nil
}

func hasOnlyStringKeys(t types.Type) bool {
	return (t.Key == nil || t.Key.Kind == types.String) &&
		(t.Elem == nil || hasOnlyStringKeys(*t.Elem)) &&
		!slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !hasOnlyStringKeys(f.Type) })
}

func (l *jsonLayout) encode(dst []byte, row []types.Value) (out []byte, null bool) {
	switch {
	case !l.bare:
		return l.write(dst, types.NewStruct(row)), false
	case row[0].IsNull():
		return dst, true
	default:
		return l.write(dst, row[0]), false
	}
}

func (l *jsonLayout) decoder(wanted []bool) decodeFunc {
	if l.bare {
		return bareJSONDecoder(l.columns[0], wanted[0])
	}
	return objectJSONDecoder(l.columns, wanted)
}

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
	l := &jsonLayout{columns: columns.Fields(), bare: format.Bare(columns)}
	for _, c := range columns {
		if !hasOnlyStringKeys(c.Type) {
			return nil, fmt.Errorf("the JSON format cannot carry column %s of type %s: a MAP's keys must be STRING", c.Name, c.Type)
		}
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

func (l *jsonLayout) encode(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	switch {
	case !l.bare:
		return l.write(dst, types.NewStruct(row)), false, nil
	case row[0].IsNull():
		return dst, true, nil
	default:
		return l.write(dst, row[0]), false, nil
	}
}

func (l *jsonLayout) decoder(wanted []bool) decodeFunc {
	if l.bare {
		return bareJSONDecoder(l.columns[0], wanted[0])
	}
	return objectJSONDecoder(l.columns, wanted)
}

package syntax

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

// Type is a type as written, which may name one made by CREATE TYPE.
type Type struct {
	Span
	Kind             types.Kind // Null for a custom type
	Custom           string
	Precision, Scale int
	Key, Elem        *Type
	Fields           []*ColumnDef
}

// maxPrecision bounds the work that one DECIMAL can ask for.
const maxPrecision = 10_000

// ParseType reads a type that names no custom type.
func ParseType(text string) (types.Type, error) {
	t, err := parseWhole(text, (*parser).typeName)
	if err != nil {
		return types.Type{}, err
	}
	return t.Resolve(nil)
}

// Resolve checks the type and looks up the custom types in it.
func (t *Type) Resolve(custom map[string]types.Type) (types.Type, error) {
	switch t.Kind {
	case types.Null:
		return t.resolveCustom(custom)
	case types.Decimal:
		if t.Precision < 1 || t.Precision > maxPrecision || t.Scale > t.Precision {
			return types.Type{}, Errorf(t, "a DECIMAL has 1 to %d digits, and no more than those after the point", maxPrecision)
		}
		return types.DecimalOf(t.Precision, t.Scale), nil
	case types.Array:
		elem, err := t.Elem.Resolve(custom)
		return types.ArrayOf(elem), err
	case types.Map:
		key, err := t.Key.Resolve(custom)
		if err != nil {
			return types.Type{}, err
		}
		value, err := t.Elem.Resolve(custom)
		return types.MapOf(key, value), err
	case types.Struct:
		return t.resolveStruct(custom)
	default:
		return types.Of(t.Kind), nil
	}
}

// ForeignTypes maps the types of other SQLs to the one that holds their values.
var ForeignTypes = map[string]string{
	"TEXT": "STRING", "CHAR": "STRING", "FLOAT": "DOUBLE", "REAL": "DOUBLE", "LONG": "BIGINT",
	"SMALLINT": "INT", "BOOL": "BOOLEAN", "DATETIME": "TIMESTAMP", "NUMERIC": "DECIMAL",
}

func (t *Type) resolveCustom(custom map[string]types.Type) (types.Type, error) {
	if resolved, ok := custom[t.Custom]; ok {
		if room := maxTypeParts; !fits(resolved, &room) {
			return types.Type{}, Errorf(t, "the type %s, written out, has more parts than the limit of %d", QuoteName(t.Custom), maxTypeParts)
		}
		return resolved, nil
	}
	err := Errorf(t, "there is no type %s", QuoteName(t.Custom)).Because(UnknownType)
	if name, ok := ForeignTypes[t.Custom]; ok {
		return types.Type{}, err.WithHint("use " + name)
	}
	names := []string{"BOOLEAN", "INT", "INTEGER", "BIGINT", "DOUBLE", "STRING", "VARCHAR", "BYTES", "TIME", "DATE", "TIMESTAMP"}
	return types.Type{}, err.WithHint(DidYouMean(t.Custom, names))
}

// maxTypeParts bounds a custom type where it is used, since each that is made of others can double their size.
const maxTypeParts = 10_000

// fits takes a type's parts from some room.
func fits(t types.Type, room *int) bool {
	*room--
	return *room >= 0 && (t.Key == nil || fits(*t.Key, room)) && (t.Elem == nil || fits(*t.Elem, room)) &&
		!slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !fits(f.Type, room) })
}

func (t *Type) resolveStruct(custom map[string]types.Type) (types.Type, error) {
	result := types.StructOf()
	for _, f := range t.Fields {
		if result.FieldIndex(f.Name.Text) >= 0 {
			return types.Type{}, Errorf(f.Name, "the STRUCT has two fields named %s", f.Name)
		}
		fieldType, err := f.Type.Resolve(custom)
		if err != nil {
			return types.Type{}, err
		}
		result.Fields = append(result.Fields, types.Field{Name: f.Name.Text, Type: fieldType})
	}
	return result, nil
}

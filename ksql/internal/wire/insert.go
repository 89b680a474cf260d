package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// RecordsHeader asks /inserts-stream to take a ROWTIME member, and NULL for a
// stream's key. The embedded engine repeats it in its reply, and ksqlDB ignores it.
const RecordsHeader = "X-Workbench-Records"

// WithRowTime returns the columns of a row that is sent under RecordsHeader.
func WithRowTime(columns types.Schema) types.Schema {
	return append(slices.Clip(columns), types.Column{Name: "ROWTIME", Type: types.Of(types.Bigint)})
}

// QuoteName keeps /inserts-stream from putting a name into upper case.
func QuoteName(name string) string { return syntax.Backquote(name) }

// UnquoteName reads a name as /inserts-stream does: in upper case, unless it is in quotes.
func UnquoteName(name string) string {
	for _, quote := range []string{"`", `"`} {
		if len(name) >= 2 && strings.HasPrefix(name, quote) && strings.HasSuffix(name, quote) {
			return strings.ReplaceAll(name[1:len(name)-1], quote+quote, quote)
		}
	}
	return strings.ToUpper(name)
}

// RowType returns the STRUCT that has a schema's columns as its fields.
func RowType(schema types.Schema) types.Type { return types.StructOf(schema.Fields()...) }

// AppendInsert appends a row's line for /inserts-stream. If the row does not have its type, it fails.
func AppendInsert(dst []byte, rowType types.Type, row []types.Value) ([]byte, error) {
	if err := checkFields(row, rowType.Fields); err != nil {
		return dst, err
	}
	return append(insertForm.appendStruct(dst, row, rowType.Fields), '\n'), nil
}

func checkFields(values []types.Value, fields []types.Field) error {
	if len(values) != len(fields) {
		return fmt.Errorf("expected %d values, got %d", len(fields), len(values))
	}
	for i, v := range values {
		if err := CheckValue(v, fields[i].Type); err != nil {
			return fmt.Errorf("%s: %w", fields[i].Name, err)
		}
	}
	return nil
}

// CheckValue refuses a value that does not have a type.
func CheckValue(v types.Value, t types.Type) (err error) {
	switch {
	case v.IsNull():
	case v.Kind() != t.Kind:
		err = fmt.Errorf("expected %s, got %s", t, v.Kind())
	case t.Kind == types.Decimal:
		// ksqlDB acknowledges one that is too wide, and its readers then skip the row.
		_, err = types.FitDecimal(v.Decimal(), t)
	case t.Kind == types.Struct:
		err = checkFields(v.Fields(), t.Fields)
	case t.Kind == types.Array:
		for _, elem := range v.Elems() {
			err = cmp.Or(err, CheckValue(elem, *t.Elem))
		}
	case t.Kind == types.Map:
		for _, entry := range v.Entries() {
			err = cmp.Or(err, CheckValue(entry.Key, *t.Key), CheckValue(entry.Value, *t.Elem))
		}
	}
	return err
}

// DecodeInsert reads a line sent to /inserts-stream. Unknown members are ignored and missing ones are NULL.
func DecodeInsert(line []byte, rowType types.Type) ([]types.Value, error) {
	d := jx.DecodeBytes(line)
	if d.Next() != jx.Object || !jx.Valid(line) {
		return nil, errors.New("each line must be one JSON object")
	}
	row, err := decodeInserted(d, rowType)
	return row.Fields(), err
}

// decodeInserted is stricter than DecodeValue: strings, numbers and booleans do not stand in for each other.
func decodeInserted(d *jx.Decoder, t types.Type) (types.Value, error) {
	switch next := d.Next(); {
	case next == jx.Null:
		return types.Value{}, d.Null()
	case next != insertedAs(t.Kind) && (t.Kind != types.Decimal || next != jx.Number):
		return types.Value{}, fmt.Errorf("%s takes a JSON %s, but got a JSON %s", t, insertedAs(t.Kind), next)
	case t.Kind == types.Array:
		return decodeArray(d, *t.Elem, decodeInserted)
	case t.Kind == types.Map:
		return decodeMap(d, t, decodeInserted)
	case t.Kind == types.Struct:
		return decodeStruct(d, t, func(name string) int { return t.FieldIndex(UnquoteName(name)) }, decodeInserted)
	}
	v, err := DecodeValue(d, t)
	if err != nil {
		return v, err
	}
	return v, CheckValue(v, t)
}

func insertedAs(kind types.Kind) jx.Type {
	switch kind {
	case types.Boolean:
		return jx.Bool
	case types.Integer, types.Bigint, types.Double:
		return jx.Number
	case types.Array:
		return jx.Array
	case types.Map, types.Struct:
		return jx.Object
	default:
		return jx.String
	}
}

package wire_test

import (
	"encoding/json"
	"flag"
	"math"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-faster/jx"
	"pgregory.net/rapid"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/types"
)

func drawType(t *rapid.T, depth int) types.Type {
	last := types.Struct
	if depth == 0 {
		last = types.Timestamp
	}
	switch kind := types.Kind(rapid.IntRange(int(types.Boolean), int(last)).Draw(t, "kind")); kind {
	case types.Decimal:
		return types.DecimalOf(30, rapid.IntRange(0, 10).Draw(t, "scale"))
	case types.Array:
		return types.ArrayOf(drawType(t, depth-1))
	case types.Map:
		return types.MapOf(drawType(t, 0), drawType(t, depth-1))
	case types.Struct:
		var fields []types.Field
		for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching("[aB`, >é\"]{1,4}"), 0, 3, rapid.ID).Draw(t, "names") {
			fields = append(fields, types.Field{Name: name, Type: drawType(t, depth-1)})
		}
		return types.StructOf(fields...)
	default:
		return types.Of(kind)
	}
}

func drawValue(t *rapid.T, of types.Type) types.Value {
	n := rapid.Int64().Draw(t, "n")
	switch of.Kind {
	case types.Boolean:
		return types.NewBoolean(n > 0)
	case types.Integer:
		return types.NewInteger(int32(n))
	case types.Bigint:
		return types.NewBigint(n)
	case types.Decimal:
		return types.NewDecimal(apd.New(n, int32(-of.Scale)))
	case types.Double:
		return types.NewDouble(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(t, "double"))
	case types.String:
		return types.NewString(rapid.String().Draw(t, "string"))
	case types.Bytes:
		return types.NewBytes(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
	case types.Time:
		return types.NewTime(int64(uint64(n) % types.MillisPerDay))
	case types.Date:
		return types.NewDate(n % 700_000)
	case types.Timestamp:
		return types.NewTimestamp(n % (700_000 * types.MillisPerDay))
	case types.Array:
		return types.NewArray([]types.Value{drawValue(t, *of.Elem), {}})
	case types.Map:
		return types.NewMap([]types.Entry{{Key: drawValue(t, *of.Key), Value: drawValue(t, *of.Elem)}})
	default:
		fields := make([]types.Value, len(of.Fields))
		for i, field := range of.Fields {
			fields[i] = drawValue(t, field.Type)
		}
		return types.NewStruct(fields)
	}
}

func TestAnyColumnSurvivesTheWire(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		schema := types.Schema{{Name: "a`, `b", Type: drawType(t, 3), Role: types.KeyRole}}
		row := []types.Value{drawValue(t, schema[0].Type)}

		parsed, err := wire.ParseSchema(schema.String())
		if err != nil || len(parsed) != 1 || parsed[0].Name != schema[0].Name || !parsed[0].Type.Equal(schema[0].Type) {
			t.Fatalf("schema %s came back as %s, %v", schema, parsed, err)
		}
		sent := wire.AppendRow(nil, schema, row)
		got, err := wire.DecodeValue(jx.DecodeBytes(sent[1:len(sent)-1]), schema[0].Type)
		if err != nil || !json.Valid(sent) || !types.Equal(got, row[0]) {
			t.Fatalf("row %s came back as %s, %v", sent, got, err)
		}
		line, err := wire.AppendInsert(nil, wire.RowType(schema), row)
		if err != nil {
			t.Fatal(err)
		}
		inserted, err := wire.DecodeInsert(line, wire.RowType(schema))
		if err != nil || !types.Equal(inserted[0], row[0]) {
			t.Fatalf("insert %s came back as %s, %v", line, inserted, err)
		}
	})
}

func seed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBrokenSchemasAreRefused(t *testing.T) {
	for _, text := range []string{
		"ID STRING", "`A` VECTOR", "`A` ARRAY<STRING", "`A` MAP<STRING>", "`A` STRING KEY KEY", "`A` " + strings.Repeat("ARRAY<", 1000),
	} {
		if schema, err := wire.ParseSchema(text); err == nil {
			t.Errorf("%.40s was read as %s", text, schema)
		}
	}
}

func TestBadInsertsSayWhy(t *testing.T) {
	rowType := types.StructOf(
		types.Field{Name: "N", Type: types.Of(types.Integer)},
		types.Field{Name: "D", Type: types.DecimalOf(3, 1)},
		types.Field{Name: "S", Type: types.StructOf(types.Field{Name: "T", Type: types.Of(types.Timestamp)})},
	)
	for line, want := range map[string]string{
		``:                 "each line must be one JSON object",
		`{"n":1} {"n":2}`:  "each line must be one JSON object",
		`{"n":"1"}`:        "N: INTEGER takes a JSON number, but got a JSON string",
		`{"n":2147483648}`: `N: "2147483648" is not a valid INTEGER`,
		`{"s":{"t":1}}`:    "S: T: TIMESTAMP takes a JSON string, but got a JSON number",
		`{"d":"99.95"}`:    "DECIMAL(3, 1)",
	} {
		if _, err := wire.DecodeInsert([]byte(line), rowType); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

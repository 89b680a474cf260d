package ksql_test

import (
	"flag"
	"math"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/ksqltest"
	"ksqlworkbench/ksql/types"
)

// seedRapid makes property tests repeatable, unless a seed is given.
func seedRapid(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		check(t, seed.Value.Set("1"))
	}
}

// oneRow returns what runs a query on the stream ONE, which has one row, in a session that has the variable x.
func oneRow(t *testing.T) func(*rapid.T, ksql.Query) (types.Schema, []types.Value) {
	seedRapid(t)
	session := ksqltest.New(t, "CREATE STREAM one (n INT) WITH (KAFKA_TOPIC='one', VALUE_FORMAT='JSON', PARTITIONS=1); INSERT INTO one VALUES (1);").NewSession()
	check(t, session.Apply("DEFINE x = 'filled in';"))

	return func(t *rapid.T, query ksql.Query) (types.Schema, []types.Value) {
		rows, err := session.Query(t.Context(), query.String())
		if err != nil {
			t.Fatalf("%s: %v", query, err)
		}
		defer rows.Close()
		if !rows.Next() {
			return rows.Schema(), nil
		}
		values, err := rows.Row().Values()
		if err != nil {
			t.Fatalf("%s: %v", query, err)
		}
		return rows.Schema(), values
	}
}

func TestAnyValueSurvivesTheEngine(t *testing.T) {
	run := oneRow(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			typ := drawType(t, 2)
			want := drawValue(t, typ)
			query := ksql.From("ONE").Select(ksql.TypedValue(want, typ))
			if schema, got := run(t, query); len(got) != 1 || !types.Equal(got[0], want) || !schema[0].Type.Equal(typ) {
				t.Fatalf("%s gave %v as %s, want %v as %s", query, got, schema, want, typ)
			}
		}
	})
}

func TestAConditionFindsItsValueAndNoOther(t *testing.T) {
	run := oneRow(t)
	rapid.Check(t, func(t *rapid.T) {
		typ := drawType(t, 0)
		held, other := drawValue(t, typ), drawValue(t, typ)
		if held.IsNull() || other.IsNull() || math.IsNaN(held.Float()) || typ.Kind == types.Double && held.Float() == 0 {
			return // SQL has rules of its own for these.
		}
		column := ksql.TypedValue(held, typ)
		wantRow := func(condition ksql.Expr, want bool) {
			if _, row := run(t, ksql.From("ONE").Where(condition)); (row != nil) != want {
				t.Fatalf("%s is %t", condition, !want)
			}
		}
		wantRow(column.Eq(held), true)
		wantRow(column.Eq(other), types.Equal(held, other))
		wantRow(column.In(other, held), true)
		wantRow(column.NotIn(other), !types.Equal(held, other))
	})
}

func TestTextIsMatchedAsItIs(t *testing.T) {
	run := oneRow(t)
	rapid.Check(t, func(t *rapid.T) {
		whole, part := awkwardText(6).Draw(t, "whole"), awkwardText(2).Draw(t, "part")
		column := ksql.Value(whole)
		query := ksql.From("ONE").Select(column.Contains(part), column.HasPrefix(part))
		_, got := run(t, query)
		for i, holds := range []func(string, string) bool{strings.Contains, strings.HasPrefix} {
			if got[i].Bool() != holds(whole, part) {
				t.Fatalf("%s gave %v", query, got)
			}
		}
	})
}

func awkwardText(pieces int) *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{"a", "'", "${x}", "$", "{x}", "%", "_", "!", `\`, ";", "--", "/*", "`", "?", "\n", "\x00", "é", "🙂"})
	return rapid.Map(rapid.SliceOfN(piece, 0, pieces), func(parts []string) string { return strings.Join(parts, "") })
}

func drawType(t *rapid.T, depth int) types.Type {
	last := types.Struct
	if depth == 0 {
		last = types.Timestamp
	}
	switch kind := types.Kind(rapid.Uint8Range(uint8(types.Boolean), uint8(last)).Draw(t, "kind")); kind {
	case types.Decimal:
		precision := rapid.IntRange(1, 38).Draw(t, "precision")
		return types.DecimalOf(precision, rapid.IntRange(0, precision).Draw(t, "scale"))
	case types.Array:
		return types.ArrayOf(drawType(t, depth-1))
	case types.Map:
		return types.MapOf(types.Of(rapid.SampledFrom([]types.Kind{types.String, types.Bigint}).Draw(t, "key")), drawType(t, depth-1))
	case types.Struct:
		return types.StructOf(types.Field{Name: "SIZE", Type: drawType(t, depth-1)}, types.Field{Name: "user-id", Type: drawType(t, depth-1)})
	default:
		return types.Of(kind)
	}
}

func drawValue(t *rapid.T, typ types.Type) types.Value {
	if rapid.IntRange(0, 9).Draw(t, "null") == 9 {
		return types.Value{}
	}
	var parts []types.Value
	switch typ.Kind {
	case types.Array:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			parts = append(parts, drawValue(t, *typ.Elem))
		}
		return types.NewArray(parts)
	case types.Map:
		var entries []types.Entry
		keys := rapid.Custom(func(t *rapid.T) types.Value { return drawScalar(t, *typ.Key) })
		for _, key := range rapid.SliceOfNDistinct(keys, 0, 3, types.Value.String).Draw(t, "keys") {
			entries = append(entries, types.Entry{Key: key, Value: drawValue(t, *typ.Elem)})
		}
		return types.NewMap(entries)
	case types.Struct:
		for _, field := range typ.Fields {
			parts = append(parts, drawValue(t, field.Type))
		}
		return types.NewStruct(parts)
	default:
		return drawScalar(t, typ)
	}
}

func drawScalar(t *rapid.T, typ types.Type) types.Value {
	const earliest, latest = -719_528, 2_932_896 // the days of the years 0 to 9999, which is what a reply can spell
	whole := func(least, most int64) types.Value {
		return types.NewWhole(typ.Kind, rapid.Int64Range(least, most).Draw(t, "whole"))
	}
	switch typ.Kind {
	case types.Boolean:
		return types.NewBoolean(rapid.Bool().Draw(t, "truth"))
	case types.Integer:
		return whole(math.MinInt32, math.MaxInt32)
	case types.Bigint:
		return whole(math.MinInt64, math.MaxInt64)
	case types.Decimal:
		digits := rapid.StringOfN(rapid.RuneFrom([]rune("0123456789")), 1, typ.Precision, -1).Draw(t, "digits")
		d, _, _ := apd.NewFromString(digits)
		d.Exponent, d.Negative = int32(-typ.Scale), !d.IsZero() && rapid.Bool().Draw(t, "negative")
		return types.NewDecimal(d)
	case types.Double:
		odd := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.SmallestNonzeroFloat64, 0.1})
		return types.NewDouble(rapid.OneOf(rapid.Float64(), odd).Draw(t, "double"))
	case types.String:
		return types.NewString(rapid.OneOf(rapid.String(), awkwardText(6)).Draw(t, "text"))
	case types.Bytes:
		return types.NewBytes(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
	case types.Time:
		return whole(0, types.MillisPerDay-1)
	case types.Date:
		return whole(earliest, latest)
	default:
		return whole(earliest*types.MillisPerDay, latest*types.MillisPerDay)
	}
}

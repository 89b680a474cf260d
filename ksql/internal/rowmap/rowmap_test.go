package rowmap_test

import (
	"errors"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/internal/rowmap"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// schemaOf reads columns as CREATE has them. One named K is the key.
func schemaOf(tb testing.TB, columns string) (schema types.Schema) {
	tb.Helper()
	row, err := syntax.ParseType("STRUCT<" + columns + ">")
	if err != nil {
		tb.Fatal(err)
	}
	for _, f := range row.Fields {
		schema = append(schema, types.Column{Name: f.Name, Type: f.Type, Role: map[string]types.Role{"K": types.KeyRole}[f.Name]})
	}
	return schema
}

func decode[T any](t *testing.T, columns string, values ...string) (row T, err error) {
	decoder, err := rowmap.NewDecoder[T](schemaOf(t, columns))
	if err != nil {
		return row, err
	}
	var raw [][]byte
	for _, v := range values {
		raw = append(raw, []byte(v))
	}
	return decoder.Decode(raw)
}

func reads[T any](t *testing.T, want T, columns string, values ...string) {
	t.Helper()
	if got, err := decode[T](t, columns, values...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s as %s gave %#v and the error %v, want %#v", values, columns, got, err, want)
	}
}

func fails(t *testing.T, err, kind error, phrase string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want %q with %q", err, kind, phrase)
	}
}

func cannotRead[T any](t *testing.T, columns, value string, kind error, phrase string) {
	t.Helper()
	_, err := decode[T](t, columns, value)
	fails(t, err, kind, phrase)
}

type one[T any] struct{ V T }

func encode[T any](t *testing.T, columns string, row T) ([]types.Value, error) {
	encoder, err := rowmap.NewEncoder[T](schemaOf(t, columns))
	if err != nil {
		return nil, err
	}
	return encoder.Encode(row)
}

func writes[T any](t *testing.T, v T, sqlType, want string) {
	t.Helper()
	if got, err := encode(t, "v "+sqlType, one[T]{v}); err != nil || got[0].String() != want {
		t.Errorf("%v as %s gave %v and the error %v, want %s", v, sqlType, got, err, want)
	}
}

func cannotWrite[T any](t *testing.T, v T, sqlType, phrase string) {
	t.Helper()
	_, err := encode(t, "v "+sqlType, one[T]{v})
	fails(t, err, rowmap.ErrValue, phrase)
}

func TestReadsWhatFitsExactly(t *testing.T) {
	reads(t, int8(-128), "v BIGINT", "-128")
	reads(t, uint64(math.MaxUint64), "v DECIMAL(20, 0)", "18446744073709551615")
	reads(t, 9.99, "v DECIMAL(4, 2)", "9.99")
	reads(t, float32(0.5), "v DOUBLE", "0.5")
	reads(t, "14.7600", "v DECIMAL(10, 4)", "14.7600")
	reads(t, big.NewRat(3, 2), "v DECIMAL(3, 2)", "1.50")
	reads(t, netip.MustParseAddr("192.0.2.1"), "v STRING", `"192.0.2.1"`)
	reads(t, time.UnixMilli(1700000000123).UTC(), "v BIGINT", "1700000000123")
	reads(t, []*int{new(1), nil}, "v ARRAY<INT>", "[1,null]")
	reads(t, []int{}, "v ARRAY<INT>", "[]")
	reads(t, []int(nil), "v ARRAY<INT>", "null")
	reads(t, map[int]*int{1: new(2), 3: new(4), 5: nil}, "v MAP<INT, INT>", `{"1":2,"3":4,"5":null}`)
	reads(t, &one[int]{7}, "v INT", "7")
	reads(t, map[string]any{"A": int32(1), "B": []any{map[string]any{"X": "y"}}, "C": nil},
		"a INT, b ARRAY<STRUCT<x STRING>>, c STRING", "1", `[{"X":"y"}]`, "null")
}

func TestRefusesToReadWhatWouldChange(t *testing.T) {
	type Item struct{ Count uint8 }
	type Order struct{ Items []Item }
	cannotRead[Order](t, "items ARRAY<STRUCT<count INT>>", `[{"COUNT":1},{"COUNT":256}]`, rowmap.ErrValue,
		"Order.Items[…].Count (column ITEMS[…]->COUNT): 256 overflows uint8")
	cannotRead[Order](t, "items ARRAY<STRUCT<count INT>>", `[null]`, rowmap.ErrValue, "it is NULL, which needs a *rowmap_test.Item")
	cannotRead[uint64](t, "v BIGINT", "-1", rowmap.ErrValue, "-1 overflows uint64")
	cannotRead[int64](t, "v DECIMAL(20, 0)", "9223372036854775808", rowmap.ErrValue, "overflows int64")
	cannotRead[float64](t, "v BIGINT", "9007199254740993", rowmap.ErrValue, "would be rounded")
	cannotRead[float64](t, "v DECIMAL(30, 4)", "12345678901234567890.5000", rowmap.ErrValue, "would be rounded")
	cannotRead[float32](t, "v DOUBLE", "0.1", rowmap.ErrValue, "would be rounded")
	cannotRead[map[int8]int](t, "v MAP<INT, INT>", `{"300":1}`, rowmap.ErrValue, "300 overflows int8")
	cannotRead[netip.Addr](t, "v STRING", `"here"`, rowmap.ErrValue, `ParseAddr("here")`)
	cannotRead[int](t, "v DOUBLE", "1.0", rowmap.ErrMismatch, "int cannot hold DOUBLE")
	cannotRead[int](t, "v DECIMAL(4, 2)", "1.00", rowmap.ErrMismatch, "int cannot hold DECIMAL(4, 2)")
	cannotRead[time.Duration](t, "v BIGINT", "1", rowmap.ErrMismatch, "cannot hold BIGINT")
	cannotRead[error](t, "v STRING", `""`, rowmap.ErrMismatch, "cannot hold STRING")
	cannotRead[int](t, "a INT, b INT", "1", rowmap.ErrMismatch, "it holds one column, but there are 2: A, B")
}

func TestMatchesNames(t *testing.T) {
	type base struct{ UserID int }
	type Row struct {
		base
		Lower   int `ksql:"n,exact"`
		N       int
		Renamed int `ksql:"page-id"`
		Skipped int `ksql:"-"`
		hidden  int
	}
	reads(t, Row{base: base{1}, Lower: 2, N: 3, Renamed: 4, hidden: 0}, "user_id INT, `n` INT, n INT, `Page-Id` INT", "1", "2", "3", "4")

	type Partial struct {
		V int
		_ struct{} `ksql:"*"`
	}
	reads(t, Partial{V: 2}, "a INT, v INT", "1", "2")
	cannotRead[one[int]](t, "v INT, w INT", "", rowmap.ErrMismatch, "it has no field for the column W")
	cannotRead[Partial](t, "a INT, b INT", "", rowmap.ErrMismatch, "Partial.V: there is no column V, only A, B")
	cannotRead[base](t, "user_id INT, `userId` INT", "", rowmap.ErrMismatch, "it also matches `userId`")

	_, err := encode(t, "k INT, v INT", Partial{})
	fails(t, err, rowmap.ErrMismatch, "it has no field for the key K")
	_, err = encode(t, "v INT, w INT", one[int]{})
	fails(t, err, rowmap.ErrMismatch, "it has no field for the column W")
}

func TestWritesWhatFitsExactly(t *testing.T) {
	writes(t, 9.99, "DECIMAL(5, 3)", "9.990")
	writes(t, "1.500", "DECIMAL(2, 1)", "1.5")
	writes(t, 3.0, "INT", "3")
	writes(t, apd.New(12, 1), "BIGINT", "120")
	writes(t, time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("", 9*3600)), "DATE", "2026-03-01")
	writes(t, time.Date(1969, 12, 31, 0, 0, 0, 0, time.UTC), "DATE", "1969-12-31")
	writes(t, time.Date(2026, 3, 1, 9, 0, 0, 5e6, time.FixedZone("", 9*3600)), "TIMESTAMP", "2026-03-01T00:00:00.005")
	writes(t, map[string]*int{"b": nil, "a": new(1)}, "MAP<STRING, INT>", "{a=1, b=NULL}")
	writes(t, []byte(nil), "BYTES", "NULL")
}

func TestRefusesToWriteWhatWouldChange(t *testing.T) {
	cannotWrite(t, math.MaxInt32+1, "INT", "2147483648 overflows INTEGER")
	cannotWrite(t, uint64(math.MaxUint64), "BIGINT", "overflows BIGINT")
	cannotWrite(t, 1.005, "DECIMAL(4, 2)", "1.005 would be rounded in a DECIMAL(4, 2)")
	cannotWrite(t, 1.5, "BIGINT", "would be rounded")
	cannotWrite(t, 9.9e18, "BIGINT", "overflows BIGINT")
	cannotWrite(t, math.NaN(), "DECIMAL(4, 2)", "is not a number")
	cannotWrite(t, apd.New(100, 0), "DECIMAL(4, 2)", "100 overflows DECIMAL(4, 2)")
	cannotWrite(t, []string{"caf\xe9"}, "ARRAY<STRING>", "is not UTF-8")
	cannotWrite(t, map[string]int{"1": 1, "1.0": 2}, "MAP<DECIMAL(2, 1), INT>", "two of its keys are both 1.0")
	cannotWrite(t, time.Unix(0, 1), "TIMESTAMP", "Truncate(time.Millisecond)")
	cannotWrite(t, time.Unix(3600, 0).UTC(), "DATE", "has a time of day")
	cannotWrite(t, time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC), "TIMESTAMP", "years 0 to 9999")
	cannotWrite(t, 24*time.Hour, "TIME", "is not a time of day")
}

func cannotDeclare[T any](t *testing.T, phrase string) {
	t.Helper()
	_, err := rowmap.Columns[T]()
	fails(t, err, rowmap.ErrMismatch, phrase)
}

func TestDeclaresColumns(t *testing.T) {
	schema, err := rowmap.Columns[struct {
		RowTime time.Time
		ID      netip.Addr `ksql:", key"`
		Small   uint16
		Large   uint32
		At      *time.Duration
		Prices  map[string][]float64 `ksql:",type=MAP<STRING, ARRAY<DECIMAL(5, 2)>>,exact"`
	}]()
	const want = "`ID` STRING KEY, `SMALL` INTEGER, `LARGE` BIGINT, `AT` TIME, `Prices` MAP<STRING, ARRAY<DECIMAL(5, 2)>>"
	if err != nil || schema.String() != want {
		t.Errorf("got %s and the error %v", schema, err)
	}

	type Node struct{ Children []*Node }
	type keyed struct {
		ID int `ksql:",key"`
	}
	cannotDeclare[Node](t, "contains itself")
	cannotDeclare[int](t, "it must be a struct")
	cannotDeclare[struct{}](t, "no exported fields")
	cannotDeclare[struct{ *Node }](t, "not a pointer to it")
	cannotDeclare[struct{ Id, ID int }](t, "the column ID is already that of Id") //nolint:revive // The clash is the point.
	cannotDeclare[one[apd.Decimal]](t, "a DECIMAL needs its digits")
	cannotDeclare[one[chan int]](t, "chan int has no SQL type")
	cannotDeclare[one[keyed]](t, "cannot be a key")
	cannotDeclare[struct {
		V int `ksql:",primary"`
	}](t, `its tag has "primary"`)
	cannotDeclare[struct {
		V int `ksql:"type=INT"`
	}](t, "put a comma before type=")
	cannotDeclare[struct {
		V bool `ksql:",type=INT"`
	}](t, "bool cannot hold INTEGER")
}

package serde

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"ksqlworkbench/ksql/types"
)

var plainColumns = []types.Field{{Name: "S", Type: types.Of(types.String)}, {Name: "I", Type: types.Of(types.Integer)}, {Name: "D", Type: types.Of(types.Double)}}

// decodeAfter spells what a decoder makes of a record. Only one that has read another takes the short way.
func decodeAfter(earlier, record string) string {
	decode := objectJSONDecoder(plainColumns, []bool{true, true, true})
	_, _ = decode([]byte(earlier), make([]types.Value, len(plainColumns)))
	row := make([]types.Value, len(plainColumns))
	if _, err := decode([]byte(record), row); err != nil {
		return err.Error()
	}
	return fmt.Sprint(row)
}

func FuzzShortWayAgrees(f *testing.F) {
	const usual = `{"s":"a","i":1,"d":2.5}`
	for _, value := range []string{
		`0`, `-0`, `01`, `-`, `1.`, `.5`, `1.5.5`, `1e3`, `1E`, `-1.50`, `4294967297`, `1x`, `""`, `"a\"b"`, `"a\`, "\"\t\"", `"é"`,
		`null`, `nul`, `nullx`, `true`, `[1, 2]`, `[1,]`, `{"a":{}}`, `  1`, `1 `, ``, `1,`, `1}`, `1,"S":2`,
	} {
		for _, replaced := range []string{`"a"`, `1`, `2.5`} {
			f.Add(usual, strings.Replace(usual, replaced, value, 1))
		}
	}
	f.Add(usual, `{"s": "a", "i": 1}`)
	f.Add(usual, `{"s":"a","i":1`)
	f.Add(`{"S":1,"s":2}`, `{"S":3,"s":4}`)
	f.Add(`{"a\"":1,"s":2}`, `{"a"":1,"s":2}`)
	f.Add(`{"\u0073":1}`, `{"s":2}`)
	f.Fuzz(func(t *testing.T, earlier, record string) {
		if got, want := decodeAfter(earlier, record), decodeAfter("", record); got != want {
			t.Errorf("after %s, %s is %s, and by itself %s", earlier, record, got, want)
		}
	})
}

func TestPlainNumbersAreReadAsOthersAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		text := strconv.FormatFloat(float64(random.Int64()>>random.IntN(64))/float64(1+random.IntN(10_000)), 'f', random.IntN(3)*random.IntN(9), 64)
		if random.IntN(2) == 0 {
			text = "-" + text
		}
		for _, column := range plainColumns {
			got, err := scalarReader(&column.Type)([]byte(text))
			if want, wantErr := readJSONScalar([]byte(text), &column.Type); got.String() != want.String() || (err == nil) != (wantErr == nil) {
				t.Fatalf("as %s, %s is %v, not %v", column.Type, text, got, want)
			}
		}
	}
}

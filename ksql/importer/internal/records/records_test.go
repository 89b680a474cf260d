package records

import (
	"encoding/csv"
	"errors"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/importer/internal/fault"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line overrides it.
	m.Run()
}

func readAll(content string, options Options) (rows [][]string, err error) {
	r, err := Open(File{Data: strings.NewReader(content), Size: int64(len(content))}, options)
	for err == nil {
		var record *Record
		if record, err = r.Next(); err == nil {
			var row []string
			for i := range r.Names {
				row = append(row, record.Cell(i).Text)
			}
			rows = append(rows, row)
		}
	}
	return rows, err
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := rapid.StringMatching(`[aé",;|\n]([aé",;|\n\t ]{0,4}[aé",;|\n])?`)
		want := rapid.SliceOfN(rapid.SliceOfN(field, 3, 3), 1, 5).Draw(t, "rows")
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		if err := w.WriteAll(append([][]string{{"x", "y", "z"}}, want...)); err != nil {
			t.Fatal(err)
		}
		got, err := readAll(file.String(), Options{Expected: []string{"X", "Y", "Z"}})
		if !errors.Is(err, io.EOF) || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%q gives %q (%v)", file.String(), got, err)
		}
	})
}

func TestAnyTextEndsWellOrInAFault(t *testing.T) {
	pieces := []string{"a", "1", ",", ";", "\t", "\n", "\r", `"`, `="`, " ", "{", "}", "[", "]", `{"a":`, `\`, "sep=", "\xff", "\xfe", "\x00"}
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		_, err := readAll(content, Options{Header: rapid.IntRange(NoHeader, 2).Draw(t, "header")})
		if _, isFault := errors.AsType[*fault.Fault](err); !isFault && !errors.Is(err, io.EOF) {
			t.Errorf("%q ends with %v", content, err)
		}
	})
}

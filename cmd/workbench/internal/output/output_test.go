package output_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"ksqlworkbench/cmd/workbench/internal/output"
	"ksqlworkbench/ksql/types"
)

func write(t *testing.T, format string, fill func(*output.Writer)) string {
	t.Helper()
	var out strings.Builder
	w, err := output.New(&out, format)
	if err != nil {
		t.Fatal(err)
	}
	fill(w)
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func row(values ...string) (raw [][]byte) {
	for _, value := range values {
		raw = append(raw, []byte(value))
	}
	return raw
}

func TestFormats(t *testing.T) {
	for format, want := range map[string]string{
		"table": `
ID                             N  TAGS
------------  ------------------  ---------
a\n\x1b[2J,"  9007199254740993.0  ["x","y"]
東京                       -1.50  NULL
                            NULL  NULL       (deleted)
`,
		"csv": `
ID,N,TAGS,_deleted
"a` + "\n\x1b" + `[2J,""",9007199254740993.0,"[""x"",""y""]",false
東京,-1.50,,false
"",,,true
`,
		"json": `
{"ID":"a\n\u001b[2J,\"","N":9007199254740993.0,"TAGS":["x","y"]}
{"ID":"東京","N":-1.50,"TAGS":null}
{"ID":"","N":null,"TAGS":null,"_deleted":true}
`,
	} {
		got := write(t, format, func(w *output.Writer) {
			w.Begin(output.Header{Deletes: true, Columns: types.Schema{
				{Name: "ID", Type: types.Of(types.String)},
				{Name: "N", Type: types.DecimalOf(20, 2)},
				{Name: "TAGS", Type: types.ArrayOf(types.Of(types.String))},
			}})
			w.Row(row(`"a\n\u001b[2J,\""`, "9007199254740993.0", `["x","y"]`), false)
			w.Row(row(`"東京"`, "-1.50", "null"), false)
			w.Row(row(`""`, "null", "null"), true)
		})
		if "\n"+got != want {
			t.Errorf("%s: got\n%swant%s", format, got, want)
		}
	}
}

func TestCSVKeepsFormulasAsText(t *testing.T) {
	got := write(t, "csv", func(w *output.Writer) {
		w.Begin(output.Header{Columns: output.TextColumns("=name")})
		for _, text := range []string{"=1+1", "+49 30", "-5", "@SUM(A1)", " =1", "\t=1", "a;=1", "a=1"} {
			w.TextRow(text)
		}
		w.Row(row("null"), false)
	})
	want := "'=name\n'=1+1\n'+49 30\n'-5\n'@SUM(A1)\n' =1\n\"'\t=1\"\n\"a;=1\"\na=1\n\"\"\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTableStreamsAndNeverCutsAValue(t *testing.T) {
	long := strings.Repeat("x", 100)
	got := write(t, "table", func(w *output.Writer) {
		w.Begin(output.Header{Columns: output.TextColumns("A", "B")})
		w.TextRow("1", "2")
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		w.TextRow(long, "3")
	})
	if want := "A  B\n-  -\n1  2\n" + long + "  3\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextIsARowWhereTheFormatHasOnlyRows(t *testing.T) {
	for format, want := range map[string]string{
		"table": "one\n\ttwo\n",
		"csv":   "Plan\n\"one\n\ttwo\"\n",
		"json":  `{"Plan":"one\n\ttwo"}` + "\n",
	} {
		got := write(t, format, func(w *output.Writer) {
			w.BeginText("Plan")
			w.Text("one\n\ttwo")
		})
		if got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestFailedWriteIsReported(t *testing.T) {
	reader, broken := io.Pipe()
	reader.Close()
	w, err := output.New(broken, "json")
	if err != nil {
		t.Fatal(err)
	}
	w.Begin(output.Header{Columns: output.TextColumns("A")})
	w.TextRow("1")
	if err := w.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

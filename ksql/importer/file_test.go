package importer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/importer"
)

const createCars = `CREATE STREAM cars (id BIGINT, model_name STRING, price DOUBLE, miles BIGINT, sold DATE, electric BOOLEAN)
	WITH (KAFKA_TOPIC='cars', VALUE_FORMAT='JSON', PARTITIONS=1);`

const cleanCars = `id,model name,price,miles,sold,electric
1,"Škoda, ""Octavia""",12500.5,120000,2024-01-15,false
2,,-8.25,4500,2024-02-03,true
`

var carRows = []string{`1|Škoda, "Octavia"|12500.5|120000|2024-01-15|false`, "2|NULL|-8.25|4500|2024-02-03|true"}

// job takes options as name=value.
func job(tb testing.TB, client *ksql.Client, source, name, content string, options ...string) importer.Import {
	tb.Helper()
	im := importer.Import{Client: client, Source: source, File: importer.File{Name: name, Data: strings.NewReader(content), Size: int64(len(content))}}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		check(tb, im.Options.Set(name, value))
	}
	return im
}

func run(tb testing.TB, im importer.Import) *importer.Plan {
	tb.Helper()
	plan, err := im.Check(tb.Context())
	check(tb, err)
	_, err = plan.Write(tb.Context())
	check(tb, err)
	return plan
}

// refusalOf spells each fault with its fixes.
func refusalOf(tb testing.TB, im importer.Import) string {
	tb.Helper()
	_, err := im.Check(tb.Context())
	refusal, ok := errors.AsType[*importer.Refusal](err)
	if !ok {
		tb.Fatalf("the error is %v, want a refusal", err)
	}
	var text strings.Builder
	for _, f := range refusal.Faults {
		text.WriteString(f.Error())
		for _, fix := range f.Fixes {
			fmt.Fprintf(&text, " [%s=%s]", fix.Option, fix.Value)
		}
		text.WriteString("\n")
	}
	return text.String() + refusal.Summary()
}

func wantText(tb testing.TB, got string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			tb.Errorf("%q is not in\n%s", part, got)
		}
	}
}

func utf16(tb testing.TB, text string, bom unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(unicode.LittleEndian, bom).NewEncoder().String(text)
	check(tb, err)
	return encoded
}

func TestEveryWayToSaveAFileGivesTheSameRows(t *testing.T) {
	const (
		tsv    = "id\tmodel name\tprice\tmiles\tsold\telectric\n1\tŠkoda, \"Octavia\"\t12500.5\t120000\t2024-01-15\tfalse\n2\t\t-8.25\t4500\t2024-02-03\ttrue\n"
		german = "ID;Model Name;Price;Miles;Sold;Electric\n1;\"Škoda, \"\"Octavia\"\"\";12.500,50 €;120.000;15.01.2024;FALSCH\n2;;-8,25 €;4.500;03.02.2024;WAHR\n"
		first  = `{"id": 1, "model name": "Škoda, \"Octavia\"", "price": 12500.5, "miles": 120000, "sold": "2024-01-15", "electric": false}`
		second = `{"electric": true, "sold": "2024-02-03", "miles": 4500, "price": -8.25, "id": 2}`
	)
	header, rows, _ := strings.Cut(cleanCars, "\n")
	for name, c := range map[string]struct {
		content string
		options []string
	}{
		"clean.csv":       {content: cleanCars},
		"windows.csv":     {content: "\ufeff" + strings.ReplaceAll(cleanCars, "\n", "\r\n")},
		"old-mac.CSV":     {content: strings.TrimSpace(strings.ReplaceAll(cleanCars, "\n", "\r"))},
		"plain.tsv":       {content: tsv},
		"unicode.txt":     {content: utf16(t, tsv, unicode.UseBOM)},
		"unmarked.txt":    {utf16(t, tsv, unicode.IgnoreBOM), []string{"encoding=utf-16le"}},
		"ansi.csv":        {strings.ReplaceAll(cleanCars, "Š", "\x8a"), []string{"encoding=windows-1252"}},
		"german.csv":      {content: german},
		"german.tsv":      {content: strings.ReplaceAll(german, ";", "\t")},
		"declared.csv":    {content: "sep=|\n" + strings.ReplaceAll(german, ";", "|")},
		"american.csv":    {content: header + "\n1,\"Škoda, \"\"Octavia\"\"\",\"$12,500.50\",\"120,000\",1/15/24,FALSE\n2,,($8.25),\"4,500\",2/3/24,TRUE\n"},
		"titled.csv":      {content: "Cars sold,,,,,\nExported,2024-03-01,,,,\n,,,,,\nCar,,Sale,,Date,Kind\n" + cleanCars},
		"details.csv":     {content: "Cars\n2024-03-01\nBranch 4\nAll makes\n" + cleanCars},
		"gaps.csv":        {content: "\n" + strings.Replace(cleanCars, "\n2", "\n  \n,,,,,\n"+header+"\n2", 1) + ",,,,,\n\n"},
		"trailing.csv":    {content: strings.ReplaceAll(cleanCars, "\n", ",,\n")},
		"header-only.csv": {content: header + ",\n" + rows},
		"spaced.csv":      {content: " ID , Model_Name ,PRICE, miles, sold, electric\n1, \"Škoda, \"\"Octavia\"\"\" , 12500.5, 120000, 15 Jan 2024, no\n=\"2\", , -8.25, 4500, 2024/02/03, yes\n"},
		"all-quoted.csv":  {content: `"id","model name","price","miles","sold","electric"` + "\n" + strings.Replace(rows, "2,,", `"2","",`, 1)},
		"totals.csv":      {cleanCars + "Total,,12492.25,124500,,\n", []string{"skip=4"}},
		"lines.jsonl":     {content: first + "\r\n\r\n" + second},
		"array.json":      {content: "[\n" + first + ",\n" + second + ",\n]\n"},
		"piped":           {content: "[" + first + "," + second + "]"},
		"wrapped.json":    {`{"count": 2, "data": [` + first + "," + second + `], "next": null}`, []string{"rows-in=data"}},
	} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, createCars)
			run(t, job(t, client, "cars", name, c.content, c.options...))
			wantRows(t, client, "SELECT * FROM cars;", carRows...)
			run(t, job(t, client, "fresh", name, c.content, append(c.options, "create=true")...))
			wantRows(t, client, "SELECT * FROM fresh;", carRows...)
		})
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	client := connect(t, createCars)
	for _, c := range []struct{ name, content, want string }{
		{"a.csv", "id,model_name\n1,\"two\nlines\"\nx,b\n3,c\n4.5,d\n", `line 4, column "id": "x" is not a number [skip=4]` + "\n" + `line 6, column "id": "4.5" is not a whole number, which BIGINT needs [skip=6]` + "\nNothing was written, as 2 rows"},
		{"a.csv", "id,price\n1,2\n2,1,5\n3,4\n", "line 3: the row has 3 fields, but there are 2 columns"},
		{"a.csv", "id,price\n1,2\n2,3\n4", "line 4: the row has only 1 of the 2 fields"},
		{"a.csv", "id,model_name\n1,a\n2,\"open\n3,c\n", "line 3: a quote opens a field here, and none closes it"},
		{"a.csv", "id,model_name\n1,a\n2,\"a \"b\" c\"\n", "line 3: \"b\\\" c\\\"\" follows the quote"},
		{"a.csv", "id,sold\n1,01/02/2024\n2,03/04/2024\n", "month first [dates=day-first] [dates=month-first]\nNothing"},
		{"a.csv", "id,sold\n1,13/02/2024\n2,02/13/2024\n", `line 3, column "sold": "02/13/2024" is not a date that is day-first`},
		{"a.csv", "id;price\n1;1.234\n", "[decimal=point] [decimal=comma]"},
		{"a.csv", "id,price\n1,\"1,234\"\n", "[decimal=point] [decimal=comma]"},
		{"a.csv", "model_name,price\na,1\nb,2\nTotal,3\n", "line 4: the last row starts with \"Total\", so it may be totals and not data [skip=4] [keep-totals=true]"},
		{"a.csv", "1,a\n2,b\n", "[header=1] [header=none]"},
		{"a.csv", "make,cost\na,1\n", `no column of the file ("make", "cost")`},
		{"a.csv", "id,model_name\n1,a\n2,caf\xe9\n", "line 3: the text is not UTF-8: pick the file's encoding"},
		{"a.csv", "\ufeffid,model_name\n1,caf\xe9\n", "line 2: the text is not UTF-8"},
		{"a.csv", utf16(t, "id\n1\n", unicode.IgnoreBOM), "no byte-order mark: pick its encoding [encoding=utf-16le]"},
		{"a.csv", utf16(t, "model_name\n", unicode.UseBOM) + "\x00\xd8a\x00", "line 2: there are bytes that are not text"},
		{"a.csv", "id\n1\n" + strings.Repeat("9", 1<<20+1), "line 3: the row is over the limit of 1 MiB"},
		{"a.csv", "id" + strings.Repeat(",x", 1000), "over the limit of 1000 columns"},
		{"a.csv", "id\n" + strings.Repeat("x\n", 2000), "at least 1,000 rows"},
		{"a.csv", " \n", "the file is empty"},
		{"a.csv", ",,\n", "the file ends before the columns' names"},
		{"a.xlsx", "PK\x03\x04\x14\x00", "a workbook or a ZIP archive"},
		{"a.jsonl", "{\"id\": 1}\n{\"id\": 2\n{\"id\": 3}\n", "line 3: this is not JSON: invalid character '{' after object key:value pair, in the row that starts on line 2"},
		{"a.jsonl", "{\"id\": 1}\n{\"id\": \"caf\xe9\"}\n", "line 2: the text is not UTF-8"},
		{"a.jsonl", "{\"id\": 1, \"id\": 2}", `line 1: the row has "id" twice`},
		{"a.json", `[{"id": 1}, {"id": [2]}]`, `line 1, row 2, column "id": "[2]" is not a number` + "\n"},
		{"a.json", "[{\"id\": 1},\n{\"id\": 2}", "line 2: the file ends before the ]"},
		{"a.json", "[{\"id\": 1},\n{\"id\": ", "line 2: the file ends inside the row"},
		{"a.json", "[[1, 2]]", "is not a row"},
		{"a.json", `{"data": [{"id": 1}]}`, "[rows-in=data] [rows-in=.]"},
	} {
		wantText(t, refusalOf(t, job(t, client, "cars", c.name, c.content)), c.want)
	}
	wantRows(t, client, "SELECT * FROM cars;")
}

func TestTextIsKept(t *testing.T) {
	client := connect(t, createCars)
	for _, c := range []struct{ content, want string }{
		{"id,model_name\r\n1,\" a\r\nb \"\r\n2,\"\"\r\n3,NULL\r\n4,5\" disk\r\n5,'=1+1\r\n", " a\nb ||NULL|5\" disk|=1+1"},
		{"id\tmodel_name\n1\t\"mint\" car\n", `"mint" car`},
		{"model_name\nSmith, John\nDoe, Jane\n", "Smith, John|Doe, Jane"},
	} {
		_, err := client.Execute(t.Context(), "DROP STREAM cars DELETE TOPIC;"+createCars)
		check(t, err)
		run(t, job(t, client, "cars", "a.csv", c.content))
		wantRows(t, client, "SELECT model_name FROM cars WHERE model_name IS NOT NULL;", strings.Split(c.want, "|")...)
	}
}

func TestPreviewOfAFileCutAnywhere(t *testing.T) {
	client := connect(t, createCars)
	for name, content := range map[string]string{
		"a.csv":  "id,model_name\n1,\"é\né\"\n22,\"é\né\"\n",
		"a.json": "[{\"id\": 1, \"model_name\": \"é\"},\n{\"id\": 22, \"model_name\": \"é\"}]",
	} {
		for size := strings.Index(content, "22"); size < len(content)-1; size++ {
			im := job(t, client, "cars", name, content[:size])
			im.File.Cut = true
			preview, err := im.Preview(t.Context())
			check(t, err)
			if preview.Rows != 1 || preview.Whole || len(preview.Faults) > 0 || *preview.Shown[0].Cells[0].Text != "1" {
				t.Errorf("%q has the preview %+v", content[:size], preview)
			}
		}
	}
}

// FuzzCheck wants any file to be either refused or written whole.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{cleanCars, "sep=;\nid;price\n1;1,5", `[{"id": 1, "a": {"b": [1]}}]`, "\xff\xfei\x00", "a\tb\n\"", `{"a": [{}]}`} {
		f.Add(seed)
	}
	client := connect(f, createCars)
	f.Fuzz(func(t *testing.T, content string) {
		_, err := job(t, client, "fresh", "a", content, "create=true").Preview(t.Context())
		check(t, err)
		plan, err := job(t, client, "cars", "a", content).Check(t.Context())
		if _, refused := errors.AsType[*importer.Refusal](err); !refused {
			check(t, err)
			_, err = plan.Write(t.Context())
			check(t, err)
		}
	})
}

func BenchmarkImport(b *testing.B) {
	_, rows, _ := strings.Cut(cleanCars, "\n")
	for name, content := range map[string]string{
		"cars.csv":   cleanCars + strings.Repeat(rows, 25_000),
		"cars.jsonl": strings.Repeat(`{"id":1,"model_name":"Fiat 500","price":12500.5,"miles":120000,"sold":"2024-01-15","electric":false}`+"\n", 50_000),
	} {
		b.Run(name, func(b *testing.B) {
			client := connect(b, createCars)
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				run(b, job(b, client, "cars", name, content))
			}
		})
	}
}

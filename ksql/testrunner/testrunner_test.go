package testrunner_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql/testrunner"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock")) // It stops by itself, later.
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, paths ...string) []testrunner.Result {
	t.Helper()
	tests, err := testrunner.Load(paths...)
	check(t, err)
	return slices.Collect(testrunner.Run(t.Context(), tests))
}

func failures(results []testrunner.Result) (texts []string) {
	for _, r := range results {
		if r.Failure != nil {
			texts = append(texts, r.String())
		}
	}
	return texts
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// changed copies a file of passing tests, with the last occurrence of a text replaced.
func changed(t *testing.T, name, old, replacement string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata/passing", name))
	check(t, err)
	at := strings.LastIndex(string(data), old)
	if at < 0 {
		t.Fatalf("%s does not have %s", name, old)
	}
	return write(t, name, string(data[:at])+replacement+string(data[at+len(old):]))
}

func TestRightTestsPass(t *testing.T) {
	results := run(t, "testdata/passing")
	if failed := failures(results); failed != nil || len(results) != 9 {
		t.Fatalf("%d tests ran, and these failed:\n%s", len(results), strings.Join(failed, "\n"))
	}
}

func TestEveryDifferenceFails(t *testing.T) {
	const lastTotal = `,
        {"topic": "TOTALS", "key": "red", "value": {"KM": 4}, "timestamp": 1200, "window": {"start": 1000, "end": 2000, "type": "time"}}`
	for name, c := range map[string]struct{ file, old, replacement, want string }{
		"value":            {"pipeline.json", `{"KM": 4}`, `{"KM": 5}`, "value.KM is 4, expected 5"},
		"type of a value":  {"pipeline.json", `{"KM": 4}`, `{"KM": "4"}`, `value.KM is 4, expected "4"`},
		"missing member":   {"pipeline.json", `{"KM": 4}`, `{}`, "members of value is 1, expected 0"},
		"scale":            {"pipeline.json", `1.50`, `1.500`, "is 1.50, expected 1.500"},
		"key":              {"pipeline.json", `"red"`, `"green"`, `key is "red", expected "green"`},
		"timestamp":        {"pipeline.json", `1200`, `1201`, "timestamp is 1200, expected 1201"},
		"window":           {"pipeline.json", `"end": 2000`, `"end": 2001`, "window is time 1000 to 2000"},
		"no window":        {"pipeline.json", `, "window": {"start": 1000, "end": 2000, "type": "time"}`, ``, "expected none"},
		"header":           {"pipeline.json", `Nw==`, `OA==`, "list of headers"},
		"no header":        {"pipeline.json", `, "headers": [{"KEY": "trace", "VALUE": "Nw=="}]`, ``, "list of headers"},
		"one record fewer": {"pipeline.json", lastTotal, ``, "number of records is 2, expected 1"},
		"one record more":  {"pipeline.json", lastTotal, lastTotal + lastTotal, "number of records is 2, expected 3"},
		"schema":           {"pipeline.json", `KM INT"`, `KM BIGINT"`, "the schema is"},
		"no refusal":       {"pipeline.json", `colour`, `plate`, "nothing failed"},
		"earlier refusal":  {"pipeline.json", `'vans', VALUE_FORMAT='JSON'`, `'vans', VALUE_FORMAT='XML'`, "an earlier one was"},
		"wrong type":       {"pipeline.json", `"timestamp": 100`, `"timestamp": "100"`, `line 16: "Timestamp" cannot be a JSON string`},
		"broken JSON":      {"pipeline.json", `"post":`, `post:`, "line 19"},

		"row":             {"queries.json", `[9]`, `[8]`, "- expected [8]\n    + actual   [9]"},
		"row's number":    {"queries.json", `[9]`, `[9.0]`, "- expected [9.0]"},
		"missing row":     {"queries.json", `{"row": {"columns": [2, null]}},`, ``, "+ actual   [2, null]"},
		"tombstone":       {"queries.json", `[9]`, `[9], "tombstone": true`, "tombstone is null"},
		"query's schema":  {"queries.json", "`KM` INTEGER", "`KM` BIGINT", "header.schema is"},
		"prefix":          {"queries.json", `proto3`, `proto2`, "protoSchema is"},
		"final message":   {"queries.json", `Limit Reached`, `Query Completed`, "finalMessage is"},
		"no last message": {"queries.json", `, {"finalMessage": "Limit Reached"}`, ``, "number of messages is 3, expected 2"},
		"Protobuf row":    {"queries.json", `value: 2`, `value: 3`, "the rows differ"},
		"kind":            {"queries.json", `{"admin": {}},`, ``, `must have the one member "admin"`},
		"output":          {"queries.json", `{"KM": 6}`, `{"KM": 7}`, "value.KM is 6, expected 7"},
		"no error":        {"queries.json", `city, COUNT(*) FROM stops GROUP BY city`, `city FROM stops`, "nothing failed"},
		"earlier error":   {"queries.json", `'stops', VALUE_FORMAT='JSON'`, `'stops', VALUE_FORMAT='XML'`, "last statement"},

		"asserted value":     {"asserts.sql", `'Oslo', 5`, `'Bern', 5`, "Bern"},
		"asserted time":      {"asserts.sql", `'Oslo', 5`, `'Oslo', 6`, "ROWTIME"},
		"asserted key":       {"asserts.sql", `KEY (1)`, `KEY (2)`, "asserts.sql:8"},
		"asserted tombstone": {"asserts.sql", `(1, 'Rome')`, `(1, 'Oslo')`, "asserts.sql:8"},
		"asserted topic":     {"asserts.sql", `'NORTHERN'`, `'north'`, "north"},
		"expected error":     {"asserts.sql", `STREAM nothing`, `STREAM IF EXISTS nothing`, "nothing failed"},
		"slip of the pen":    {"asserts.sql", `DROP STREAM`, `DORP STREAM`, "DORP"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if failed := strings.Join(failures(run(t, changed(t, c.file, c.old, c.replacement))), "\n"); !strings.Contains(failed, c.want) {
				t.Errorf("got %q, want a failure with %q", failed, c.want)
			}
		})
	}
}

func TestParts(t *testing.T) {
	statements := write(t, "double.sql", `CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON'); CREATE STREAM d AS SELECT 2 * n AS n FROM s;`)
	inputs := write(t, "in.json", "\uFEFF"+`{"inputs": [{"topic": "s", "value": {"n": 2}}]}`)
	for value, wantFailures := range map[string]int{"4": 0, "5": 1} {
		test, err := testrunner.LoadParts(statements, inputs, write(t, "out.json", `{"outputs": [{"topic": "D", "value": {"n": `+value+`}}]}`))
		check(t, err)
		if failed := failures(slices.Collect(testrunner.Run(t.Context(), []testrunner.Test{test}))); len(failed) != wantFailures {
			t.Errorf("expecting %s gave the failures %q", value, failed)
		}
	}
	if _, err := testrunner.LoadParts(statements, inputs, write(t, "out.json", `{"outputs": []}`)); err == nil {
		t.Error("a test with no outputs was loaded")
	}
}

func TestJUnit(t *testing.T) {
	var text strings.Builder
	check(t, testrunner.WriteJUnit(&text, run(t, changed(t, "queries.json", `[9]`, `["<&\u0000"]`))))
	var report struct {
		Tests    int      `xml:"tests,attr"`
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	check(t, xml.Unmarshal([]byte(text.String()), &report))
	if report.Tests != 3 || len(report.Failures) != 1 || !strings.Contains(report.Failures[0], `"<&`) {
		t.Errorf("the report is %s", &text)
	}
}

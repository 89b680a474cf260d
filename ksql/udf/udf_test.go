package udf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/ksql/udf"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// libraryOf loads files, given as a name and then a text.
func libraryOf(t testing.TB, files ...string) *functions.Library {
	dir := filepath.Join(t.TempDir(), udf.FolderName)
	for i := 0; i < len(files); i += 2 {
		write(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return udf.Open(dir).Library()
}

// bind prepares a call whose arguments are constants.
func bind(library *functions.Library, sql string) (func() (types.Value, error), error) {
	call := must(syntax.ParseExpr(sql)).(*syntax.Call)
	f, err := plan.Env{Functions: library}.Function(call.Name)
	if err != nil {
		return nil, err
	}
	values, args := make([]types.Value, len(call.Args)), make([]functions.Arg, len(call.Args))
	for i, arg := range call.Args {
		if values[i], args[i].Type, err = plan.Evaluate(arg); err != nil {
			return nil, err
		}
	}
	bound, err := f.Resolve(args, nil)
	return func() (types.Value, error) { return bound.Body(values) }, err
}

// outcome spells a call's result, or its error.
func outcome(library *functions.Library, sql string) string {
	call, err := bind(library, sql)
	if err != nil {
		return err.Error()
	}
	value, err := call()
	if err != nil {
		return err.Error()
	}
	return value.String()
}

// giving runs the lines of a function with no parameters.
func giving(t *testing.T, returns, lines string) string {
	source := fmt.Sprintf("def f():\n  %s\nscalar(f, [], %q)", strings.ReplaceAll(lines, "\n", "\n  "), returns)
	return outcome(libraryOf(t, "f.star", source), "F()")
}

func TestEveryTypeComesBackAsItWent(t *testing.T) {
	for _, sql := range []string{
		"TRUE", "-2147483647", "9223372036854775807", "1e-320", "CAST('NaN' AS DOUBLE)", "'né 😀'", "TO_BYTES('ff00', 'hex')",
		"123456789012345678901234567890.123456789012345678900", "CAST('23:59:59.999' AS TIME)", "CAST('0001-01-01' AS DATE)",
		"CAST('9999-12-31T23:59:59.999' AS TIMESTAMP)", "CAST('1969-12-31T23:59:59.999' AS TIMESTAMP)", "CAST(NULL AS INT)",
		"ARRAY[1.50, NULL]", "MAP('b' := ARRAY[1], 'a' := NULL)", "MAP(2 := 'x')", "STRUCT(a := STRUCT(`b c` := 1.0), d := CAST(NULL AS DATE))",
	} {
		want, sqlType, err := plan.Evaluate(must(syntax.ParseExpr(sql)))
		if err != nil {
			t.Fatal(err)
		}
		library := libraryOf(t, "f.star", fmt.Sprintf("scalar(lambda x: x, [%q], %[1]q, name = 'same')", sqlType))
		if got := outcome(library, "SAME("+sql+")"); got != want.String() {
			t.Errorf("%s came back as %s", sql, got)
		}
	}
}

func TestResults(t *testing.T) {
	for _, test := range [][3]string{
		{"INT", "return 2147483648", "functions/f.star:1: what f returned is refused: the int 2147483648 does not fit INTEGER"},
		{"BIGINT", "return 1 << 63", "does not fit BIGINT"},
		{"INT", "return 1.0", "the float 1.0 is no INTEGER"},
		{"INT", "return True", "the bool True is no INTEGER"},
		{"STRING", "return 1", "the int 1 is no STRING"},
		{"STRING", "return 'é'[:1]", "is not UTF-8: an index counts bytes, and codepoints() gives whole characters"},
		{"DOUBLE", "return 3", "3.0"},
		{"DOUBLE", "return (1 << 53) + 1", "does not fit DOUBLE"},
		{"DECIMAL(4, 2)", "return 7", "7.00"},
		{"DECIMAL(4, 2)", "return 100", "does not fit DECIMAL(4, 2)"},
		{"DECIMAL(4, 2)", "return 0.5", "the float 0.5 is no DECIMAL(4, 2)"},
		{"DECIMAL(4, 2)", "return decimal('1.005')", "has more places than DECIMAL(4, 2): use .round(2)"},
		{"DECIMAL(4, 2)", "return decimal('1.005').round(2)", "1.01"},
		{"DECIMAL(4, 2)", "return decimal('1.005').round(2, 'HALF_EVEN')", "1.00"},
		{"DECIMAL(4, 2)", "return (2 / decimal(3)).round(2)", "0.67"},
		{"DECIMAL(4, 2)", "return (10 - decimal('0.1') * 3 + 1) / 2", "5.35"},
		{"DECIMAL(4, 2)", "return decimal(1) / 0", "f.star:2: division by zero"},
		{"DECIMAL(4, 2)", "return decimal(1) * 0.1", `write decimal("0.1") for 0.1`},
		{"ARRAY<BOOLEAN>", "d = decimal('2.0')\nreturn d == 2, 3 > d, d != None, -d < 0, d.to_int() == 2, d.to_float() == 2.0", "[true, true, true, true, true, true]"},
		{"STRING", "return json.encode([decimal('1.10'), json.decode('{\"a\": 1}')])", `[1.10,{"a":1}]`},
		{"TIMESTAMP", "return time.from_timestamp(0, 1)", "counts whole milliseconds"},
		{"DATE", "return time.from_timestamp(60)", "as it is not at midnight"},
		{"DATE", "return time.time(year = 2024, month = 3, day = 8, location = 'Asia/Tokyo')", "2024-03-08"},
		{"TIME", "return 24 * time.hour", "is not a time of day in whole milliseconds"},
		{"ARRAY<INT>", "return [1, 'a']", `at [1], the string "a" is no INTEGER`},
		{"MAP<STRING, INT>", "return {None: 1}", "a MAP's keys differ, and none is NULL"},
		{"STRUCT<a INT, b INT>", "return {'B': 1}", "(NULL, 1)"},
		{"STRUCT<a INT>", "return {'a': 1}", "the string \"a\" names no field of STRUCT<`A` INTEGER>"},
		{"INT", "x = 1\nfail('no', x)", "functions/f.star:3: fail: no 1"},
		{"INT", "return None + 1", "functions/f.star:2: unknown binary op: NoneType + int"},
		{"TIMESTAMP", "return time.now()", "no .now field or method"},
	} {
		if got := giving(t, test[0], test[1]); !strings.HasSuffix(got, test[2]) {
			t.Errorf("%s as %s:\n got %s\nwant %s", test[1], test[0], got, test[2])
		}
	}
}

func TestLimits(t *testing.T) {
	const steps, depth = "it passed the limit of 10,000,000 steps", "more than 200 deep"
	const doubled = "t = ()\nfor _ in range(60): t = (t, t)\n"
	for lines, want := range map[string]string{
		"while True: pass":                                      steps,
		"'x' * 1000000000":                                      steps,
		"1000000000 * [0]":                                      steps,
		"s = 'x'\nfor _ in range(40): s += s":                   steps,
		"d = {0: [0]}\nwhile True: d[0] += d[0]":                steps,
		"n = 3\nfor _ in range(40): n *= n":                     steps,
		"n = decimal(3)\nfor _ in range(40): n *= n":            steps,
		"list(range(1 << 40))":                                  steps,
		"max(*range(1 << 40))":                                  steps,
		"s = 'x' * 1000000\ns.replace('x', s)":                  steps,
		"s = 'x' * 1000000\ns.join([''] * 100000)":              steps,
		"s = 'x' * 1000000\nmax([s.elems()], key = s.join)":     steps,
		"('{0}' * 100000).format('x' * 100000)":                 steps,
		"('%(a)s' * 100000) % {'a': 'x' * 100000}":              steps,
		"(',' * 30000000).split(',')":                           steps,
		"s = [0] * 100000\n[s[:] for _ in s]":                   steps,
		"int('9' * 5000000)":                                    steps,
		doubled + "str(t)":                                      steps,
		doubled + "{t: 1}":                                      steps,
		doubled + "t == t":                                      steps,
		doubled + "return t":                                    steps,
		"f()":                                                   depth,
		"a = []\na.append(a)\nreturn a":                         depth,
		"json.decode('[' * 5000000)":                            "more than 10000 deep",
		"return 'x' * (17 << 20)":                               "over the limit of 16 MiB",
		"return str(len([str(i) + 'x' for i in range(50000)]))": "50000",
	} {
		if got := giving(t, "STRING", lines); !strings.HasSuffix(got, want) {
			t.Errorf("%s:\n got %.200s\nwant %s", lines, got, want)
		}
	}
}

func TestOverloadsAndArguments(t *testing.T) {
	library := libraryOf(t, "f.star", `
scalar(lambda n: "int", ["INT"], "STRING", name = "kind")
scalar(lambda d: str(d), ["DECIMAL"], "STRING", name = "kind")
scalar(lambda s: s["A"], ["STRUCT<a STRING, b INT>"], "STRING", name = "kind")
def glue(by, *parts):
    return by.join([p or "-" for p in parts])
scalar(glue, ["STRING", "STRING"], "STRING")
seen = []
scalar(lambda: seen.append(1), [], "INT", name = "remember")
`)
	for sql, want := range map[string]string{
		"kind(1)":                        "int",
		"KIND(0.12345678901234567890)":   "0.12345678901234567890",
		"KIND(STRUCT(b := 1, a := 'x'))": "x",
		"KIND(STRUCT(a := 'x'))":         "KIND does not take (STRUCT<`A` STRING>)",
		"KIND('x')":                      "KIND does not take (STRING)",
		"GLUE('+', 'a', NULL, 'c')":      "a+-+c",
		"GLUE('+')":                      "",
		"REMEMBER()":                     "functions/f.star:9: append: cannot append to frozen list",
	} {
		if got := outcome(library, sql); got != want {
			t.Errorf("%s gives %q, want %q", sql, got, want)
		}
	}
}

const double = "def double_it(n):\n    return n * 2\n\nscalar(double_it, takes = ['INT'], returns = 'INT')\n"

func TestBrokenFileLeavesTheOthers(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1\ndef f(:\n":                           "functions/b.star:2:8: got ':', want ')'",
		"\nopen('/etc/hosts')":                       "functions/b.star:2:1: undefined: open",
		"load('a.star', 'double_it')":                "functions/b.star:1:1: load() is not available",
		"\nwhile True: pass":                         "functions/b.star:2: it passed the limit",
		"x = 1":                                      "functions/b.star: it declares no function",
		"\nx = '\xe9'":                               "functions/b.star:2: this is not UTF-8",
		strings.Repeat("#", 1<<20+1):                 "functions/b.star: it is over the limit of 1 MiB",
		"def ucase(s): pass\nscalar(ucase, [], '')":  "functions/b.star:2: UCASE is a built-in function",
		"scalar(lambda: 1, [], 'INT')":               `SQL cannot call a function named "LAMBDA"`,
		"scalar(lambda: 1, [], 'INT', 'select')":     `SQL cannot call a function named "SELECT"`,
		"scalar(lambda a: 1, [], 'INT', 'f')":        "takes needs one type for each parameter of lambda: it lists 0, for 1",
		"scalar(lambda a: 1, ['LONG'], 'INT', 'f')":  `in the type "LONG", there is no type LONG: use BIGINT`,
		"scalar(lambda: 1, [], 'DECIMAL', 'f')":      "needs its digits",
		"scalar(lambda **k: 1, ['INT'], 'INT', 'f')": "SQL passes arguments by position",
		"scalar(lambda: 1, [], 'INT', 'f')\nscalar(lambda: 1, [], 'BIGINT', 'f')": "functions/b.star:2: line 1 has declared F for these types already",
	} {
		library := libraryOf(t, "a.star", double, "b.star", source, ".#b.star", "(", "notes.md", "(")
		if faults := library.Faults(); len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%.60q has the faults %.200q, want %q", source, faults, want)
		}
		if got, added := outcome(library, "DOUBLE_IT(4)"), len(library.All())-len(functions.All()); got != "8" || added != 1 {
			t.Errorf("beside %.60q, the call gives %s and there are %d local functions", source, got, added)
		}
	}
}

func TestMissingFunctionNamesItsFile(t *testing.T) {
	for want, library := range map[string]*functions.Library{
		"functions/b.star:4: DOUBLE_IT is also declared at functions/a.star:4": libraryOf(t, "a.star", double, "b.star", double),
		"functions/a.star:5:1: got ':'":                                        libraryOf(t, "a.star", double+":"),
		"functions/double_it.py: it is not read":                               libraryOf(t, "double_it.py", double),
	} {
		if got := outcome(library, "DOUBLE_IT(1)"); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	wide := "\xff\xfe"
	for _, letter := range double {
		wide += string(letter) + "\x00"
	}
	for _, source := range []string{"\ufeff" + strings.ReplaceAll(double, "\n", "\r\n"), wide} {
		if got := outcome(libraryOf(t, "A.STAR", source), "DOUBLE_IT(4)"); got != "8" {
			t.Errorf("%q gives %s", source, got)
		}
	}
}

func TestFolderSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.star")
	write(t, path, double)
	folder, saved := udf.Open(filepath.Dir(path)), must(os.Stat(path)).ModTime()
	if first := folder.Library(); folder.Library() != first {
		t.Error("the library changed, though no file did")
	}
	write(t, path, strings.Replace(double, "2", "3", 1))
	if err := os.Chtimes(path, saved, saved); err != nil {
		t.Fatal(err)
	}
	if got := outcome(folder.Library(), "DOUBLE_IT(4)"); got != "12" {
		t.Errorf("got %s", got)
	}
}

func TestCallsShareNothing(t *testing.T) {
	library := libraryOf(t, "a.star", "table = {'a': [1, 2]}\nscalar(lambda: len([n for n in table['a']] + sorted(table)), [], 'INT', 'f')")
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 50 {
				if got := outcome(library, "F()"); got != "3" {
					t.Errorf("got %s", got)
				}
			}
		})
	}
	callers.Wait()
}

func TestFind(t *testing.T) {
	root := t.TempDir()
	notebook := filepath.Join(root, "team", "deep", "n.md")
	for _, step := range []struct{ add, want string }{
		{"team/deep/functions/index.js", ""},
		{"functions/a.star", filepath.Join(root, "functions")},
		{"team/functions/a.star", filepath.Join(root, "team", "functions")},
		{".workbench/lock", filepath.Join(root, "functions")},
	} {
		write(t, filepath.Join(root, step.add), "")
		if got := udf.Find(notebook); got != step.want {
			t.Errorf("with %s, found %q, want %q", step.add, got, step.want)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	call := must(bind(libraryOf(b, "a.star", double), "DOUBLE_IT(4)"))
	for b.Loop() {
		must(call())
	}
}

package profile_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

var (
	awkwardNames  = []string{"id", "ID", "Id", "group", "size", "user-id", "a b", "rowtime", "rowkey", "é", "É", "ß", "it's", "a`b", `"`, "${x}", "7up", "n", "tags"}
	awkwardValues = [][]string{
		{"0", "-7", "3000000000", "9007199254740993", "-9223372036854775808"},
		{"1", "1.5", "0.1", "1e21", "-2.5E-7", "0.30000000000000004"},
		{"18446744073709551616", "0.12345678901234567891", "9007199254740993", "0.5", "1e400"},
		{`"007"`, `""`, `"null"`, `"a\"b\u00e9"`, `"1.50"`, "12"},
		{"true", "false"},
	}
)

// A maker writes JSON values that are mostly, but not always, alike.
type maker func() string

func pick[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

func newMaker(r *rand.Rand, depth int) maker {
	var usual maker
	switch n := r.IntN(10); {
	case depth < 3 && n == 0:
		one, other := newMaker(r, depth+1), newMaker(r, depth+1)
		usual = func() string { return pick(r, []maker{one, other})() }
	case depth < 3 && n <= 2:
		elem := newMaker(r, depth+1)
		usual = func() string { return "[" + strings.Join([]string{elem(), elem()}[:r.IntN(3)], ", ") + "]" }
	case depth < 3 && n <= 4:
		usual = newObjectMaker(r, depth+1)
	default:
		scalars := pick(r, awkwardValues)
		usual = func() string { return pick(r, scalars) }
	}
	return func() string {
		if r.IntN(10) == 0 {
			return "null"
		}
		return usual()
	}
}

func newObjectMaker(r *rand.Rand, depth int) maker {
	var members []maker
	for _, i := range r.Perm(len(awkwardNames))[:1+r.IntN(6)] {
		value := newMaker(r, depth)
		members = append(members, func() string { return string(must(json.Marshal(awkwardNames[i]))) + ": " + value() })
	}
	return func() string {
		var present []string
		for _, member := range members {
			if r.IntN(4) > 0 {
				present = append(present, member())
			}
		}
		return "{" + strings.Join(present, ", ") + "}"
	}
}

// holds reports whether a SQL value has all that is in a JSON value, to the last digit.
func holds(t types.Type, v types.Value, raw json.RawMessage) bool {
	var text string
	var elems []json.RawMessage
	var members map[string]json.RawMessage
	switch {
	case string(raw) == "null" || v.IsNull():
		return string(raw) == "null" && v.IsNull()
	case t.Kind == types.String && json.Unmarshal(raw, &text) == nil:
		return v.Text() == text
	case t.Kind == types.String: // ksqlDB writes an array's strings without their quotes.
		return plainText(v.Text()) == plainText(string(raw))
	case t.Kind.Numeric():
		return must(types.ParseDecimal(v.String())).Cmp(must(types.ParseDecimal(string(raw)))) == 0
	case t.Kind == types.Array:
		return json.Unmarshal(raw, &elems) == nil &&
			slices.EqualFunc(v.Elems(), elems, func(v types.Value, raw json.RawMessage) bool { return holds(*t.Elem, v, raw) })
	case t.Kind.Nested() && json.Unmarshal(raw, &members) == nil:
		for key, member := range members {
			if !holdsMember(t, v, key, member) {
				return false
			}
		}
		return true
	default:
		return v.String() == string(raw)
	}
}

func holdsMember(t types.Type, v types.Value, key string, raw json.RawMessage) bool {
	if t.Kind == types.Map {
		return holds(*t.Elem, v.Lookup(types.NewString(key)), raw)
	}
	i := t.FieldIndex(key)
	if i < 0 {
		i = t.FieldIndex(strings.ToUpper(key))
	}
	return i >= 0 && holds(t.Fields[i].Type, v.Fields()[i], raw)
}

var plainText = strings.NewReplacer(`"`, "", `\`, "", `\u00e9`, "", "u00e9", "", "é", "", " ", "").Replace

func TestAnyJSONComesBackFromTheEngine(t *testing.T) {
	b := newBench(t)
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		value := newObjectMaker(r, 0)
		if seed%4 == 0 {
			elem := newMaker(r, 0)
			value = func() string { return "[" + elem() + "]" }
		}
		var good []string
		var bad []int64
		s := profile.Sample{Value: asJSON}
		for offset := range 1 + r.Int64N(8) {
			text := value()
			if offset > 0 && r.IntN(8) == 0 {
				text, bad = text[:len(text)-1], append(bad, offset)
			} else {
				good = append(good, text)
			}
			s.Records = append(s.Records, values(text)...)
		}

		p := must(b.write(s).Profile(b.Catalog(), profile.Options{}))
		columns, rows, err := b.run(p)
		failed := func(f profile.Failure, offset int64) bool { return f.Offset == offset }
		if err != nil || len(rows) != len(good) || p.Rows != len(good) || !slices.EqualFunc(p.Failures, bad, failed) {
			t.Fatalf("seed %d: %v\n%s\ngives %d rows of %q\n%+v", seed, err, p.Statement, len(rows), good, p.Trial)
		}
		for i, row := range rows {
			whole, v := types.StructOf(columns.Fields()...), types.NewStruct(row)
			if columns[0].Name == "ROWVAL" {
				whole, v = columns[0].Type, row[0]
			}
			if !holds(whole, v, json.RawMessage(good[i])) {
				t.Fatalf("seed %d:\n%s\nreads %s as %s", seed, p.Statement, good[i], v)
			}
		}
	}
}

func TestAnyDelimitedLineComesBackFromTheEngine(t *testing.T) {
	fields := append([][]string{{"007", "1", "+4", "12E3", " 5"}, {"a,b", `say "hi"`, "x|y", "two\nlines"}}, awkwardValues[:3]...)
	b := newBench(t)
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		delimiter := pick(r, []string{",", "|", ";"})
		kinds := [][]string{pick(r, fields), pick(r, fields), pick(r, fields)}
		s := profile.Sample{Value: profile.Encoding{Format: serde.Format{Name: serde.Delimited, Delimiter: &delimiter}}}
		var lines [][]string
		for range 4 {
			var line []string
			var quoted [][]byte
			for _, kind := range kinds {
				field := pick(r, kind)
				line, quoted = append(line, field), append(quoted, fmt.Appendf(nil, `"%s"`, strings.ReplaceAll(field, `"`, `""`)))
			}
			lines, s.Records = append(lines, line), append(s.Records, topic.Record{Value: bytes.Join(quoted, []byte(delimiter))})
		}
		p := must(b.write(s).Profile(b.Catalog(), profile.Options{}))
		_, rows, err := b.run(p)
		same := func(v types.Value, field string) bool {
			return v.Text() == field || v.Kind().Numeric() && field != "007" && holds(types.Of(v.Kind()), v, []byte(field))
		}
		if err != nil || !slices.EqualFunc(rows, lines, func(row []types.Value, line []string) bool { return slices.EqualFunc(row, line, same) }) {
			t.Fatalf("seed %d: %v\n%s\nreads %q as %v", seed, err, p.Statement, lines, rows)
		}
	}
}

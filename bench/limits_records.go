//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Strains on the size and shape of data.
var recordStrains = []strain{
	{name: "a record of 8 MB", setup: oneRow, input: repeated("x", 8e6), wants: gives(done, byInserter, byTopicPage)},
	{name: "a record of 50 MB", setup: oneRow, input: repeated("x", 50e6),
		wants: slices.Concat(refused("a line is over the limit of 8 MiB", byInserter), refused("8 MiB for a record", byTopicPage))},
	{name: "an INSERT that computes 48 MB", wants: refused("limit is 8 MiB", runningWays...),
		setup: "CREATE STREAM given (a STRING, b STRING, c STRING) WITH (KAFKA_TOPIC='given', VALUE_FORMAT='JSON', PARTITIONS=1);",
		input: filled("INSERT INTO given VALUES (%sLPAD('', 16000000, 'x'));", repeated("LPAD('', 16000000, 'x'),", 2))},
	{name: "a row of 1 MB in a file", input: filled("t\n%s\n", repeated("x", 1e6)), wants: gives("1 imported", importWays(asWritten)...)},
	{name: "a row of 50 MB in a file", input: filled("t\n%s\n", repeated("x", 50e6)), wants: refused("the row is over the limit of 1 MiB", importWays(asWritten)...)},
	{name: "1,000 columns in a file", input: wideFile(1000), wants: gives("1 imported", importWays(asWritten)...)},
	{name: "50,000 columns in a file", input: wideFile(5e4), wants: refused("limit of 1000 columns", importWays(asWritten)...)},
	{name: "an import of 1 GB", input: filled("id,model,price,seen,note\n"), wants: gives("5,000,000 imported", importWays(withFiveMillionRows)...)},

	reading("JSON nested 9,000 deep", records(1, filled(`{"t":%s}`, nested("[", "", "]", 9000))), "t STRING", "LEN(t)", rows(1, "[18000]")),
	reading("JSON nested 4 million deep", records(1, filled(`{"t":%s}`, nested("[", "", "]", 4e6))), "t STRING", "LEN(t)", rows(0, "")),
	reading("an array of 900,000 numbers", records(1, filled(`{"a":[%s0]}`, repeated("0,", 9e5))), "a ARRAY<INT>", "ARRAY_LENGTH(a)", rows(1, "[900001]")),
	reading("an array of 4 million numbers", records(1, filled(`{"a":[%s0]}`, repeated("0,", 4e6))), "a ARRAY<INT>", "ARRAY_LENGTH(a)", rows(1, "[4000001]")),
	reading("2 million empty STRUCTs of 1,000 fields", records(1, filled(`{"a":[%s{}]}`, repeated("{},", 2e6))),
		filled("a ARRAY<STRUCT<%s>>", numbered("f%d INT", ",", 1000))(), "ARRAY_LENGTH(a)", rows(0, "")),
	reading("a map of 600,000 keys", records(1, filled(`{"m":{%s}}`, numbered(`"%d":1`, ",", 6e5))), "m MAP<STRING, INT>", "m = m", rows(1, "[true]")),
	{name: "150 records of 8 MB, read", records: records(150, eightMegabytes), setup: given("t STRING"),
		input: filled("SELECT t FROM given;"), wants: slices.Concat(gives(rows(150, longText), byAPI), gives(rows(9, longText), byCell))},
	{name: "150 records of 8 MB in a table, scanned", records: records(150, eightMegabytes), setup: givenTable("t STRING"),
		input: filled("SELECT t FROM given;"), wants: gives(rows(150, longText), caughtUp(byAPI))},
	{name: "1,200 rows of a table, each made 1 MB", records: records(1200, filled(`{"t":"x"}`)), setup: givenTable("t STRING"),
		input: filled("SELECT LPAD(t, 1000000, t) FROM given;"), wants: gives(rows(1200, longText), caughtUp(byAPI))},
	{name: "a look-up of 100,000 keys", records: records(1e5, filled(`{"t":"a"}`)), setup: givenTable("t STRING"),
		input: filled("SELECT t FROM given WHERE k IN (%s);", numbered("'%d'", ",", 1e5)), wants: gives(rows(1e5, `["a"]`), caughtUp(byAPI))},
	{name: "an aggregate over 1,000 partitions", records: overPartitions(1000, records(1e6, filled(`{"t":"a"}`))), setup: given("k STRING KEY, t STRING"),
		input: filled("SELECT k, COUNT(*) FROM given GROUP BY k EMIT CHANGES LIMIT 1000000;"), wants: gives(rows(1e6, `["0",1]`), byAPI)},
	{name: "a join of one row with 1.2 GB of others", records: records(1200, filled(`{"n":1,"t":"%s"}`, repeated("x", 1e6))),
		setup: given("n INT, t STRING") + oneRow, wants: refused(tooMuch, byAPI),
		input: filled("SELECT given.t FROM given JOIN s WITHIN 100000 DAYS ON given.n = s.n EMIT CHANGES LIMIT 1200;")},
}

var (
	eightMegabytes = filled(`{"t":"%s"}`, repeated("x", 8e6))
	longText       = `["` + strings.Repeat("x", 100)
)

func given(columns string) string {
	return "CREATE STREAM given (" + columns + ") WITH (KAFKA_TOPIC='given', VALUE_FORMAT='JSON');"
}

func givenTable(columns string) string {
	return "CREATE SOURCE TABLE given (k STRING PRIMARY KEY, " + columns + ") WITH (KAFKA_TOPIC='given', VALUE_FORMAT='JSON');"
}

func reading(name string, records func() []topic.Record, columns, selected, answer string) strain {
	return strain{name: name, records: records, setup: given(columns), input: filled("SELECT " + selected + " FROM given;"), wants: gives(answer, byAPI, byCell)}
}

// records have one value, and their numbers as keys.
func records(count int, value text) func() []topic.Record {
	return func() []topic.Record {
		all, shared := make([]topic.Record, count), []byte(value())
		for i := range all {
			all[i] = topic.Record{Time: int64(i), Key: fmt.Append(nil, i), Value: shared}
		}
		return all
	}
}

func overPartitions(partitions int, records func() []topic.Record) func() []topic.Record {
	return func() []topic.Record {
		all := records()
		for i := range all {
			all[i].Partition = i * partitions / len(all)
		}
		return all
	}
}

// caughtUp waits for the table GIVEN to be filled.
func caughtUp(by way) way {
	return way{by.name, func(ctx context.Context, v *visit) (string, error) {
		if err := v.await(ctx, "given"); err != nil {
			return "", err
		}
		return by.enter(ctx, v)
	}}
}

var byInserter = way{"inserts", func(ctx context.Context, v *visit) (string, error) {
	in, err := v.client.Insert(ctx, "S", types.Schema{{Name: "K", Type: types.Of(types.Integer), Role: types.KeyRole}, {Name: "T", Type: types.Of(types.String)}})
	if err != nil {
		return "", err
	}
	_ = in.Write([]types.Value{types.NewInteger(1), types.NewString(v.input)}) // Close has any error.
	return done, in.Close()
}}

var byTopicPage = way{"topic", func(ctx context.Context, v *visit) (string, error) {
	draft := map[string]any{"formats": map[string]string{"key": "STRING", "value": "STRING"}, "value": v.input}
	_, err := v.reply(ctx, connection+"/topics/s/records", "application/json", v.encoded(draft))
	return done, err
}}

// importWays take a CSV file, which is made from the input.
func importWays(file func(string) io.Reader) []way {
	return []way{
		{"import", func(ctx context.Context, v *visit) (string, error) {
			return imported(v.command(ctx, memoryCap, file(v.input), "import", "--workspace", v.dir+"/other", "--create", "imported", "-"))
		}},
		{"upload", func(ctx context.Context, v *visit) (string, error) {
			const field = "--part\r\nContent-Disposition: form-data; name="
			form := io.MultiReader(strings.NewReader(field+"create\r\n\r\ntrue\r\n"+field+"file; filename=a.csv\r\n\r\n"), file(v.input), strings.NewReader("\r\n--part--\r\n"))
			return imported(v.reply(ctx, connection+"/sources/imported/import", "multipart/form-data; boundary=part", form))
		}},
	}
}

var importedRows = regexp.MustCompile(`imported ([\d,]+) rows?\b`)

// imported cuts the report of an import down to its count.
func imported(report string, err error) (string, error) {
	if m := importedRows.FindStringSubmatch(report); m != nil {
		return m[1] + " imported", err
	}
	return report, err
}

func asWritten(input string) io.Reader { return strings.NewReader(input) }

func wideFile(columns int) text {
	return filled("%s\n%s\n", numbered("c%d", ",", columns), numbered("%d", ",", columns))
}

func withFiveMillionRows(header string) io.Reader {
	r, w := io.Pipe()
	go func() {
		out := bufio.NewWriter(w)
		out.WriteString(header)
		for i := range 5_000_000 {
			fmt.Fprintf(out, "%d,Model %d,%d.%02d,2024-01-%02d 10:30:00,%0153dx\n", i, i%97, i%50000, i%100, i%28+1, i)
		}
		w.CloseWithError(out.Flush())
	}()
	return r
}

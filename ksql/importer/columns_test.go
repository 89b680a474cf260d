package importer_test

import (
	"cmp"
	"strings"
	"testing"
)

func TestMapping(t *testing.T) {
	client := connect(t, createCars+"CREATE TABLE `low` (id INT PRIMARY KEY, `id` STRING, at_ms BIGINT) WITH (KAFKA_TOPIC='low', VALUE_FORMAT='JSON', PARTITIONS=1, TIMESTAMP='at_ms');"+
		"CREATE TABLE latest AS SELECT *, ROWTIME AS t FROM `low`;")
	plan := run(t, job(t, client, "cars", "a.csv", "No.,a=b,price,colour\n1,Fiat,2,red\n", "map=no=id", "map=a=b=model name", "map=price="))
	wantText(t, strings.Join(plan.Notes, "\n"), `has no such column: "colour".`, `NULL in every row, as the file has no such column: "PRICE", "MILES"`)
	run(t, job(t, client, "cars", "a.csv", "2,Opel\n", "header=none"))
	wantRows(t, client, "SELECT id, model_name, price FROM cars;", "1|Fiat|NULL", "2|Opel|NULL")

	run(t, job(t, client, "low", "a.csv", "id,ID,at_ms\nsmall,1,1970-01-01 01:00:05\n", "zone=Europe/Paris"))
	wantRows(t, client, "SELECT * FROM latest;", "1|small|5000|5000")
	wantText(t, refusalOf(t, job(t, client, "low", "a.csv", "id\na\n")), "no column for the primary key ID", "no column for AT_MS")
	wantText(t, refusalOf(t, job(t, client, "low", "a.csv", "ID,at_ms\n,1\n2,\n3,-1\n")), `line 2, column "ID": it has no value`, "line 3", "before 1970")
	wantText(t, refusalOf(t, job(t, client, "low", "a.csv", "ID,at_ms,t\n1,1,1\n", "timestamp=t")), "no other can be chosen [map=t=AT_MS]")
	wantText(t, refusalOf(t, job(t, client, "cars", "a.csv", "a,b\nx,y\n", "map=a=id", "map=b=id", "map=c=id")), `the file has no column "c"`, `both "a" and "b"`)
	wantText(t, refusalOf(t, job(t, client, "carz", "a.csv", "id\n1\n")), "there is no stream or table named CARZ [create=true]")
}

func TestCreating(t *testing.T) {
	client := connect(t, createCars+"DROP STREAM cars;")
	plan := run(t, job(t, client, "parts", "a.jsonl", `{"part-no": 1, "day": "2024-01-31", "group": {"size": 1}, "zip": "12", "${x}": 1.5, "WINDOWEND": true}`,
		"table=true", "key=part no", "key=zip", "timestamp=day", "type=${x}=DECIMAL(4,2)", "partitions=2"))
	const want = "CREATE TABLE PARTS (\n  PART_NO BIGINT PRIMARY KEY,\n  DAY TIMESTAMP,\n  `GROUP` STRUCT<`size` BIGINT>,\n  ZIP STRING PRIMARY KEY,\n  X DECIMAL(4, 2),\n  WINDOWEND_2 BOOLEAN\n" +
		") WITH (KAFKA_TOPIC='parts', KEY_FORMAT='JSON', VALUE_FORMAT='JSON', PARTITIONS=2, TIMESTAMP='DAY');"
	if plan.Create != want {
		t.Errorf("the statement is\n%s\nwant\n%s", plan.Create, want)
	}
	wantText(t, strings.Join(plan.Notes, "\n"), `"zip" is a STRING because its numbers are in quotes`)

	plan = run(t, job(t, client, "parts", "a.csv", "part no,day,group,zip,x,windowend\n2,2024-02-01,,3,1,no\n"))
	if len(plan.Notes) > 0 {
		t.Errorf("a file with the same names gives the notes %q", plan.Notes)
	}

	plan = run(t, job(t, client, "houses", "a.csv", "ROWTIME,no,sold on\n1000,12,45306\n2000,14,45307\n3000,15a,45308\n", "create=true"))
	wantText(t, strings.Join(plan.Notes, "\n"), `"no" is a STRING because line 4 has "15a"`, "may be a spreadsheet's dates")
	wantRows(t, client, "SELECT ROWTIME, * FROM houses LIMIT 1;", "1000|12|45306")

	for _, c := range []struct{ source, content, option, want string }{
		{"parts", "n\n1\n", "", "there already is a stream or table named PARTS"},
		{"cars", "n\n1\n", "", "there already is a topic named cars"},
		{"a b", "n\n1\n", "", "cannot be created"},
		{"s", "name,weight\n,kg\na,1\nb,2\n", "", "may be units and not data [skip=2] [type=weight=STRING]"},
		{"s", "n\n1\n#DIV/0!\n", "", `line 3, column "n": "#DIV/0!" is not a number`},
		{"s", "t\n1700000000\n", "timestamp=t", "[epoch=millis] [epoch=seconds]"},
		{"s", "name\nSmith, John\nDoe, Jane\n", "", "the name of the only column [header=2] [header=1]"},
		{"s", "[]", "", "the file has no columns"},
	} {
		wantText(t, refusalOf(t, job(t, client, c.source, "a", c.content, "create=true", cmp.Or(c.option, "zone=UTC"))), c.want)
	}
	run(t, job(t, client, "cars", "a.csv", "name\nSmith, John\nDoe, Jane\n", "create=true", "topic=cars", "header=1"))
	wantRows(t, client, "SELECT name FROM cars;", "Smith, John", "Doe, Jane")
	run(t, job(t, client, "corner", "a.csv", ",b,c\nx,y,z\nu,3,w\n", "create=true"))
	wantRows(t, client, "SELECT column_1, b FROM corner;", "x|y", "u|3")
}

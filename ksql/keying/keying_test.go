package keying_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/keying"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// sources are those that the recordings set up.
var sources = map[string]ksql.SourceDescription{
	"USERS":  source("ID", "V"),
	"STOCK":  source("SHOP ITEM", "V"),
	"A":      source("ID", "V FK"),
	"B":      source("ID", "W"),
	"C":      source("CID", "X"),
	"CLICKS": source("ID", "PAGE V"),
	"VISITS": {WindowType: "SESSION", Fields: source("ID", "N").Fields},
}

func source(keys, values string) (d ksql.SourceDescription) {
	for name := range strings.FieldsSeq(keys) {
		d.Fields = append(d.Fields, ksql.Field{Name: name, Role: "KEY"})
	}
	for name := range strings.FieldsSeq(values) {
		d.Fields = append(d.Fields, ksql.Field{Name: name})
	}
	return d
}

// queryOf stands in for EXPLAIN with the names of the key and of the result.
func queryOf(t *testing.T, text, keys, columns string) keying.Query {
	t.Helper()
	tree, err := syntax.ParseStatement(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	q := keying.Query{Text: text, Tree: tree.(*syntax.Select), Explained: source(keys, columns).Schema()}
	for _, relation := range q.Tree.Relations() {
		q.Sources = append(q.Sources, sources[relation.Source.Text])
	}
	return q
}

func TestWhatIsAppended(t *testing.T) {
	// In a query, what is between « and » is to be appended. A part is written
	// as its column in deletes, and its columns in other rows.
	tests := []struct{ query, keys, columns, parts string }{
		{"SELECT * FROM users", "ID", "ID V", "0[0]"},
		{"SELECT *, id AS k FROM users", "ID", "ID V K", "0[0 2]"},
		{"SELECT (v)«, AS_VALUE(ID) AS ID» -- last\nFROM users", "ID", "V", "1[1]"},
		{"SELECT u.id AS k, v«, AS_VALUE(ID) AS ID» FROM users u", "ID", "K V", "2[0 2]"},
		{"SELECT UCASE(id) AS id, v AS key_1«, AS_VALUE(ID) AS KEY_2» FROM users", "ID", "ID KEY_1", "0[2]"},
		{"SELECT v->*, id AS id, fk->*, id AS k FROM a", "ID", "X Y ID Z K", "2[2 4]"},
		{"SELECT item, v«, AS_VALUE(SHOP) AS SHOP» FROM stock", "SHOP ITEM", "ITEM V", "2[2] 0[0]"},

		{"SELECT page AS p, COUNT(*) AS n FROM clicks c GROUP BY c.page", "P", "P N", "0[0]"},
		{"SELECT SUM(v), ucase( page ) FROM clicks GROUP BY UCASE(page)", "KSQL_COL_1", "KSQL_COL_0 KSQL_COL_1", "1[1]"},
		{"SELECT LEN(UCASE(page)) AS len«, UCASE(PAGE) AS KEY_1» FROM clicks GROUP BY UCASE(page)", "KSQL_COL_0", "LEN", "1[1]"},
		{"SELECT AS_VALUE(id) AS k, page«, ID AS KEY_1» FROM clicks GROUP BY id, page", "ID PAGE", "K PAGE", "2[0 2] 1[1]"},
		{"SELECT id, WINDOWSTART AS ws«, WINDOWSTART, WINDOWEND» FROM clicks WINDOW TUMBLING (SIZE 1 DAY) GROUP BY id", "ID", "ID WS", "0[0] 2[1 2] 3[3]"},
		{"SELECT * FROM visits", "ID", "ID WINDOWSTART WINDOWEND N", "0[0] 1[1] 2[2]"},
		{"SELECT n«, AS_VALUE(ID) AS ID, WINDOWSTART, WINDOWEND» FROM visits", "ID", "N", "1[1] 2[2] 3[3]"},

		{"SELECT * FROM a JOIN b ON a.id = b.id", "A_ID", "A_ID A_V A_FK B_ID B_W", "0[0 3]"},
		{"SELECT id, v«, AS_VALUE(A.ID) AS A_ID» FROM a JOIN c ON id = cid", "A_ID", "ID V", "2[0 2]"},
		{"SELECT cid, v«, AS_VALUE(A.ID) AS C_CID» FROM a JOIN c ON id = cid", "C_CID", "CID V", "2[0 2]"},
		{"SELECT b.id«, AS_VALUE(A.ID) AS KEY_1» FROM a LEFT JOIN b ON a.id = b.id", "B_ID", "B_ID", "0[1]"},
		{"SELECT v«, AS_VALUE(A.ID) AS B_ID» FROM b RIGHT JOIN a ON a.id = b.id", "B_ID", "V", "1[1]"},
		{"SELECT v«, COALESCE(A.ID, B.ID) AS ROWKEY» FROM a FULL OUTER JOIN b ON a.id = b.id", "ROWKEY", "V", "1[1]"},
		{"SELECT ROWKEY, a.id«, COALESCE(A.ID, B.ID) AS KEY_1» FROM a FULL JOIN b ON a.id = b.id", "ROWKEY", "ROWKEY A_ID", "0[2]"},
		{"SELECT b.id, w«, AS_VALUE(A.ID) AS A_ID» FROM a JOIN b ON a.fk = b.id", "A_ID", "B_ID W", "2[2]"},
		{"SELECT b.id, cid«, AS_VALUE(A.ID) AS A_ID» FROM a LEFT JOIN b ON a.id = b.id JOIN c ON a.id = cid", "A_ID", "B_ID CID", "2[1 2]"},
	}
	appended := regexp.MustCompile("«.*»")
	for _, test := range tests {
		text := test.query + " EMIT CHANGES;"
		plan, err := keying.New(queryOf(t, appended.ReplaceAllString(text, ""), test.keys, test.columns))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var parts []string
		for _, part := range plan.Parts {
			parts = append(parts, fmt.Sprintf("%d%v", part.InDeletes, part.InRows))
		}
		want := strings.NewReplacer("«", "", "»", "").Replace(text)
		if plan.Text != want || strings.Join(parts, " ") != test.parts || strings.Join(plan.Columns[:plan.Shown], " ") != test.columns {
			t.Errorf("got  %s %s of %v\nwant %s %s", plan.Text, parts, plan.Columns, want, test.parts)
		}
	}
}

func TestWhatCannotBeKeyed(t *testing.T) {
	byTime := queryOf(t, "SELECT * FROM users EMIT CHANGES;", "ID", "ID V")
	byTime.Explained[0].Type = types.Of(types.Time)
	for want, q := range map[string]keying.Query{
		"all their digits":      byTime,
		"windowed tables":       queryOf(t, "SELECT x.n FROM visits x JOIN visits y ON x.id = y.id EMIT CHANGES;", "X_ID", "X_N"),
		"other than the tables": queryOf(t, "SELECT v FROM a FULL JOIN b ON a.fk = b.id EMIT CHANGES;", "ROWKEY", "V"),
		"is not that of STOCK":  queryOf(t, "SELECT v FROM stock EMIT CHANGES;", "SHOP", "V"),
	} {
		if _, err := keying.New(q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", q.Text, err, want)
		}
	}
}

// joinKeys has the name that EXPLAIN gives the key of a recorded join, where it is not A_ID.
var joinKeys = map[string]string{
	"SELECT v, b.id FROM a JOIN b": "B_ID", "SELECT cid, v": "C_CID", "RIGHT JOIN": "B_ID", "FULL OUTER JOIN": "ROWKEY",
}

// A plan must predict exactly which columns of a real server's delete have
// values, and the row before the delete must have the same key.
func TestPlansAgreeWithRecordedDeletes(t *testing.T) {
	checked := 0
	for _, r := range recording.LoadAll(t, "testdata") {
		for _, step := range r.Steps {
			if step.Reply == nil || !strings.Contains(step.Reply.Body(), `"tombstone":true`) {
				continue
			}
			checked++
			columns, row, deleted := readReply(t, step.Reply.Body())
			plan, err := keying.New(recordedQuery(t, step.Request.SQL(), columns))
			if err != nil {
				t.Fatalf("%s: %v", step.Request.SQL(), err)
			}
			for i, value := range deleted {
				at := slices.IndexFunc(plan.Parts, func(part keying.Part) bool { return part.InDeletes == i })
				if (at >= 0) != (value != nil) {
					t.Errorf("%s: column %d of the delete is %v, but the parts are %v", step.Request.SQL(), i, value, plan.Parts)
				} else if at >= 0 && slices.ContainsFunc(plan.Parts[at].InRows, func(j int) bool { return j < plan.Shown && row[j] != value }) {
					t.Errorf("%s: the parts %v do not match %v with its delete %v", step.Request.SQL(), plan.Parts, row, deleted)
				}
			}
		}
	}
	if checked < 40 {
		t.Errorf("only %d queries were checked", checked)
	}
}

func recordedQuery(t *testing.T, text, columns string) keying.Query {
	t.Helper()
	q := queryOf(t, text, "", columns)
	keys := strings.Join(q.Sources[0].Schema().Keys().Names(), " ")
	if len(q.Sources) > 1 {
		keys = "A_ID"
	}
	for phrase, name := range joinKeys {
		if strings.Contains(text, phrase) {
			keys = name
		}
	}
	return queryOf(t, text, keys, columns)
}

// readReply takes apart a header, a row and its delete.
func readReply(t *testing.T, body string) (columns string, row, deleted []any) {
	t.Helper()
	var messages []struct {
		Header struct{ Schema string }
		Row    struct{ Columns []any }
	}
	if err := json.Unmarshal([]byte(body), &messages); err != nil {
		t.Fatal(err)
	}
	names := regexp.MustCompile("`(\\w+)` \\w+,?").ReplaceAllString(messages[0].Header.Schema, "$1")
	return names, messages[1].Row.Columns, messages[2].Row.Columns
}

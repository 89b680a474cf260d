package sources

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/types"
)

func TestFormWritesKSQL(t *testing.T) {
	orders := describe(t, connect(t, catalog), "ORDERS")
	for form, sql := range map[string]string{
		`{}`: "SELECT * FROM ORDERS;",
		`{"columns": ["ID", "BUYER->CITY", "CITY"], "push": true, "limit": 5}`: "SELECT ID, BUYER->CITY, CITY FROM ORDERS EMIT CHANGES LIMIT 5;",

		`{"filters": [{"field": "ID", "operator": "is one of", "values": ["9007199254740993", " 2"]},
			{"field": "PRICE", "operator": "is between", "values": ["0.005", "100"]},
			{"field": "CITY", "operator": "is", "values": [""]},
			{"field": "ROWTIME", "operator": "≥", "values": ["2026-10-14 14:30"]}]}`: "SELECT * FROM ORDERS WHERE ID IN (9007199254740993, 2) " +
			"AND PRICE BETWEEN 0.005 AND 100 AND CITY = '' AND ROWTIME >= '2026-10-14T12:30:00.000';",

		`{"summary": {"groupBy": ["CITY", "BUYER->CITY"], "window": {"type": "HOPPING", "size": "60 MINUTES", "advance": "5 MINUTES", "grace": "0 SECONDS", "final": true},
			"aggregates": [{"having": {"operator": ">", "values": ["2"]}}, {"function": "SUM", "field": "PRICE"}]}}`: "SELECT CITY, BUYER->CITY AS CITY_2, " +
			"WINDOWSTART, WINDOWEND, COUNT(*) AS ROW_COUNT, SUM(PRICE) AS SUM_PRICE FROM ORDERS WINDOW HOPPING (SIZE 1 HOUR, ADVANCE BY 5 MINUTES, GRACE PERIOD 0 SECONDS) " +
			"GROUP BY CITY, BUYER->CITY HAVING COUNT(*) > 2 EMIT FINAL;",
	} {
		want(t, form, written(t, orders, form), sql)
	}
}

func TestFormNamesItsMistake(t *testing.T) {
	client := connect(t, catalog)
	const counted = `{"summary": {"groupBy": ["CITY"], "aggregates": [{}], "window": `
	for form, mistake := range map[string]string{
		`{"columns": ["GONE"]}`:      "stream ORDERS has no column GONE",
		`{"columns": [""]}`:          "stream ORDERS has no column ",
		`{"columns": ["ROWOFFSET"]}`: "a pull query cannot have ROWOFFSET",
		`{"limit": -1}`:              "a limit is from 0 to 2147483647, not -1",
		`{"summary": {}}`:            "a summary needs an aggregate, such as a count of rows",

		`{"filters": [{"field": "ID", "operator": "is", "values": [""]}]}`:                                           "ID needs a value",
		`{"filters": [{"field": "ID", "operator": "is one of"}]}`:                                                    "ID needs a value",
		`{"filters": [{"field": "ID", "operator": "is", "values": ["1 OR 2"]}]}`:                                     `ID: "1 OR 2" is not a number`,
		`{"filters": [{"field": "ID", "operator": "contains", "values": ["1"]}]}`:                                    "ID cannot be filtered with “contains”",
		`{"filters": [{"field": "ID", "operator": "is one of", "values": [""` + strings.Repeat(`,""`, 1000) + `]}]}`: "the list for ID has 1001 values, and the limit is 1000",

		counted + `{"type": "SESSION", "size": " SECONDS"}}}`:                        "the window's gap needs a whole number, up to 36500 days",
		counted + `{"type": "TUMBLING", "size": "999999 DAYS"}}}`:                    "the window's size needs a whole number, up to 36500 days",
		counted + `{"type": "HOPPING", "size": "1 MINUTES", "advance": "1 HOURS"}}}`: "a window must advance by more than nothing, and by at most its size",
	} {
		want(t, form, written(t, describe(t, client, "ORDERS"), form), mistake)
	}
	want(t, "a plain table", written(t, describe(t, client, "USERS"), `{}`), "this table cannot be pulled from")
}

func TestFiltersFindWhatWasInserted(t *testing.T) {
	client := connect(t, catalog)
	target, err := importer.Describe(t.Context(), client, "ORDERS")
	must(t, err)
	for _, values := range []map[string]string{
		{"ID": "1", "CITY": "l'${x}\n50%", "PRICE": "1.5", "BUYER": `{"size": "3"}`, "CODES": "[7]", "NOTES": `{"a": 1}`},
		{"ID": "2", "CITY": "", "CODES": "[]"},
		{"ID": "3"},
	} {
		sql, err := Row{Values: values, Time: "2026-10-14 1" + values["ID"] + ":00"}.InsertSQL(target, time.UTC)
		must(t, err)
		_, err = client.Execute(t.Context(), sql)
		must(t, err)
	}
	orders := describe(t, client, "ORDERS")
	for _, c := range []struct {
		Filter
		ids string
	}{
		{Filter{"CITY", "is", []string{""}}, "[2]"},
		{Filter{"CITY", "is NULL", nil}, "[3]"},
		{Filter{"CITY", "contains", []string{"50%"}}, "[1]"},
		{Filter{"CITY", "starts with", []string{"l'${x}"}}, "[1]"},
		{Filter{"PRICE", "is one of", []string{"1.50", "2"}}, "[1]"},
		{Filter{"ID", "is none of", []string{"1", "3"}}, "[2]"},
		{Filter{"BUYER->`size`", "≤", []string{"3"}}, "[1]"},
		{Filter{"CODES", "has the element", []string{"7"}}, "[1]"},
		{Filter{"NOTES", "has a value for", []string{"a"}}, "[1]"},
		{Filter{"ROWTIME", "is between", []string{"2026-10-14 12:00", "2026-10-14 13:00"}}, "[2][3]"},
	} {
		sql, err := orders.Query(Form{Columns: []string{"ID"}, Filters: []Filter{c.Filter}}, time.UTC)
		must(t, err)
		want(t, sql, rowsOf(t, client, sql), c.ids)
	}
}

var examples = map[types.Kind]string{
	types.Boolean: "true", types.String: "a", types.Bytes: "YQ==", types.Time: "10:30", types.Date: "2026-10-14", types.Timestamp: "2026-10-14 10:30",
}

// offeredForms has a form for each thing that is offered for a field.
func offeredForms(s *Source, f Field) (forms []Form) {
	example, ok := examples[operandType(f.typ).Kind]
	if !ok {
		example = "1"
	}
	for _, op := range f.Operators {
		filters := []Filter{{f.Ref, op.Name, slices.Repeat([]string{example}, max(op.Takes, -2*op.Takes))}}
		forms = append(forms, Form{Columns: []string{f.Ref}, Filters: filters, Push: !f.InPull || s.NoPull != ""})
		if f.InSummary && op.Takes == none {
			forms = append(forms, Form{Filters: filters, Summary: &Summary{Aggregates: []Aggregate{{}}}})
		}
	}
	for _, function := range f.Aggregates {
		forms = append(forms, Form{Summary: &Summary{Aggregates: []Aggregate{{Function: function, Field: f.Ref}}}})
	}
	if f.Groups {
		forms = append(forms, Form{Summary: &Summary{GroupBy: []string{f.Ref}, Aggregates: []Aggregate{{}}}})
	}
	if f.Groups && s.Kind == "stream" {
		forms = append(forms, Form{Summary: &Summary{GroupBy: []string{f.Ref}, Aggregates: []Aggregate{{}}, Window: &Window{Type: "SESSION", Size: "1 HOUR"}}})
	}
	return forms
}

func TestTheEngineRunsAllThatIsOffered(t *testing.T) {
	client := connect(t, catalog)
	for _, name := range []string{"ORDERS", "USERS", "KNOWN", "HOURLY", "LINES", "RAW", "HOPS"} {
		s := describe(t, client, name)
		for _, field := range slices.DeleteFunc(slices.Clone(s.Fields), func(f Field) bool { return f.Offer == nil }) {
			for _, form := range offeredForms(s, field) {
				form.Limit = new(0)
				sql, err := s.Query(form, time.UTC)
				if err != nil {
					t.Fatalf("%s of %s: %v", field.Ref, name, err)
				}
				rowsOf(t, client, sql)
			}
		}
	}
}

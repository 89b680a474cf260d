package server

import "testing"

func TestPinResult(t *testing.T) {
	checkExchanges(t, []exchange{
		{
			name: "a result becomes a table above the prose", request: "POST /expect", status: 200,
			body: `{"columns":[{"name":"S","type":"STRUCT<` + "`at`" + ` DATE>"},{"name":"D","type":"DECIMAL(4, 2)"}],"rows":[["{\"at\":1}",null]],"below":"On."}`,
			want: []string{`| S | D |\n|---|--:|\n| {\"at\": \"1970-01-02\"} | NULL |\n\nOn.`},
		},
		{
			name: "a column needs a type", request: "POST /expect", status: 422, body: `{"columns":[{"name":"Name","type":""}]}`,
			want: []string{"The result cannot be pinned: the type of column Name is not known."},
		},
	})
}

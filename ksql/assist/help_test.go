package assist

import (
	"fmt"
	"strings"
	"testing"
)

// spell writes help on one line, with the current parameter between stars.
func spell(help *Help) string {
	if help == nil {
		return ""
	}
	parts := []string{help.Title}
	for _, s := range help.Signatures {
		var params []string
		for _, p := range s.Params {
			text := p.Name + " " + p.Type
			if p.Optional {
				text = "[" + text + "]"
			}
			if p.Current {
				text = "*" + text + "*"
			}
			params = append(params, text)
		}
		parts = append(parts, fmt.Sprintf("%s(%s): %s", s.Name, strings.Join(params, ", "), s.Returns))
	}
	return fmt.Sprint(parts, help.Doc, help.Facts, help.Members, help.Example)
}

func checkHelp(t *testing.T, catalog *Catalog, ask func(Cursor) *Help, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := spell(ask(cursorIn(catalog, text))); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAStatementThatIsTooLongGetsNoHelp(t *testing.T) {
	for length, helped := range map[int]bool{MaxHelpedBytes - 100: true, MaxHelpedBytes: false} {
		c := cursorIn(shopCatalog(t), "SELECT '"+strings.Repeat("x", length)+"', ABS(AB^S(1)) FROM orders;")
		if got := [...]bool{len(c.Complete().Options) > 0, hover(c) != nil, call(c) != nil}; got != [...]bool{helped, helped, helped} {
			t.Errorf("with %d bytes: got %v", length, got)
		}
	}
}

func hover(c Cursor) *Help { _, help := c.Hover(); return help }
func call(c Cursor) *Help  { _, help := c.Call(); return help }

func TestHover(t *testing.T) {
	catalog := applied(shopCatalog(t), "CREATE STREAM later AS SELECT id FROM orders;")
	checkHelp(t, catalog, hover, map[string]string{
		"SELECT * FROM us^ers":                             "[{Topic users} {Key format KAFKA} {Value format JSON}] [{USERID STRING true} {REGION STRING false}]",
		"SELECT * FROM hourly^":                            "{Window TUMBLING} {Reads ORDERS}",
		"DESCRIBE ^later":                                  "has not run yet",
		"SELECT ^u.region FROM users u":                    "TABLE USERS",
		"SELECT u.user^id FROM orders o JOIN users u ON 1": "[USERID STRING]A key column of the table `USERS`.",
		"SELECT user^id FROM orders":                       "A column of the stream `ORDERS`.",
		"SELECT it^ems FROM orders":                        "{MAKER STRUCT false}",
		"SELECT total->am^ount FROM orders":                "AMOUNT DECIMAL(9, 2)",
		"SELECT `user^-id` FROM `odd-one`":                 "`user-id` INTEGER",
		"SELECT row^time FROM users":                       "milliseconds since 1970",
		"SELECT * FROM users WHERE co^unt(*)":              "COUNT(",
		"CREATE STREAM s WITH (value_^format='json')":      "How the value of each record is written.",
		"CREATE STREAM s WITH (value_format='js^on')":      "Plain JSON",
		"CREATE STREAM s WITH (kafka_topic='o^dd')":        "[{Partitions 2} {Used by odd-one}]",
		"CREATE STREAM s (a mon^ey)":                       "{CURRENCY STRING false}",
		"SET 'auto.offset^.reset' = 'latest'":              "Where a new query starts",
		"SELECT 'in ${REG^ION}'":                           "{Value north}",
		"SELECT * FROM ${s^rc}":                            "{Value users}",
		"CREATE STREAM co^unt (a INT)":                     "",
		"SELECT le^n FROM users":                           "",
		"SELECT 'reg^ion' FROM users":                      "",
		"SELECT 1 FROM users -- reg^ion":                   "",
	})
}

func TestCall(t *testing.T) {
	checkHelp(t, shopCatalog(t), call, map[string]string{
		"SELECT regexp_extract('a,b', ^":                     "REGEXP_EXTRACT(pattern VARCHAR, *input VARCHAR*, [group INT]): VARCHAR",
		"SELECT regexp_extract('a', ucase(b), (1 + ^2))":     "*[group INT]*",
		"SELECT regexp_extract('a', uca^se(b))":              "UCASE(",
		"SELECT regexp_extract(ARRAY['a', 'b,^c']":           "*pattern VARCHAR*",
		"SELECT concat(a, b, c, ^)":                          "*inputs VARCHAR|BYTES*",
		"INSERT INTO users VALUES ('a', ^":                   "VALUES(USERID STRING, *REGION STRING*)",
		"INSERT INTO users (rowtime, region) VALUES (1^, 2)": "VALUES(*ROWTIME BIGINT*, REGION STRING)",
		"SELECT topkdistinct(a, ^":                           "*k INT*): ARRAY<type of val1>",
		"SELECT sum_list(^":                                  "(*val1 ARRAY<INT|BIGINT|DOUBLE>*): INT|BIGINT|DOUBLE",
		"SELECT abs(1)^":                                     "",
		"SELECT abs(1; SELECT (^":                            "",
		"CREATE STREAM len (a ^":                             "",
	})
}

package spelling

import (
	"flag"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line overrides it.
	m.Run()
}

func TestParse(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	// Each text maps to its value or, after a !, to part of its fault.
	for _, group := range []struct {
		sqlType     string
		conventions Conventions
		texts       map[string]string
	}{
		{"BOOLEAN", Conventions{}, map[string]string{"TRUE": "true", "no": "false", "WAHR": "true", "0": "false", "N/A": "NULL", "maybe": "!not true or false"}},
		{"INT", Conventions{}, map[string]string{"12.0": "12", "1.2E+4": "12000", "007": "7", "+5": "5", "１２": "12", "2147483648": "!does not fit INTEGER", "1.5": "!not a whole number", "0x10": "!not a number", "-": "!not a number", "1e9999": "!does not fit"}},
		{"BIGINT", Conventions{}, map[string]string{"9223372036854775807": "9223372036854775807", "9223372036854775808": "!does not fit", "1,234,567": "1234567", "12,34,567": "1234567", "1'234": "1234", "1.23457E+15": "!lost its last digits", "1,23,4": "!not a number"}},
		{"DECIMAL(8,2)", Conventions{}, map[string]string{
			"1,234.5": "1234.50", "1.234,5": "1234.50", "1\u00a0234,5": "1234.50", "12,5": "12.50", ".5": "0.50", "(8.25)": "-8.25", "8.25-": "-8.25", "−8.25": "-8.25",
			"-$1,200.00": "-1200.00", "5,00 €": "5.00", "1,230": "!it is 1230 with a decimal point, and 1.230 with a decimal comma", "0.125": "!more digits after the point", "1234567": "!does not fit", "5%": "!not a number",
		}},
		{"DOUBLE", Conventions{Decimal: Comma}, map[string]string{"1.234": "1234.0", "1,234": "1.234", "1,5E+2": "150.0", "12.5": "!with a decimal comma", "NaN": "!not a number", "1e999": "!does not fit"}},
		{"DATE", Conventions{}, map[string]string{
			"2024/1/31": "2024-01-31", "20240131": "2024-01-31", "31/01/2024": "2024-01-31", "1/31/24": "2024-01-31", "1/31/69": "1969-01-31", "01.02.2024": "2024-02-01", "02/02/2024": "2024-02-02",
			"31-Jan-24": "2024-01-31", "Wednesday, January 31st, 2024": "2024-01-31", "5 Sept 2024": "2024-09-05", "2024-01-31 00:00:00": "2024-01-31",
			"01/02/2024": "!1 February 2024 with the day first", "2023-02-29": "!not a date", "24-01-15": "!not a date", "2024-01-31 08:00": "!has a time of day", "45322": "!ambiguous", "10:30": "!not a date",
		}},
		{"DATE", Conventions{Dates: MonthFirst, Epoch: Excel}, map[string]string{"01/02/2024": "2024-01-02", "31/01/2024": "!not a date that is month-first", "45322": "2024-01-31"}},
		{"TIME", Conventions{}, map[string]string{"9:05": "09:05", "12:00 AM": "00:00", "12:30\u202fpm": "12:30", "23:59:59,5": "23:59:59.500", "24:00": "!not a time", "13:00 pm": "!not a time", "2024-01-31": "!not a time"}},
		{"TIMESTAMP", Conventions{Zone: berlin}, map[string]string{
			"2024-01-31 14:30:00": "2024-01-31T13:30:00.000", "2024-07-31": "2024-07-30T22:00:00.000", "2024-01-31T14:30:00.123456Z": "2024-01-31T14:30:00.123",
			"2024-01-31T14:30:00Z": "2024-01-31T14:30:00.000", "2024-01-31 14:30:00 -0530": "2024-01-31T20:00:00.000", "1/31/2024 2:30 PM": "2024-01-31T13:30:00.000",
			"Wed, 31 Jan 2024 14:30:00 GMT": "2024-01-31T14:30:00.000", "1706711400000": "2024-01-31T14:30:00.000", "2024-10-27 02:30": "2024-10-27T00:30:00.000",
			"2024-03-31 02:30": "!the clocks skipped it", "1706711400": "!ambiguous", "1706711400000000": "!too far", "2024-01-31 14:30 EST": "!not a date and time",
		}},
		{"TIMESTAMP", Conventions{Epoch: Seconds}, map[string]string{"1706711400.5": "2024-01-31T14:30:00.500"}},
		{"TIMESTAMP", Conventions{Epoch: Excel, Zone: berlin}, map[string]string{"45322.4375": "2024-01-31T09:30:00.000"}},
		{"BYTES", Conventions{}, map[string]string{"AP8=": "AP8=", "!": "!not base64"}},
		{"ARRAY<STRING>", Conventions{}, map[string]string{`[ "a", 1.50, null, {"b": 1} ]`: `[a, 1.50, NULL, {"b": 1}]`, "a,b": "!not a JSON array", "{}": "!not a JSON array"}},
		{"MAP<INT, DOUBLE>", Conventions{Decimal: Comma}, map[string]string{`{"1": 1.234}`: "{1=1.234}", `{"1": 1, "01": 2}`: "!there twice"}},
		{"STRUCT<zip_code INT, tags ARRAY<INT>>", Conventions{}, map[string]string{`{"Zip Code": "7"}`: "(7, NULL)", `{"tags": [1, true]}`: `!in "tags", in item 2, "true" is not a number`}},
	} {
		sqlType, err := syntax.ParseType(group.sqlType)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range group.texts {
			v, err := group.conventions.Parse(text, sqlType)
			if part, refused := strings.CutPrefix(want, "!"); refused && (err == nil || !strings.Contains(err.Error(), part)) || !refused && (err != nil || v.String() != want) {
				t.Errorf("%q as %s is %v (%v), want %s", text, sqlType, v, err, want)
			}
		}
	}
}

func TestTallyType(t *testing.T) {
	for texts, want := range map[string]string{
		"1|-2|n/a": "BIGINT", "1|2.5": "DOUBLE", "1.234,5|2": "DOUBLE", "$5|$6.50": "DOUBLE", "1|#DIV/0!": "BIGINT", "1|12345678901234567890": "DECIMAL(38, 0)",
		"0.1|0.12345678901234567891": "DECIMAL(46, 26)", "Yes|no": "BOOLEAN", "2024-01-31|1 Feb 2024": "DATE", "2024-01-31|2024-01-31 10:00": "TIMESTAMP", "9:30": "TIME",
		"1|007": "STRING", "+4930123": "STRING", "555 123 456": "STRING", "12E3": "STRING", "$5|€5": "STRING", "1.5|1,5": "STRING", "1.2.10": "STRING", "Y|N": "STRING", "NULL": "STRING",
	} {
		var tally Tally
		for i, text := range strings.Split(texts, "|") {
			tally.AddText(i+1, text)
		}
		if got := tally.Type(tally.Decimal, false); got.String() != want {
			t.Errorf("%s is %s, want %s", texts, got, want)
		}
	}
}

// The quick ways to read must agree with the thorough ones.
func TestQuickWaysAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.StringMatching(`[0-9]{1,5}(\.[0-9]{1,4})?`).Draw(t, "digits")
		if quick, thorough := readNumber(digits), readNumber("+"+digits); quick != thorough {
			t.Errorf("%s is %v, and with a sign %v", digits, quick, thorough)
		}
		millis := rapid.Int64Range(-3e12, 9e12).Draw(t, "millis")
		for _, zone := range []string{"", "Z", "+00:00"} {
			text := types.FormatTimestamp(millis) + zone
			if v, err := new(Conventions).Parse(text, types.Of(types.Timestamp)); err != nil || v.Int() != millis {
				t.Errorf("%s is %v (%v)", text, v, err)
			}
		}
	})
}

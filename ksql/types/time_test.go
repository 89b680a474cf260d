package types

import "testing"

// checkRespelling reads each text and spells it again. What is refused comes out empty.
func checkRespelling(t *testing.T, parse func(string) (int64, error), format func(int64) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var got string
		if n, err := parse(text); err == nil {
			got = format(n)
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

func TestTimestamps(t *testing.T) {
	checkRespelling(t, ParseTimestamp, FormatTimestamp, map[string]string{
		"2024":                         "2024-01-01T00:00:00.000",
		"2024-02-29T07":                "2024-02-29T07:00:00.000",
		"1969-12-31T23:59:59.9":        "1969-12-31T23:59:59.900",
		"2024-01-01T00:30+01:00":       "2023-12-31T23:30:00.000",
		"2024-01-01T00:00:00.123-0230": "2024-01-01T02:30:00.123",
		"2024-01-01T00:00:00Z":         "2024-01-01T00:00:00.000",
		"2024-01-01 00:00":             "",
		"2024-01-01T00:00+x":           "",
		"":                             "",
	})
}

func TestDates(t *testing.T) {
	checkRespelling(t, ParseDate, FormatDate, map[string]string{
		"1969-12-31": "1969-12-31", "2024-02": "2024-02-01", "2024": "2024-01-01", "2023-02-29": "", "2024-1-1": "",
	})
}

func TestTimes(t *testing.T) {
	checkRespelling(t, ParseTime, FormatTime, map[string]string{
		"00:00": "00:00", "07:05:00": "07:05", "07:05:09": "07:05:09", "23:59:00.5": "23:59:00.500", "7:05:09": "", "24:00": "", "": "",
	})
}

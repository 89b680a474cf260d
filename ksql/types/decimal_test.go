package types

import (
	"testing"

	"github.com/cockroachdb/apd/v3"
)

func decimal(t *testing.T, text string) *apd.Decimal {
	t.Helper()
	d, err := ParseDecimal(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestParseDecimal(t *testing.T) {
	for text, want := range map[string]string{
		"1.50": "1.50 DECIMAL(3, 2)", ".05": "0.05 DECIMAL(3, 2)", "-0.0": "0.0 DECIMAL(2, 1)", "12e2": "1200 DECIMAL(4, 0)",
	} {
		d := decimal(t, text)
		if got := FormatDecimal(d) + " " + DecimalTypeOf(d).String(); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "NaN", "Infinity", "1,5", "1e999999999"} {
		if d, err := ParseDecimal(text); err == nil {
			t.Errorf("%q is read as %s", text, d)
		}
	}
}

func TestRoundDecimal(t *testing.T) {
	for _, c := range []struct {
		text  string
		scale int
		mode  apd.Rounder
		want  string
	}{
		{"1.5", 3, apd.RoundDown, "1.500"},
		{"99.95", 1, apd.RoundHalfUp, "100.0"},
		{"-0.04", 1, apd.RoundHalfUp, "0.0"},
		{"0.0001", 0, apd.RoundCeiling, "1"},
		{"-0.0001", 1, apd.RoundFloor, "-0.1"},
		{"1250", -2, apd.RoundHalfDown, "1200"},
	} {
		if got, err := RoundDecimal(decimal(t, c.text), c.scale, c.mode); err != nil || FormatDecimal(got) != c.want {
			t.Errorf("%s rounded %s to %d places = %v, %v; want %s", c.text, c.mode, c.scale, got, err, c.want)
		}
	}
}

func TestFitDecimal(t *testing.T) {
	for text, want := range map[string]string{"1": "1.00", "-0.005": "-0.01", "9.994": "9.99", "0e5": "0.00", "9.995": "", "10": ""} {
		var got string
		if fitted, err := FitDecimal(decimal(t, text), DecimalOf(3, 2)); err == nil {
			got = FormatDecimal(fitted)
		}
		if got != want {
			t.Errorf("%s as a DECIMAL(3, 2) = %q, want %q", text, got, want)
		}
	}
}

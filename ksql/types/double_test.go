package types

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFormatDouble(t *testing.T) {
	for want, f := range map[string]float64{
		"0.0": 0, "-0.0": math.Copysign(0, -1), "120.0": 120, "-0.25": -0.25,
		"0.001": 0.001, "9.99E-4": 0.000999, "9999999.0": 9999999, "1.0E7": 1e7, "-1.25E10": -1.25e10,
		"4.9E-324": math.SmallestNonzeroFloat64, "1.7976931348623157E308": math.MaxFloat64,
		"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
		"1.0E18": 1e18, "1.15292150460684698E18": 1 << 60, "-4.6116860184273879E18": -1 << 62, "9.223372036854776E18": 1 << 63,
	} {
		if got := FormatDouble(f); got != want {
			t.Errorf("FormatDouble(%v) = %s, want %s", f, got, want)
		}
	}
}

func TestFormatDoubleReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		for _, f := range []float64{math.Float64frombits(random.Uint64()), float64(random.Int64() >> random.IntN(12))} {
			if back, err := strconv.ParseFloat(FormatDouble(f), 64); err != nil || back != f && !math.IsNaN(f) {
				t.Fatalf("%v is spelled %s", f, FormatDouble(f))
			}
		}
	}
}

func TestShortDecimalsHaveTheFewestDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		f := float64(random.Int64N(1e14)>>random.IntN(47)) / math.Pow10(random.IntN(9))
		for _, f := range []float64{f, -math.Nextafter(f, 0)} {
			size := math.Abs(f)
			if want := strconv.FormatFloat(f, 'f', -1, 64); 1e-3 <= size && size < 1e7 && FormatDouble(f) != want && FormatDouble(f) != want+".0" {
				t.Fatalf("%s is spelled %s", want, FormatDouble(f))
			}
		}
	}
}

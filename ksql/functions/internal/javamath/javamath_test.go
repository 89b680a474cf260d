package javamath

import (
	"math"
	"testing"
)

// The wanted numbers are what Java 17 prints.
func TestEveryDigit(t *testing.T) {
	for i, c := range []struct{ got, want float64 }{
		{Exp(1), 2.718281828459045},
		{Exp(-20.5), 1.2501528663867426e-9},
		{Exp(709), 8.218407461554972e307},
		{Log(1e-310), -713.8013788281542},
		{Log(0.999), -0.0010005003335835344},
		{Pow(1.05, 30), 4.321942375150668},
		{Pow(-1.1, -7), -0.5131581182307065},
		{Pow(10, 2.5), 316.22776601683796},
		{Pow(10, -5), 1.0e-5},
		{Sin(math.Pi), 1.2246467991473532e-16},
		{Sin(1e6), -0.34999350217129294},
		{Cos(-11), 0.004425697988050785},
		{Tan(math.Pi / 2), 1.633123935319537e16},
		{Asin(0.999999), 1.5693821131146521},
		{Acos(0.999999), 0.0014142136802445852},
		{Atan(-3), -1.2490457723982544},
		{Atan2(-2, -3), -2.5535900500422257},
		{Sinh(0.25), 0.2526123168081683},
		{Sinh(-7), -548.3161232732465},
		{Cosh(0.25), 1.0314130998795732},
		{Cosh(30), 5.343237290762231e12},
		{Tanh(0.25), 0.24491866240370913},
		{Tanh(-3), -0.9950547536867305},
		{Exp(710), math.Inf(1)},
		{Exp(math.Inf(-1)), 0},
		{Log(0), math.Inf(-1)},
		{Pow(0, -1), math.Inf(1)},
		{Sinh(math.Inf(-1)), math.Inf(-1)},
	} {
		if c.got != c.want {
			t.Errorf("case %d gives %v, want %v", i, c.got, c.want)
		}
	}
}

func TestNotANumber(t *testing.T) {
	for i, got := range []float64{Log(-1), Pow(-8, 0.5), Pow(-1, math.Inf(1)), Asin(1.1), Acos(-2), Sin(math.Inf(1)), Cosh(math.NaN())} {
		if !math.IsNaN(got) {
			t.Errorf("case %d gives %v, want NaN", i, got)
		}
	}
}

package javamath

import "math"

// A wide is a number with about 106 bits: the sum of a double and its rounding error.
//
// Products are converted to float64 explicitly, which keeps the compiler from
// fusing them with the sums that follow.
type wide struct{ hi, lo float64 }

func exact(x float64) wide { return wide{x, 0} }

func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) negated() wide { return wide{-a.hi, -a.lo} }

func (a wide) minus(b wide) wide { return a.plus(b.negated()) }

func (a wide) times(b wide) wide {
	hi := float64(a.hi * b.hi)
	return sum(hi, math.FMA(a.hi, b.hi, -hi)+float64(a.hi*b.lo)+float64(a.lo*b.hi))
}

func (a wide) over(b wide) wide {
	hi := a.hi / b.hi
	return sum(hi, a.minus(b.times(exact(hi))).hi/b.hi)
}

func (a wide) sqrt() wide {
	hi := exact(math.Sqrt(a.hi))
	if hi.hi == 0 {
		return hi
	}
	return sum(hi.hi, a.minus(hi.times(hi)).hi/(2*hi.hi))
}

// inverseFactorials holds 1/n!, enough for a series in an argument up to π/4.
var inverseFactorials = func() (terms [24]wide) {
	terms[0] = exact(1)
	for n := 1; n < len(terms); n++ {
		terms[n] = terms[n-1].over(exact(float64(n)))
	}
	return terms
}()

// series sums xⁱ/(first+i·step)! over i.
func series(x wide, first, step int) (total wide) {
	for n := len(inverseFactorials) - step + first; n >= 0; n -= step {
		total = total.times(x).plus(inverseFactorials[n])
	}
	return total
}

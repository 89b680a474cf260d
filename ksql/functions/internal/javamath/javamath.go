// Package javamath computes elementary functions to the digits that Java prints.
//
// Go's math package is often a last digit or two away from the true result, and
// differs between processors. Java is nearly always on it, so these functions
// work in twice the precision and round once. Where Java itself is off, most
// often in the inverse and hyperbolic functions, the last digit can still differ.
// They are safe for concurrent use.
package javamath

import "math"

var (
	ln2    = wide{math.Ln2, 2.3190468138462996e-17}
	halfPi = wide{math.Pi / 2, 6.123233995736766e-17}
)

const (
	// maxExponent is past where e to its power overflows or, negated, underflows.
	maxExponent = 750
	// maxAngle is as far as halfPi has the digits to take whole turns off an angle.
	maxAngle = 1e9
	// Past saturated, e to the power of -x is lost beside e to the power of x.
	saturated = 22
)

// Exp returns e to the power of x.
func Exp(x float64) float64 { return exp(exact(x)) }

func exp(x wide) float64 {
	if !(math.Abs(x.hi) < maxExponent) {
		return math.Exp(x.hi)
	}
	doublings := math.Round(x.hi / math.Ln2)
	return math.Ldexp(series(x.minus(ln2.times(exact(doublings))), 0, 1).hi, int(doublings))
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if x <= 0 || !finite(x) {
		return math.Log(x)
	}
	return log(x).hi
}

// log improves Go's logarithm by a step of Newton's method.
func log(x float64) wide {
	fraction, doublings := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, doublings = 2*fraction, doublings-1
	}
	guess := exact(math.Log(fraction))
	correction := series(guess.negated(), 0, 1).times(exact(fraction)).minus(exact(1))
	return guess.plus(correction).plus(ln2.times(exact(float64(doublings))))
}

// Pow returns x to the power of y.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	switch {
	case math.Abs(x) == 1 && !finite(y):
		return math.NaN()
	case y == 2:
		return x * x
	case y == 0 || rough == 0 || math.Abs(x) == 1 || !finite(rough):
		return rough
	default:
		return math.Copysign(exp(log(math.Abs(x)).times(exact(y))), rough)
	}
}

// Sin returns the sine of an angle in radians.
func Sin(x float64) float64 {
	if !reducible(x) {
		return math.Sin(x)
	}
	sin, _ := sinCos(x)
	return sin.hi
}

// Cos returns the cosine of an angle in radians.
func Cos(x float64) float64 {
	if !reducible(x) {
		return math.Cos(x)
	}
	_, cos := sinCos(x)
	return cos.hi
}

// Tan returns the tangent of an angle in radians.
func Tan(x float64) float64 {
	if !reducible(x) {
		return math.Tan(x)
	}
	sin, cos := sinCos(x)
	return sin.over(cos).hi
}

func reducible(x float64) bool { return x != 0 && math.Abs(x) < maxAngle }

func sinCos(x float64) (sin, cos wide) {
	quarters := exact(math.Round(x / halfPi.hi))
	rest := exact(x).minus(quarters.times(exact(halfPi.hi))).minus(quarters.times(exact(halfPi.lo)))
	square := rest.times(rest).negated()
	sin, cos = series(square, 1, 2).times(rest), series(square, 0, 2)
	for range int64(quarters.hi) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}

// Asin returns the arc sine, in radians.
func Asin(x float64) float64 { return angle(exact(x), otherSide(x)) }

// Acos returns the arc cosine, in radians.
func Acos(x float64) float64 { return angle(otherSide(x), exact(x)) }

// Atan returns the arc tangent, in radians.
func Atan(x float64) float64 { return angle(exact(x), exact(1)) }

// Atan2 returns the angle of the point (x, y), in radians. As in Java, the slope is rounded first.
func Atan2(y, x float64) float64 {
	switch slope := math.Abs(y / x); {
	case slope == 0 || !finite(slope):
		return math.Atan2(y, x)
	case x < 0:
		return math.Copysign(math.Pi-(Atan(slope)-2*halfPi.lo), y)
	default:
		return math.Copysign(Atan(slope), y)
	}
}

// otherSide returns the square root of 1 - x².
func otherSide(x float64) wide { return sum(1, -x).times(sum(1, x)).sqrt() }

// angle improves Go's Atan2 by the angle that is left after turning the point back by it.
func angle(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	if !reducible(guess) {
		return guess
	}
	sin, cos := sinCos(guess)
	if left := y.times(cos).minus(x.times(sin)).hi / x.times(cos).plus(y.times(sin)).hi; finite(left) {
		return guess + left
	}
	return guess
}

// Java's hyperbolic functions are not the nearest to the truth, so these round
// at the same steps as they do.

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch t := math.Expm1(size); {
	case size < 1:
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	case size < saturated:
		return math.Copysign((t+t/(t+1))/2, x)
	default:
		return math.Copysign(halfExp(size), x)
	}
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < math.Ln2/2:
		t := math.Expm1(size)
		return 1 + t*t/(2*(1+t))
	case size < saturated:
		t := Exp(size)
		return t/2 + 0.5/t
	default:
		return halfExp(size)
	}
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	}
	t := math.Expm1(-2 * size)
	return math.Copysign(t/(t+2), x)
}

func halfExp(x float64) float64 { return exp(exact(min(x, 2*maxExponent)).minus(ln2)) }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

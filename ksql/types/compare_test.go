package types

import (
	"cmp"
	"math"
	"testing"
)

func TestCompareOrdersAsJavaDoes(t *testing.T) {
	for _, rising := range [][]Value{
		{NewBoolean(false), NewBoolean(true)},
		{NewBigint(math.MinInt64), NewBigint(0), NewBigint(math.MaxInt64)},
		{NewDecimal(decimal(t, "-1.5")), NewDecimal(decimal(t, "9.99")), NewDecimal(decimal(t, "10"))},
		{NewDouble(math.Inf(-1)), NewDouble(math.Copysign(0, -1)), NewDouble(0), NewDouble(math.Inf(1)), NewDouble(math.NaN())},
		{NewString(""), NewString("Z"), NewString("a"), NewString("ab"), NewString("é"), NewString("😀"), NewString("\uFB01")},
		{NewBytes(nil), NewBytes([]byte{0x80}), NewBytes([]byte{0}), NewBytes([]byte{0, 0}), NewBytes([]byte{0x7f})},
	} {
		for i, a := range rising {
			for j, b := range rising {
				if got := Compare(a, b); got != cmp.Compare(i, j) || Equal(a, b) != (i == j) {
					t.Errorf("%s and %s compare as %d, and Equal is %v", a, b, got, Equal(a, b))
				}
			}
		}
	}
}

func TestEqualLooksInside(t *testing.T) {
	one, two, null := NewInteger(1), NewInteger(2), Value{}
	for _, c := range []struct {
		a, b Value
		want bool
	}{
		{null, null, true},
		{null, NewInteger(0), false},
		{NewDecimal(decimal(t, "1.0")), NewDecimal(decimal(t, "1.00")), true},
		{NewArray([]Value{one, null}), NewArray([]Value{one, null}), true},
		{NewArray([]Value{one, two}), NewArray([]Value{two, one}), false},
		{NewStruct([]Value{one}), NewStruct([]Value{null}), false},
		{NewMap([]Entry{{one, null}, {two, one}}), NewMap([]Entry{{two, one}, {one, null}}), true},
		{NewMap([]Entry{{one, null}}), NewMap([]Entry{{two, null}}), false},
		{NewMap(nil), NewMap([]Entry{{one, one}}), false},
	} {
		if Equal(c.a, c.b) != c.want || Equal(c.b, c.a) != c.want {
			t.Errorf("Equal(%s, %s) is not %v both ways", c.a, c.b, c.want)
		}
	}
}

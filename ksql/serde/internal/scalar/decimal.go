package scalar

import (
	"errors"
	"math/big"

	"github.com/cockroachdb/apd/v3"

	"ksqlworkbench/ksql/types"
)

// FromUnscaled reads a decimal whose digits are an integer in big-endian two's
// complement, as Java's BigInteger writes it.
func FromUnscaled(unscaled []byte, scale int) (types.Value, error) {
	if len(unscaled) == 0 || len(unscaled) > maxNumberLength || max(scale, -scale) > maxNumberLength {
		return types.Value{}, errors.New("the decimal is empty or too long")
	}
	if len(unscaled) < 8 {
		n := int64(int8(unscaled[0]))
		for _, b := range unscaled[1:] {
			n = n<<8 | int64(b)
		}
		return types.NewDecimal(apd.New(n, int32(-scale))), nil
	}
	n := new(big.Int).SetBytes(unscaled)
	if unscaled[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(unscaled))))
	}
	return types.NewDecimal(apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(n), int32(-scale))), nil
}

// Unscaled is the reverse of FromUnscaled, in as few bytes as will do, but at least size.
func Unscaled(d *apd.Decimal, size int) []byte {
	n := d.Coeff.MathBigInt()
	negative := d.Negative && !d.IsZero()
	if negative {
		n.Sub(n, big.NewInt(1)) // -n is the complement of n-1.
	}
	unscaled := n.FillBytes(make([]byte, max(size, n.BitLen()/8+1)))
	if negative {
		for i := range unscaled {
			unscaled[i] = ^unscaled[i]
		}
	}
	return unscaled
}

// Fit adds or drops zeros to bring a decimal to the scale of t. It fails if
// that would lose a digit, or if t has no room for them all.
func Fit(exact *apd.Decimal, t *types.Type) (v types.Value, ok bool) {
	fitted, err := types.FitDecimal(exact, *t)
	if err != nil || fitted != exact && fitted.Cmp(exact) != 0 {
		return v, false
	}
	return types.NewDecimal(fitted), true
}

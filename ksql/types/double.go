package types

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// ParseDouble takes what Java's Double.parseDouble takes. A number that is out of range is an infinity.
func ParseDouble(text string) (f float64, ok bool) {
	switch text = strings.TrimFunc(text, func(r rune) bool { return r <= ' ' }); text {
	case "NaN", "+NaN", "-NaN":
		return math.NaN(), true
	case "Infinity", "+Infinity":
		return math.Inf(1), true
	case "-Infinity":
		return math.Inf(-1), true
	}
	if strings.ContainsAny(text, "nN_") { // Go's own spellings, such as inf and 1_000
		return 0, false
	}
	if last := len(text) - 1; last > 0 && strings.IndexByte("dDfF", text[last]) >= 0 {
		text = text[:last]
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// FormatDouble spells a number as Java 17 does: 1.0, 0.001, 1.0E7, NaN, Infinity.
func FormatDouble(f float64) string { return string(AppendDouble(nil, f)) }

// AppendDouble appends FormatDouble(f) to dst.
func AppendDouble(dst []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size != 0 && (size < 1e-3 || size >= 1e7):
		return appendScientific(dst, f)
	case math.RoundToEven(size*1e6)/1e6 == size:
		return appendMillionths(dst, f)
	default:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
}

// appendMillionths is a short way for a price or a reading. Below 1e7 it has at most 13
// digits, and no two decimals of that length are nearest to the same double.
func appendMillionths(dst []byte, f float64) []byte {
	if math.Signbit(f) {
		dst = append(dst, '-')
	}
	millionths := int64(math.RoundToEven(math.Abs(f) * 1e6))
	dst = append(strconv.AppendInt(dst, millionths/1e6, 10), '.')
	for fraction := millionths % 1e6; ; {
		dst = append(dst, byte('0'+fraction/1e5))
		if fraction = fraction % 1e5 * 10; fraction == 0 {
			return dst
		}
	}
}

func appendScientific(dst []byte, f float64) []byte {
	var scratch [32]byte
	text := strconv.AppendFloat(scratch[:0], f, 'E', -1, 64)
	switch size := math.Abs(f); {
	case 1<<53 <= size && size < 1<<63:
		return appendLargeWhole(dst, int64(f))
	case !bytes.ContainsRune(text, '.'):
		// Java prints at least two digits, and the nearest two: 4.9E-324, not 5.0E-324.
		text = strconv.AppendFloat(scratch[:0], f, 'E', 1, 64)
	}
	digits, exponent, _ := bytes.Cut(text, []byte("E"))
	dst = append(append(dst, digits...), 'E')
	if exponent[0] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(exponent[1:], "0")...)
}

// appendLargeWhole prints more digits than it takes to tell one double from the
// next: Java rounds away only those that are within a quarter of the gap.
func appendLargeWhole(dst []byte, n int64) []byte {
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	quarterGap, unit := int64(1)<<max(bits.Len64(uint64(n))-55, 0), int64(1)
	for 10*unit <= quarterGap {
		unit *= 10
	}
	digits := strconv.FormatInt((n+unit/2)/unit*unit, 10)
	return fmt.Appendf(dst, "%c.%sE%d", digits[0], cmp.Or(strings.TrimRight(digits[1:], "0"), "0"), len(digits)-1)
}

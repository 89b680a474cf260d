package types

import (
	"bytes"
	"math"
	"strconv"
)

// FormatDouble spells a number as Java does: 1.0, 0.001, 1.0E7, NaN, Infinity.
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
	case f == math.Trunc(f):
		return strconv.AppendFloat(dst, f, 'f', 1, 64)
	default:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
}

func appendScientific(dst []byte, f float64) []byte {
	var scratch [32]byte
	text := strconv.AppendFloat(scratch[:0], f, 'E', -1, 64)
	if !bytes.ContainsRune(text, '.') {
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

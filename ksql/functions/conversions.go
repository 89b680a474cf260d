package functions

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

const byteOrderDoc = " The order is 'BIG_ENDIAN', unless it is given as 'LITTLE_ENDIAN'. Any other number of bytes gives NULL."

var bigEndian = types.NewString("BIG_ENDIAN")

var conversionFunctions = family(Scalar, "CONVERSIONS",
	define("INT_FROM_BYTES", "The INT that four bytes hold."+byteOrderDoc).
		takes("value BYTES, byteOrder VARCHAR -> INT", fromBits(4, wholeOf(types.Integer))).defaults(bigEndian).
		example("INT_FROM_BYTES(TO_BYTES('00000100', 'hex'))", "256").
		example("INT_FROM_BYTES(TO_BYTES('feffffff', 'hex'), 'LITTLE_ENDIAN')", "-2"),

	define("BIGINT_FROM_BYTES", "The BIGINT that eight bytes hold."+byteOrderDoc).
		takes("value BYTES, byteOrder VARCHAR -> BIGINT", fromBits(8, types.NewBigint)).defaults(bigEndian).
		example("BIGINT_FROM_BYTES(TO_BYTES('0000000100000000', 'hex'))", "4294967296"),

	define("DOUBLE_FROM_BYTES", "The DOUBLE that eight bytes hold, by IEEE 754."+byteOrderDoc).
		takes("value BYTES, byteOrder VARCHAR -> DOUBLE", fromBits(8, doubleWithBits)).defaults(bigEndian).
		example("DOUBLE_FROM_BYTES(TO_BYTES('4004000000000000', 'hex'))", "2.5"),
)

func fromBits(size int, wrap func(bits int64) types.Value) scalar {
	return tryBinary(func(b []byte, order string) (types.Value, error) {
		each := slices.All(b)
		switch {
		case len(b) != size:
			return null, fmt.Errorf("it needs %d bytes, not %d", size, len(b))
		case strings.EqualFold(order, "LITTLE_ENDIAN"):
			each = slices.Backward(b)
		case !strings.EqualFold(order, "BIG_ENDIAN"):
			return null, fmt.Errorf("unknown byte order %.40q; use 'BIG_ENDIAN' or 'LITTLE_ENDIAN'", order)
		}
		var bits int64
		for _, next := range each {
			bits = bits<<8 | int64(next)
		}
		return wrap(bits), nil
	})
}

func doubleWithBits(bits int64) types.Value {
	return types.NewDouble(math.Float64frombits(uint64(bits)))
}

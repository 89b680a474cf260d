package functions

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf16"

	"ksqlworkbench/ksql/types"
)

var earlyFunctions = family(Scalar, "STRING",
	define("UCASE", "Text in upper case.").takes("input VARCHAR -> VARCHAR", unary(strings.ToUpper)),
	define("LCASE", "Text in lower case.").takes("input VARCHAR -> VARCHAR", unary(strings.ToLower)),
	define("LEN", "The length of text or bytes.").
		takes("input VARCHAR -> INT", unary(func(s string) int { return len(utf16.Encode([]rune(s))) })).
		takes("input BYTES -> INT", unary(func(b []byte) int { return len(b) })),
	define("CONCAT", "Its arguments, joined.").
		takes("inputs VARCHAR... -> VARCHAR", raw(func(args []types.Value) (types.Value, error) {
			return types.NewString(strings.Join(mapped(args, types.Value.Text), "")), nil
		})),
	define("TO_BYTES", "The bytes that text spells.").
		takes("value VARCHAR, encoding VARCHAR -> BYTES", tryBinary(func(s, encoding string) ([]byte, error) {
			switch encoding {
			case "hex":
				return hex.DecodeString(s)
			case "base64":
				return base64.StdEncoding.DecodeString(s)
			}
			return []byte(s), nil
		})),
)

var earlyTimes = family(Scalar, "DATE / TIME",
	define("FROM_UNIXTIME", "The TIMESTAMP for milliseconds since 1970.").
		takes("epochMilli BIGINT -> TIMESTAMP", unary(types.NewTimestamp)),
)

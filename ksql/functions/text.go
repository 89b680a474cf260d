package functions

import (
	"crypto/md5"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"ksqlworkbench/ksql/types"
)

const textCategory = "STRING"

var textFunctions = family(Scalar, textCategory,
	define("UCASE", "Text in upper case.").
		takes("input VARCHAR -> VARCHAR", unary(upperCase)).
		example("UCASE('Fußball')", "FUSSBALL"),

	define("LCASE", "Text in lower case.").
		takes("input VARCHAR -> VARCHAR", unary(lowerCase)).
		example("LCASE('KSQL')", "ksql"),

	define("INITCAP", "Text with each word's first letter in upper case and the rest in lower. White space separates "+
		"words, and is dropped from the start.").
		takes("str VARCHAR -> VARCHAR", unary(capitalize)).
		example("INITCAP(' jean-luc PICARD')", "Jean-luc Picard"),

	define("TRIM", "Text without the spaces and control characters at its ends.").
		takes("input VARCHAR -> VARCHAR", unary(trim)).
		example("TRIM('  a b ')", "a b"),

	define("LEN", "The number of bytes, or of UTF-16 units in text: an emoji counts as two.").
		takes("input VARCHAR -> INT", unary(countUnits)).
		takes("input BYTES -> INT", unary(func(b []byte) int { return len(b) })).
		example("LEN('naïve')", "5"),

	define("CONCAT", "Its arguments, one after another. NULLs are passed over."+textLimitDoc).
		takes("inputs VARCHAR|BYTES... -> VARCHAR|BYTES", concatenation(concat)).
		example("CONCAT('a', NULL, 'b')", "ab"),

	define("CONCAT_WS", "The arguments after the first, with the first between them. NULLs are passed over, but a NULL "+
		"separator gives NULL."+textLimitDoc).
		takes("inputs VARCHAR|BYTES... -> VARCHAR|BYTES", concatenation(concatSeparated)).
		example("CONCAT_WS(', ', 'a', NULL, 'b')", "a, b"),

	define("REPLACE", "Text with every occurrence of one piece replaced by another. Neither is a pattern."+textLimitDoc).
		takes("str VARCHAR, oldStr VARCHAR, newStr VARCHAR -> VARCHAR", tryTernary(replace)).
		example("REPLACE('1.2.3', '.', '-')", "1-2-3"),

	define("ELT", "The nth of the other arguments, counting from 1, or NULL if there is none.").
		takes("n INT, args VARCHAR... -> VARCHAR", raw(nthArg)).
		example("ELT(2, 'low', 'high')", "high"),

	define("FIELD", "The place of the first argument among the others, counting from 1, or 0 if it is NULL or not there.").
		takes("str VARCHAR, args VARCHAR... -> INT", raw(placeAmongArgs)).
		example("FIELD('high', 'low', 'high')", "2"),

	define("CHR", `The character with a Unicode code point, or with an escape such as '\u00e9'. Anything else gives NULL.`).
		takes("decimalCode INT -> VARCHAR", unary(character)).
		takes("utf16Code VARCHAR -> VARCHAR", tryUnary(unescape)).
		example("CHR(97)", "a").
		example(`CHR('\u00e9')`, "é"),

	define("MD5", "The MD5 digest of text in UTF-8, as hexadecimal. It is no protection for a secret.").
		takes("s VARCHAR -> VARCHAR", unary(digest)).
		example("MD5('abc')", "900150983cd24fb0d6963f7d28e17f72"),
)

func upperCase(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func lowerCase(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

func capitalize(s string) string {
	const blanks = " \t\n\v\f\r"
	var out strings.Builder
	first := true
	for _, r := range lowerCase(strings.TrimLeft(s, blanks)) {
		if first {
			out.WriteString(upperCase(string(r)))
		} else {
			out.WriteRune(r)
		}
		first = strings.ContainsRune(blanks, r)
	}
	return out.String()
}

func trim(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }

// concatenation lets one function serve STRING and BYTES. It gives nil for NULL.
func concatenation(f func(args []types.Value) ([]byte, error)) scalar {
	return func(call Call) (Body, error) {
		return func(args []types.Value) (types.Value, error) {
			switch joined, err := f(args); {
			case joined == nil:
				return null, err
			case call.Result.Kind == types.Bytes:
				return types.NewBytes(joined), nil
			default:
				return types.NewString(string(joined)), nil
			}
		}, nil
	}
}

func concat(args []types.Value) ([]byte, error) { return join(args, null) }

func concatSeparated(args []types.Value) ([]byte, error) {
	if len(args) < 2 {
		return nil, errors.New("it needs a separator and at least one more argument")
	}
	if args[0].IsNull() {
		return nil, nil
	}
	return join(args[1:], args[0])
}

// join puts a separator between the STRINGs or BYTES that are not NULL.
func join(parts []types.Value, separator types.Value) ([]byte, error) {
	joined, before := make([]byte, 0, 64), null
	for _, part := range parts {
		if !part.IsNull() {
			joined, before = appendContent(appendContent(joined, before), part), separator
		}
		if len(joined) > maxTextBytes {
			return nil, errTextLimit
		}
	}
	return joined, nil
}

func appendContent(dst []byte, v types.Value) []byte {
	return append(append(dst, v.Text()...), v.Bytes()...)
}

func replace(s, old, replacement string) (string, error) {
	if len(s)+strings.Count(s, old)*(len(replacement)-len(old)) > maxTextBytes {
		return "", errTextLimit
	}
	return strings.ReplaceAll(s, old, replacement), nil
}

func nthArg(args []types.Value) (types.Value, error) {
	if n := asInt(args[0]); 1 <= n && n < len(args) {
		return args[n], nil
	}
	return null, nil
}

func placeAmongArgs(args []types.Value) (types.Value, error) {
	return newInt(1 + slices.IndexFunc(args[1:], func(v types.Value) bool { return !v.IsNull() && types.Equal(v, args[0]) })), nil
}

func character(code int) types.Value {
	switch {
	case code < 0 || code > unicode.MaxRune:
		return null
	case !utf8.ValidRune(rune(code)):
		return types.NewString(fromUnits([]uint16{uint16(code)}))
	default:
		return types.NewString(string(rune(code)))
	}
}

var (
	unitEscapes   = regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+`)
	errUnitEscape = errors.New(`\u must be followed by four hexadecimal digits`)
)

func unescape(s string) (types.Value, error) {
	if len(s) < len(`\u0000`) || !strings.HasPrefix(s, `\u`) {
		return null, nil
	}
	if strings.Contains(unitEscapes.ReplaceAllString(s, ""), `\u`) {
		return null, errUnitEscape
	}
	return types.NewString(unitEscapes.ReplaceAllStringFunc(s, func(escapes string) string {
		return fromUnits(mapped(strings.Split(escapes, `\u`)[1:], func(digits string) uint16 {
			unit, _ := strconv.ParseUint(digits, 16, 16) // The pattern has checked them.
			return uint16(unit)
		}))
	})), nil
}

func digest(s string) string {
	sum := md5.Sum([]byte(s))
	return hex.EncodeToString(sum[:])
}

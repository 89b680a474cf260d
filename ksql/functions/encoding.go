package functions

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"ksqlworkbench/ksql/types"
)

const encodingsDoc = " The encodings are 'hex', 'utf8', 'ascii' and 'base64'."

var encodingFunctions = family(Scalar, textCategory,
	define("TO_BYTES", "The bytes that text stands for in an encoding."+encodingsDoc).
		takes("value VARCHAR, encoding VARCHAR -> BYTES", compiling(encodingNamed, toBytes)).
		example("LEN(TO_BYTES('cafe', 'hex'))", "2"),

	define("FROM_BYTES", "Bytes as text in an encoding. Hexadecimal is in upper case."+encodingsDoc+textLimitDoc).
		takes("value BYTES, encoding VARCHAR -> VARCHAR", compiling(encodingNamed, fromBytes)).
		example("FROM_BYTES(TO_BYTES('ok', 'utf8'), 'hex')", "6F6B"),

	define("ENCODE", "Text in one encoding, turned into another. Hexadecimal may be written 0x… or X'…', and comes out in "+
		"lower case. The same encoding twice gives NULL."+encodingsDoc+textLimitDoc).
		takes("str VARCHAR, inputEncoding VARCHAR, outputEncoding VARCHAR -> VARCHAR", tryTernary(recode)).
		example("ENCODE('0x6f6b', 'hex', 'base64')", "b2s="),

	define("UUID", "A random UUID of version 4, or 16 bytes spelled as a UUID. Any other number of bytes gives NULL.").
		takes("-> VARCHAR", nullary(randomUUID)).
		takes("bytes BYTES -> VARCHAR", unary(spellUUID)).
		example("UUID(TO_BYTES('00112233445566778899aabbccddeeff', 'hex'))", "00112233-4455-6677-8899-aabbccddeeff").
		example("LEN(UUID())", "36"),
)

type encoding struct {
	toBytes   func(string) ([]byte, error)
	fromBytes func([]byte) string
	// loosely is toBytes as ENCODE has it, where that takes more.
	loosely func(string) ([]byte, error)
}

var (
	hexEncoding = &encoding{hex.DecodeString, func(b []byte) string { return fmt.Sprintf("%X", b) }, decodeHexLiteral}
	encodings   = map[string]*encoding{
		"hex":    hexEncoding,
		"base64": {decodeBase64, base64.StdEncoding.EncodeToString, decodeAnyBase64},
		"utf8":   {toBytes: func(s string) ([]byte, error) { return []byte(s), nil }, fromBytes: decodeUTF8},
		"ascii":  {toBytes: encodeASCII, fromBytes: decodeASCII},
	}
)

func encodingNamed(name string) (*encoding, error) {
	if e, ok := encodings[strings.ToLower(name)]; ok {
		return e, nil
	}
	return nil, fmt.Errorf("unknown encoding %.40q; use 'hex', 'utf8', 'ascii' or 'base64'", name)
}

func toBytes(s string, e *encoding) ([]byte, error) { return e.toBytes(s) }

func fromBytes(b []byte, e *encoding) (types.Value, error) { return LimitedText(e.fromBytes(b)) }

func recode(s, fromName, toName string) (types.Value, error) {
	from, fromErr := encodingNamed(fromName)
	to, toErr := encodingNamed(toName)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return null, err
	}
	if from == to {
		return null, errors.New("the two encodings must differ")
	}
	decode := from.toBytes
	if from.loosely != nil {
		decode = from.loosely
	}
	switch b, err := decode(s); {
	case err != nil:
		return null, err
	case to == hexEncoding:
		return LimitedText(hex.EncodeToString(b))
	default:
		return fromBytes(b, to)
	}
}

func decodeHexLiteral(s string) ([]byte, error) {
	if digits, ok := strings.CutPrefix(s, "0x"); ok {
		return hex.DecodeString("0"[:len(digits)%2] + digits)
	}
	if len(s) > 2 && strings.EqualFold(s[:2], "x'") && s[len(s)-1] == '\'' {
		return hex.DecodeString(s[2 : len(s)-1])
	}
	return hex.DecodeString(s)
}

// decodeBase64 takes padding or none, but no line breaks.
func decodeBase64(s string) ([]byte, error) {
	if i := strings.IndexAny(s, "\r\n"); i >= 0 {
		return nil, base64.CorruptInputError(i)
	}
	if strings.HasSuffix(s, "=") {
		return base64.StdEncoding.DecodeString(s)
	}
	return base64.RawStdEncoding.DecodeString(s)
}

// decodeAnyBase64 takes both alphabets, passes over other characters, and stops at padding.
func decodeAnyBase64(s string) ([]byte, error) {
	s, _, _ = strings.Cut(s, "=")
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '-':
			return '+'
		case r == '_':
			return '/'
		case r == '+' || r == '/' || isAlphanumeric(r):
			return r
		default:
			return -1
		}
	}, s)
	if len(s)%4 == 1 { // Six bits are not a byte.
		s = s[:len(s)-1]
	}
	return base64.RawStdEncoding.DecodeString(s)
}

func isAlphanumeric(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// decodeUTF8 puts U+FFFD for each sequence that is not a character.
func decodeUTF8(b []byte) string {
	if !utf8.Valid(b) {
		b, _ = unicode.UTF8.NewDecoder().Bytes(b) // It replaces, and never fails.
	}
	return string(b)
}

func encodeASCII(s string) ([]byte, error) {
	b := make([]byte, 0, len(s))
	for _, r := range s {
		if r >= utf8.RuneSelf {
			r = '?'
		}
		b = append(b, byte(r))
	}
	return b, nil
}

func decodeASCII(b []byte) string {
	return string(mapped(b, func(c byte) rune {
		if c >= utf8.RuneSelf {
			return utf8.RuneError
		}
		return rune(c)
	}))
}

func randomUUID() types.Value {
	b := make([]byte, 16)
	rand.Read(b)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return spellUUID(b)
}

func spellUUID(b []byte) types.Value {
	if len(b) != 16 {
		return null
	}
	return types.NewString(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
}

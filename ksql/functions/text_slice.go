package functions

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

const padDoc = " Longer input is cut to the length. A negative length or empty padding gives NULL." + textLimitDoc

var textSliceFunctions = family(Scalar, textCategory,
	define("SUBSTRING", "The part that starts at a position, counting from 1 or, if it is negative, back from the end. "+
		"It runs to the end unless a length is given. Text is counted in UTF-16 units.").
		takes("str VARCHAR, pos INT, length INT -> VARCHAR", ternary(substring)).defaults(newInt(math.MaxInt32)).
		takes("bytes BYTES, pos INT, length INT -> BYTES", ternary(part[byte])).defaults(newInt(math.MaxInt32)).
		example("SUBSTRING('workbench', 1, 4)", "work").
		example("SUBSTRING('workbench', -5)", "bench"),

	define("INSTR", "The position of a piece of text, counting from 1, or 0 if it is not there or either is NULL. The search "+
		"can start at a position, backwards from the end if that is negative, and can look for a later occurrence.").
		takes("str VARCHAR, substring VARCHAR, position INT, occurrence INT -> INT", raw(instr)).
		defaults(newInt(1)).defaults(newInt(1)).
		example("INSTR('a/b/c', '/')", "2").
		example("INSTR('a/b/c', '/', -1)", "4"),

	define("LPAD", "Input with padding repeated before it, to make up a length."+padDoc).
		takes("input VARCHAR, targetLen INT, padding VARCHAR -> VARCHAR", padText(onLeft)).
		takes("input BYTES, targetLen INT, padding BYTES -> BYTES", padBytes(onLeft)).
		example("LPAD('7', 3, '0')", "007"),

	define("RPAD", "Input with padding repeated after it, to make up a length."+padDoc).
		takes("input VARCHAR, targetLen INT, padding VARCHAR -> VARCHAR", padText(onRight)).
		takes("input BYTES, targetLen INT, padding BYTES -> BYTES", padBytes(onRight)).
		example("RPAD('a', 4, '.-')", "a.-."),

	define("SPLIT", "The pieces between the delimiters, empty ones included. An empty delimiter splits after every byte "+
		"or UTF-16 unit."+arrayLimitDoc).
		takes("string VARCHAR, delimiter VARCHAR -> ARRAY<VARCHAR>", tryBinary(splitText)).
		takes("bytes BYTES, delimiter BYTES -> ARRAY<BYTES>", tryBinary(splitBytes)).
		example("SPLIT('a,,b', ',')", "[a, , b]"),

	define("SPLIT_TO_MAP", "A map from text such as 'a=1&b=2'. Entries with no second delimiter are left out, a value ends "+
		"at a further one, and the last of equal keys wins. An empty delimiter gives NULL."+arrayLimitDoc).
		takes("input VARCHAR, entryDelimiter VARCHAR, kvDelimiter VARCHAR -> MAP<VARCHAR, VARCHAR>", tryTernary(splitToMap)).
		example("SPLIT_TO_MAP('a=1&flag&b=2', '&', '=')", "{a=1, b=2}"),
)

func substring(s string, pos, length int) string {
	if isASCII(s) {
		start, end := bounds(len(s), pos, length)
		return s[start:end]
	}
	return fromUnits(part(toUnits(s), pos, length))
}

func part[T any](whole []T, pos, length int) []T {
	start, end := bounds(len(whole), pos, length)
	return whole[start:end]
}

func bounds(size, pos, length int) (start, end int) {
	if start = pos - 1; pos < 0 {
		start = size + pos
	}
	start = min(max(start, 0), size)
	return start, start + min(max(length, 0), size-start)
}

func instr(args []types.Value) (types.Value, error) {
	if args[0].IsNull() || args[1].IsNull() {
		return newInt(0), nil
	}
	if args[2].IsNull() || args[3].IsNull() {
		return null, nil
	}
	at, err := position(toUnits(args[0].Text()), toUnits(args[1].Text()), asInt(args[2]), asInt(args[3]))
	return newInt(at), err
}

func position(text, piece []uint16, from, occurrence int) (int, error) {
	i, step := from-1, 1
	if from < 0 {
		i, step = len(text)+from+1-len(piece), -1
	}
	for again := 0; i >= 0 && i+len(piece) <= len(text) && occurrence > 0; i += step {
		same := 0
		for same < len(piece) && text[i+same] == piece[same] {
			same++
		}
		if same == len(piece) {
			if occurrence--; occurrence == 0 {
				return i + 1, nil
			}
		}
		if again += same; again > MaxRereading {
			return 0, ErrRereading
		}
	}
	return 0, nil
}

// A side is an end of some text.
type side bool

const (
	onLeft  side = false
	onRight side = true
)

func padText(at side) scalar {
	return tryTernary(func(input string, length int, padding string) (types.Value, error) {
		units, err := pad(toUnits(input), length, toUnits(padding), at)
		if units == nil {
			return null, err
		}
		return types.NewString(fromUnits(units)), nil
	})
}

func padBytes(at side) scalar {
	return tryTernary(func(input []byte, length int, padding []byte) (types.Value, error) {
		padded, err := pad(input, length, padding, at)
		if padded == nil {
			return null, err
		}
		return types.NewBytes(padded), nil
	})
}

// pad returns nil for NULL.
func pad[T any](input []T, length int, padding []T, at side) ([]T, error) {
	missing := length - len(input)
	switch {
	case length < 0 || len(padding) == 0:
		return nil, nil
	case length > maxTextBytes:
		return nil, errTextLimit
	case missing <= 0:
		return input[:length], nil
	}
	filler := slices.Repeat(padding, missing/len(padding)+1)[:missing]
	if at == onLeft {
		return append(filler, input...), nil
	}
	return slices.Concat(input, filler), nil
}

func splitText(s, delimiter string) ([]string, error) {
	switch {
	case s == "":
		return []string{""}, nil
	case len(s) > maxArrayLength && strings.Count(s, delimiter) >= maxArrayLength:
		return nil, errArrayLimit
	case delimiter == "":
		return mapped(slices.Collect(slices.Chunk(toUnits(s), 1)), fromUnits), nil
	default:
		return strings.Split(s, delimiter), nil
	}
}

func splitBytes(b, delimiter []byte) ([][]byte, error) {
	switch {
	case len(b) == 0:
		return [][]byte{b}, nil
	case len(b) > maxArrayLength && (len(delimiter) == 0 || bytes.Count(b, delimiter) >= maxArrayLength):
		return nil, errArrayLimit
	case len(delimiter) == 0:
		return slices.Collect(slices.Chunk(b, 1)), nil
	default:
		return bytes.Split(b, delimiter), nil
	}
}

func splitToMap(s, betweenEntries, withinEntry string) (types.Value, error) {
	if betweenEntries == "" || withinEntry == "" {
		return null, nil
	}
	var m mapBuilder
	for entry := range strings.SplitSeq(s, betweenEntries) {
		if key, value, ok := strings.Cut(entry, withinEntry); ok {
			value, _, _ = strings.Cut(value, withinEntry)
			m.put(types.NewString(key), types.NewString(value))
		}
		if len(m.entries) > maxArrayLength {
			return null, errArrayLimit
		}
	}
	return m.value(), nil
}

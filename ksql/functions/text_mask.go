package functions

import (
	"errors"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"ksqlworkbench/ksql/types"
)

const (
	maskedParam = `"input STRING to be masked" VARCHAR, `
	maskParams  = `"upper-case mask, or NULL to use default" VARCHAR, "lower-case mask, or NULL to use default" VARCHAR, ` +
		`"digit mask, or NULL to use default" VARCHAR, "mask for other characters, or NULL to use default" VARCHAR -> VARCHAR`
	maskDoc = " Upper-case letters become X, lower-case ones x, digits n and the rest -. Four more arguments choose other " +
		"masks, and NULL for one of them leaves those characters as they are."
)

var defaultMasks = mapped([]string{"X", "x", "n", "-"}, types.NewString)

var maskFunctions = family(Scalar, textCategory,
	define("MASK", "Text with its characters hidden."+maskDoc).
		takes(maskedParam+maskParams, masking(func(size, _ int) (int, int) { return 0, size })).
		defaults(defaultMasks...).
		example("MASK('Room 4b')", "Xxxx-nx").
		example("MASK('Room 4b', NULL, '*', '#', NULL)", "R*** #*"),

	define("MASK_LEFT", "Text with its first characters hidden."+maskDoc).
		takes(maskedParam+`"number of characters to mask from the start" INT, `+maskParams,
			masking(func(_, n int) (int, int) { return 0, n })).defaults(defaultMasks...).
		example("MASK_LEFT('AB12cd', 3)", "XXn2cd"),

	define("MASK_RIGHT", "Text with its last characters hidden."+maskDoc).
		takes(maskedParam+`"number of characters to mask before the end" INT, `+maskParams,
			masking(func(size, n int) (int, int) { return size - n, size })).defaults(defaultMasks...).
		example("MASK_RIGHT('AB12cd', 3)", "AB1nxx"),

	define("MASK_KEEP_LEFT", "Text with all but its first characters hidden."+maskDoc).
		takes(maskedParam+`"number of characters to keep unmasked at the start" INT, `+maskParams,
			masking(func(size, n int) (int, int) { return n, size })).defaults(defaultMasks...).
		example("MASK_KEEP_LEFT('AB12cd', 1)", "AXnnxx"),

	define("MASK_KEEP_RIGHT", "Text with all but its last characters hidden."+maskDoc).
		takes(maskedParam+`"number of characters to keep unmasked at the end" INT, `+maskParams,
			masking(func(size, n int) (int, int) { return 0, size - n })).defaults(defaultMasks...).
		example("MASK_KEEP_RIGHT('5500 1234', 4)", "nnnn-1234"),
)

// masking hides a span of the text, which it is told from the text's size and
// the count that the call gives, if any.
func masking(span func(size, count int) (start, end int)) scalar {
	return raw(func(args []types.Value) (types.Value, error) {
		masks := args[len(args)-len(defaultMasks):]
		counted := len(args) > 1+len(masks)
		if args[0].IsNull() || counted && args[1].IsNull() {
			return null, nil
		}
		units, count := toUnits(args[0].Text()), asInt(args[1])
		if count < 0 {
			return null, fmt.Errorf("the number of characters cannot be %d", count)
		}
		start, end := span(len(units), min(count, len(units)))
		return mask(units, start, end, masks)
	})
}

func mask(units []uint16, start, end int, masks []types.Value) (types.Value, error) {
	if contains(masks, types.NewString("")) {
		return null, errors.New("a mask cannot be empty; NULL leaves characters as they are")
	}
	masked := make([]uint16, 0, len(units))
	for i, unit := range units {
		if m := masks[maskClass(rune(unit))]; start <= i && i < end && !m.IsNull() {
			r, _ := utf8.DecodeRuneInString(m.Text())
			masked = utf16.AppendRune(masked, r)
		} else {
			masked = append(masked, unit)
		}
	}
	return types.NewString(fromUnits(masked)), nil
}

// maskClass says which of the four masks is for a character.
func maskClass(r rune) int {
	switch {
	case unicode.IsUpper(r):
		return 0
	case unicode.IsLower(r):
		return 1
	case unicode.IsDigit(r):
		return 2
	default:
		return 3
	}
}

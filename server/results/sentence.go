package results

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentence words an error for a page, with a capital and a full stop. It is empty for nil.
func Sentence(err error) string {
	if err == nil {
		return ""
	}
	text := strings.TrimSuffix(err.Error(), ".")
	first, size := utf8.DecodeRuneInString(text)
	return fmt.Sprintf("%c%s.", unicode.ToUpper(first), text[size:])
}

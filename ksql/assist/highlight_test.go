package assist

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The page colours keywords by a list of its own, so as not to wait for the server.
func TestThePageColoursEachKeyword(t *testing.T) {
	script, err := os.ReadFile("../../web/src/editor/ksql-language.ts")
	check(t, err)
	coloured := regexp.MustCompile(`\b[A-Z]{2,}\b`).FindAllString(string(script), -1)

	words := slices.Clone(units)
	for _, f := range slices.Concat(statementForms, clauseForms) {
		for _, s := range f {
			words = append(words, slices.Concat(s.phrases...)...)
		}
	}
	for _, option := range builtinTypes() {
		words = append(words, option.Label)
	}
	for _, word := range words {
		if word != strings.ToLower(word) && !slices.Contains(coloured, word) {
			t.Errorf("%s is not coloured", word)
		}
	}
}

package javaregex

import (
	"strings"
	"testing"
)

func TestMatchesAsJavaDoes(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`\w+`, "naïve_1", "na|ve_1"},
		{`(?U)\w+`, "naïve_1", "naïve_1"},
		{`\d\s`, "٣ 4\u00a05\v", "5\v"},
		{`\b.`, "éa b", "é| |b"},
		{`.+`, "a\rb\u2028c", "a|b|c"},
		{`(?s).+`, "a\rb", "a\rb"},
		{`\w$`, "a\nb\r\n", "b"},
		{`(?m)^\w$`, "a\r\nb\rc", "a|b|c"},
		{`\R`, "\r\n\n", "\r\n|\n"},
		{`(?i)[a-cé]`, "BÉ", "B"},
		{`(?iu)é`, "É", "É"},
		{`(a(?i)b)c`, "aBc aBC", "aBc"},
		{`(?x) a + # a comment`, "aa", "aa"},
		{`[a-z&&[^aeiou]]+`, "strong", "str|ng"},
		{`[^a[0-9]]`, "a1b", "b"},
		{`[]\w-]+`, "a-]", "a-]"},
		{`a*+a`, "aaa", ""},
		{`a{1,2}?`, "aa", "a|a"},
		{`\Q.*\E+`, "a.**", ".**"},
		{`\\Q`, `\Q`, `\Q`},
		{`(?<x>a)(b)\2\k<x>`, "abba", "abba"},
		{`(a)\11`, "aa1", "aa1"},
		{`\0101\x42\u0043\x{1F600}\uD83D\uDE00\cJ`, "ABC😀😀\n", "ABC😀😀\n"},
		{`\p{Punct}\p{IsGreek}\pL\P{Lu}`, "$λÉé", "$λÉé"},
		{`(?<![a-z])\d(?=px)`, "a1px 2px", "2"},
	} {
		p, err := Compile(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		var found []string
		for m, err := range p.Matches([]rune(c.text)) {
			if err != nil {
				t.Fatal(err)
			}
			whole, _ := m.Group(0)
			found = append(found, whole)
		}
		if got := strings.Join(found, "|"); got != c.want {
			t.Errorf("%s in %q finds %q, want %q", c.pattern, c.text, got, c.want)
		}
	}
}

func TestRefusesWhatJavaDoes(t *testing.T) {
	for pattern, want := range map[string]string{
		`(a`:             "( is not closed",
		`a)`:             ") has no (",
		`[a`:             "[ is not closed",
		`[z-a]`:          "runs backwards",
		`a{3,1}`:         "runs backwards",
		`*`:              "repeats nothing",
		`{name}`:         "repeats nothing",
		`a\`:             "ends too soon",
		`\y`:             "not a known escape",
		`\p{Letters}`:    "not a known class",
		`\x{110000}`:     "past the last character",
		`(?P<x>a)`:       "(? must be followed",
		`(?<x>a)(?<x>b)`: "two groups are named x",
		`\k<x>`:          "no group before here",
	} {
		if _, err := Compile(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s fails with %v, want %q", pattern, err, want)
		}
	}
}

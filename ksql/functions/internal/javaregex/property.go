package javaregex

import (
	"strings"
	"sync"
	"unicode"
)

var (
	lineBreaks      = spans("\n\n\r\r\u0085\u0085\u2028\u2029")
	verticalSpace   = union(lineBreaks, spans("\v\f"))
	horizontalSpace = union(tables(unicode.Zs), spans("\t\t\u180e\u180e"))
)

// posixClasses holds the classes that are within ASCII unless the flag U is on.
var posixClasses = map[string]set{
	"Lower": spans("az"), "Upper": spans("AZ"), "Alpha": spans("azAZ"), "Digit": spans("09"), "Alnum": spans("azAZ09"),
	"Punct": spans("!/:@[`{~"), "Graph": spans("!~"), "Print": spans(" ~"), "Blank": spans("  \t\t"),
	"Cntrl": spans("\x00\x1f\x7f\x7f"), "XDigit": spans("09afAF"), "Space": spans("\t\r  "), "ASCII": spans("\x00\x7f"),
	"Word": spans("azAZ09__"),
}

// unicodeClasses holds what \p{IsName} stands for, by the name in upper case without underscores.
var unicodeClasses = sync.OnceValue(func() map[string]set {
	alphabetic := tables(unicode.L, unicode.Nl, unicode.Other_Alphabetic)
	digit := tables(unicode.Nd)
	visible := tables(unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Cf, unicode.Co)
	classes := map[string]set{"ASCII": posixClasses["ASCII"]}
	for names, class := range map[string]set{
		"ALPHA ALPHABETIC":  alphabetic,
		"LETTER":            tables(unicode.L),
		"DIGIT":             digit,
		"LETTERORDIGIT":     tables(unicode.L, unicode.Nd),
		"ALNUM":             union(alphabetic, digit),
		"LOWER LOWERCASE":   tables(unicode.Ll, unicode.Other_Lowercase),
		"UPPER UPPERCASE":   tables(unicode.Lu, unicode.Other_Uppercase),
		"TITLECASE":         tables(unicode.Lt),
		"PUNCT PUNCTUATION": tables(unicode.P),
		"CNTRL CONTROL":     tables(unicode.Cc),
		"SPACE WHITESPACE":  tables(unicode.White_Space),
		"BLANK":             union(tables(unicode.Zs), single('\t')),
		"GRAPH":             visible,
		"PRINT":             union(visible, tables(unicode.Zs)),
		"XDIGIT HEXDIGIT":   tables(unicode.Nd, unicode.Hex_Digit),
		"IDEOGRAPHIC":       tables(unicode.Ideographic),
		"WORD":              union(alphabetic, tables(unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control)),
	} {
		for name := range strings.FieldsSeq(names) {
			classes[name] = class
		}
	}
	return classes
})

func (t *translator) posix(name string) set {
	if t.on('U') {
		return unicodeClasses()[strings.ToUpper(name)]
	}
	return posixClasses[name]
}

// property reads what follows \p: a letter, or a name in braces.
func (t *translator) property() set {
	var name string
	if t.accept("{") {
		name = t.until("}")
	} else {
		name = string(t.next())
	}
	if _, ok := posixClasses[name]; ok {
		return t.posix(name)
	}
	bare := name
	for _, prefix := range []string{"Is", "java", "gc=", "general_category=", "sc=", "script="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	if category, ok := unicode.Categories[bare]; ok {
		return tables(category)
	}
	if class, ok := unicodeClasses()[strings.ToUpper(strings.ReplaceAll(bare, "_", ""))]; ok && bare != name {
		return class
	}
	for script, table := range unicode.Scripts {
		if strings.EqualFold(script, bare) && bare != name {
			return tables(table)
		}
	}
	panic(failure(`\p{` + name + `} is not a known class, category or script`))
}

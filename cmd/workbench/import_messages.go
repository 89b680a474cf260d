package main

import (
	"fmt"
	"regexp"
	"strings"

	"ksqlworkbench/ksql/importer"
)

// describeRefusal gives a line for each fault, and under it the flags that would settle it.
func describeRefusal(file string, refusal *importer.Refusal) string {
	var text strings.Builder
	for _, f := range refusal.Faults {
		fmt.Fprintf(&text, "%s: %v\n", file, f)
		for _, fix := range f.Fixes {
			fmt.Fprintf(&text, "  %s: %s\n", fix.Means, flagFor(fix))
		}
	}
	return text.String() + refusal.Summary() + "\n"
}

var safeInShell = regexp.MustCompile(`^[\w.,=-]+$`)

func flagFor(fix importer.Fix) string {
	flag := "--" + fix.Option
	for _, setting := range importer.Settings {
		switch {
		case setting.Name != fix.Option:
		case setting.Switch:
			return flag
		case fix.Value == "":
			return flag + " " + strings.Split(setting.Usage, "`")[1]
		}
	}
	if safeInShell.MatchString(fix.Value) {
		return flag + " " + fix.Value
	}
	return flag + " '" + strings.ReplaceAll(fix.Value, "'", `'\''`) + "'"
}

// wayOn says how to take up an import that broke off, without writing its first rows again.
func wayOn(outcome importer.Outcome) string {
	var flags []string
	if outcome.Written > 0 && outcome.NextLine > 0 {
		flags = append(flags, fmt.Sprintf("with --skip 1-%d", outcome.NextLine-1))
	}
	if outcome.Created && (outcome.Written == 0 || len(flags) > 0) {
		flags = append(flags, "without the flags that create it")
	}
	if len(flags) == 0 {
		return ""
	}
	return "\nTo go on from there, import the file again " + strings.Join(flags, " and ") + "."
}

package notebooks

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	attribute = regexp.MustCompile(`([\s,]*)([\w.-]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s{},]+(?:,[^\s{},=]+)*)`)
	bareWord  = regexp.MustCompile(`^[\w.-]+$`)
	keyword   = regexp.MustCompile(`^(?i)(from=(earliest|latest)|run=manual)$`)
)

// attr is name=value in a fence's info string.
type attr struct {
	start, end         int
	space, name, value string
}

func findAttrs(info string) []attr {
	var found []attr
	for at := 0; ; {
		m := attribute.FindStringSubmatchIndex(info[at:])
		if m == nil {
			return found
		}
		group := func(n int) string { return info[at+m[2*n] : at+m[2*n+1]] }
		a := attr{start: at + m[0], end: at + m[1], space: group(1), name: strings.ToLower(group(2))}
		value := group(3)
		if comma := strings.LastIndex(value, ","); comma > 0 && strings.HasPrefix(info[a.end:], "=") {
			a.end, value = a.end-len(value)+comma, value[:comma] // In a=1,b=2 the comma is not a list's.
		}
		if a.value = unquote(value); keyword.MatchString(a.name + "=" + a.value) {
			a.value = strings.ToLower(a.value)
		}
		found, at = append(found, a), a.end
	}
}

func parseAttrs(info string) map[string]string {
	attrs := map[string]string{}
	for _, a := range findAttrs(info) {
		attrs[a.name] = a.value
	}
	return attrs
}

func unquote(value string) string {
	last := len(value) - 1
	if last == 0 || value[0] != value[last] || (value[0] != '"' && value[0] != '\'') {
		return value
	}
	if text, err := strconv.Unquote(value); err == nil {
		return text
	}
	return value[1:last]
}

func formatAttr(name, value string) string {
	if !bareWord.MatchString(value) {
		// A backtick would stop the line from being a fence.
		value = strings.ReplaceAll(strconv.Quote(value), "`", `\x60`)
	}
	return name + "=" + value
}

func checkAttrs(attrs map[string]string) error {
	for name := range attrs {
		if !bareWord.MatchString(name) || name != strings.ToLower(name) {
			return fmt.Errorf("%q cannot name an attribute: use lower-case letters, digits, _, . and -", name)
		}
	}
	return nil
}

// withAttrs rewrites only the attributes that differ, so that the order, the
// quoting and whatever else the line holds are kept.
func (f fence) withAttrs(attrs map[string]string) fence {
	old := parseAttrs(f.info)
	if attrs == nil || maps.Equal(old, attrs) {
		return f
	}
	for _, a := range slices.Backward(findAttrs(f.info)) {
		if value, kept := attrs[a.name]; !kept {
			f.info = f.info[:a.start] + f.info[a.end:]
		} else if value != old[a.name] {
			f.info = f.info[:a.start] + a.space + formatAttr(a.name, value) + f.info[a.end:]
		}
	}
	var added []string
	for _, name := range slices.Sorted(maps.Keys(attrs)) {
		if _, exists := old[name]; !exists {
			added = append(added, formatAttr(name, attrs[name]))
		}
	}
	f.info = addToBraces(f.info, added)
	return f
}

// addToBraces also leaves out braces that would hold nothing.
func addToBraces(info string, added []string) string {
	language, inside := strings.TrimSpace(info), ""
	if before, after, found := strings.Cut(language, "{"); found && strings.HasSuffix(after, "}") {
		language, inside = strings.TrimSpace(before), strings.TrimSuffix(after, "}")
	}
	inside = strings.TrimSpace(strings.TrimSpace(inside) + " " + strings.Join(added, " "))
	if inside == "" {
		return language
	}
	return language + " {" + inside + "}"
}

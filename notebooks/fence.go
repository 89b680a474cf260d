package notebooks

import (
	"regexp"
	"strings"
)

// fence is the opening line of a fenced code block.
type fence struct {
	indent string
	marks  string // the backticks or tildes
	info   string // the language and attributes
}

var (
	fenceLine = regexp.MustCompile("^( {0,3})(`{3,}|~{3,})(.*)")
	sqlInfo   = regexp.MustCompile(`^(?i)\s*k?sql($|[\s{])`)
)

func parseFence(line string) (fence, bool) {
	m := fenceLine.FindStringSubmatch(content(line))
	if m == nil {
		return fence{}, false
	}
	return fence{indent: m[1], marks: m[2], info: m[3]}, true
}

func (f fence) isSQL() bool { return sqlInfo.MatchString(f.info) }

func (f fence) opening() string { return f.indent + f.marks + f.info }

func (f fence) closing() string { return f.indent + f.marks }

// unindent takes the fence's own indentation off the lines inside it.
func (f fence) unindent(body lines) lines {
	out := make(lines, len(body))
	for i, line := range body {
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		out[i] = line[min(spaces, len(f.indent)):]
	}
	return out
}

// around lengthens the fence until no line of body would close it.
func (f fence) around(body lines) fence {
	for _, line := range body {
		if strings.HasPrefix(line, "    ") { // Too deep to be a fence.
			continue
		}
		line = strings.TrimSpace(line)
		if len(line) >= len(f.marks) && strings.Trim(line, f.marks[:1]) == "" {
			f.marks = line + f.marks[:1]
		}
	}
	return f
}

package notebooks

import (
	"slices"
	"strings"
)

// lines is text as the file has it: each line keeps its own ending, which is
// \n, \r\n or \r, or nothing at the end of the file.
type lines []string

func splitLines(text string) lines {
	var all lines
	for text != "" {
		end := len(text)
		if i := strings.IndexAny(text, "\r\n"); i >= 0 {
			end = i + 1
			if strings.HasPrefix(text[i:], "\r\n") {
				end++
			}
		}
		all, text = append(all, text[:end]), text[end:]
	}
	return slices.Clip(all)
}

func content(line string) string { return strings.TrimRight(line, "\r\n") }

func ending(line string) string { return line[len(content(line)):] }

func isBlank(line string) bool { return strings.Trim(line, " \t\r\n") == "" }

func (l lines) String() string { return strings.Join(l, "") }

// text joins the lines with \n.
func (l lines) text() string {
	contents := make([]string, len(l))
	for i, line := range l {
		contents[i] = content(line)
	}
	return strings.Join(contents, "\n")
}

// breaks counts the line endings.
func (l lines) breaks() int {
	n := 0
	for _, line := range l {
		if ending(line) != "" {
			n++
		}
	}
	return n
}

// newline returns the first line ending, or fallback if there is none.
func (l lines) newline(fallback string) string {
	for _, line := range l {
		if end := ending(line); end != "" {
			return end
		}
	}
	return fallback
}

// terminated gives the last line an ending if it has none.
func (l lines) terminated(newline string) lines {
	last := len(l) - 1
	if last < 0 || ending(l[last]) != "" {
		return l
	}
	return slices.Concat(l[:last], lines{l[last] + newline})
}

// cutLeadingBlanks splits before the first line that is not blank.
func (l lines) cutLeadingBlanks() (blanks, rest lines) {
	n := 0
	for n < len(l) && isBlank(l[n]) {
		n++
	}
	return l[:n], l[n:]
}

// cutTrailingBlanks splits after the last line that is not blank.
func (l lines) cutTrailingBlanks() (rest, blanks lines) {
	n := len(l)
	for n > 0 && isBlank(l[n-1]) {
		n--
	}
	return l[:n], l[n:]
}

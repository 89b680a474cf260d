package records

import (
	"errors"
	"io"
	"strings"

	"ksqlworkbench/ksql/importer/internal/fault"
)

// A row is a line of delimited text, or several if a quoted field has line breaks.
type row struct {
	line   int
	fields []field
	err    error
}

type field struct {
	text   string
	quoted bool
}

// filled counts the fields that are not empty.
func (r *row) filled() (n int) {
	for _, f := range r.fields {
		if f.text != "" {
			n++
		}
	}
	return n
}

// A splitter cuts text into rows. encoding/csv does not tell "" from an empty
// field or limit a row, and takes 5" for a field only if it also lets an
// unclosed quote swallow the rest of the file.
type splitter struct {
	*text
	separator string
}

// split reads the next row into r, whose fields it reuses.
func (s splitter) split(r *row) error {
	*r = row{line: s.line, fields: r.fields[:0]}
	rest, err := s.readLine()
	for more := true; more && err == nil; {
		var f field
		if opened, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			f, rest, more, err = s.quoted(r, opened)
		} else {
			f, rest, more = s.bare(rest)
		}
		r.fields = append(r.fields, f)
	}
	return err
}

func (s splitter) bare(line string) (f field, rest string, more bool) {
	f.text, rest, more = strings.Cut(line, s.separator)
	f.text = strings.Trim(f.text, " \t\x00")
	if inner, ok := strings.CutPrefix(f.text, `="`); ok && strings.IndexByte(inner, '"') == len(inner)-1 && inner != "" {
		f.text = inner[:len(inner)-1] // ="007" keeps a spreadsheet from dropping the zeros.
	}
	return f, rest, more
}

// quoted reads a field from after its opening quote.
func (s splitter) quoted(r *row, opened string) (f field, rest string, more bool, err error) {
	var content strings.Builder
	line := s.line
	for rest = opened; ; {
		part, after, closed := strings.Cut(rest, `"`)
		content.WriteString(part)
		if !closed {
			content.WriteByte('\n')
			if rest, err = s.readLine(); errors.Is(err, io.EOF) || content.Len() > MaxSize {
				err = fault.At(line-1, "a quote opens a field here, and none closes it")
			}
			if err != nil {
				return f, "", false, err
			}
		} else if rest, closed = strings.CutPrefix(after, `"`); closed {
			content.WriteByte('"')
		} else {
			break
		}
	}
	stray, rest, more := strings.Cut(rest, s.separator)
	switch {
	case strings.TrimSpace(stray) == "":
	case s.separator == "\t" && s.line == line: // Most TSV has no quoting, so the quotes are text.
		f, rest, more = s.bare(`"` + opened)
		return f, rest, more, nil
	case r.err == nil:
		r.err = fault.New("%s follows the quote that closes a field: a quote inside a field is written twice", fault.Quote(stray))
	}
	return field{content.String(), true}, rest, more, nil
}

package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"

	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func text(field func(*Options) *string) func(*Options, string) error {
	return func(o *Options, value string) error {
		*field(o) = value
		return nil
	}
}

func toggle(field func(*Options) *bool) func(*Options, string) error {
	return func(o *Options, value string) (err error) {
		if *field(o), err = strconv.ParseBool(value); err != nil {
			return errors.New("it must be true or false")
		}
		return nil
	}
}

func oneOf[T ~string](field func(*Options) *T, choices ...T) func(*Options, string) error {
	return func(o *Options, value string) error {
		if *field(o) = T(strings.ToLower(value)); !slices.Contains(choices, *field(o)) {
			return fmt.Errorf("it must be one of %v", choices)
		}
		return nil
	}
}

func setEncoding(o *Options, name string) (err error) {
	if o.reading.Encoding, err = htmlindex.Get(name); err != nil {
		return errors.New("it is not a known encoding, such as utf-8, utf-16le, windows-1252, iso-8859-2, macintosh, shift_jis or gbk")
	}
	if canonical, _ := htmlindex.Name(o.reading.Encoding); canonical == "utf-8" {
		o.reading.Encoding = nil
	}
	return nil
}

func setSeparator(o *Options, value string) error {
	if strings.EqualFold(value, "tab") || value == `\t` {
		value = "\t"
	}
	runes := []rune(value)
	if len(runes) != 1 || strings.ContainsAny(value, "\"\r\n") || unicode.IsDigit(runes[0]) {
		return errors.New("it must be one character, such as ; or |, or the word tab")
	}
	o.reading.Separator = runes[0]
	return nil
}

func setHeader(o *Options, value string) (err error) {
	if value == none {
		o.reading.Header = records.NoHeader
	} else if o.reading.Header, err = strconv.Atoi(value); err != nil || o.reading.Header < 1 {
		return errors.New("it must be a line's number, from 1, or none")
	}
	return nil
}

var linesPattern = regexp.MustCompile(`^ *(\d{1,15})(?:-(\d{1,15}))? *$`)

func addSkips(o *Options, value string) error {
	for part := range strings.SplitSeq(value, ",") {
		ends := linesPattern.FindStringSubmatch(part)
		if ends == nil {
			return errors.New("it must be lines and ranges of lines, such as 2,10-12")
		}
		first, _ := strconv.Atoi(ends[1])
		last, _ := strconv.Atoi(ends[2])
		if ends[2] != "" && last < first {
			return errors.New("a range must not end before it starts")
		}
		o.reading.Skip = append(o.reading.Skip, records.Lines{First: first, Last: max(first, last)})
	}
	return nil
}

func setZone(o *Options, name string) (err error) {
	if o.conventions.Zone, err = time.LoadLocation(name); err != nil {
		return errors.New("it is not a known time zone, such as UTC, Local or Europe/Berlin")
	}
	return nil
}

func setPartitions(o *Options, value string) (err error) {
	if o.partitions, err = strconv.Atoi(value); err != nil || o.partitions < 1 {
		return errors.New("it must be a number, from 1")
	}
	return nil
}

func addKey(o *Options, column string) error {
	o.keys = append(o.keys, column)
	return nil
}

func addRename(o *Options, value string) error {
	column, to, ok := cutAssignment(value)
	if !ok {
		return errors.New("it must be written as FROM=TO, or as FROM= to leave a column out")
	}
	o.renames = append(o.renames, assignment[string]{column, to})
	return nil
}

func addType(o *Options, value string) error {
	column, name, ok := cutAssignment(value)
	if !ok {
		return errors.New("it must be written as COLUMN=TYPE")
	}
	t, err := syntax.ParseType(name)
	if err != nil {
		return fmt.Errorf("%s is not a type, such as STRING, BIGINT or DECIMAL(10, 2)", name)
	}
	o.types = append(o.types, assignment[types.Type]{column, t})
	return nil
}

// cutAssignment splits at the last = that is not in backticks, as a file's column can have one in its name.
func cutAssignment(text string) (column, value string, ok bool) {
	for i, quoted := len(text)-1, false; i >= 0; i-- {
		if quoted = quoted != (text[i] == '`'); text[i] == '=' && !quoted {
			return text[:i], strings.TrimSpace(text[i+1:]), true
		}
	}
	return "", "", false
}

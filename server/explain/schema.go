package explain

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

const (
	schemaEnd = " | Logger: "
	keyRole   = "KEY"
)

var (
	errSchema  = errors.New("has a schema that cannot be read")
	columnText = regexp.MustCompile("(?s)^(?:`((?:[^`]|``)*)`|([^\\s`]+)) ([A-Z].*?)(?: (KEY|HEADERS|HEADER\\('.*'\\)))?$")
)

// parseSchema reads a line's columns, and returns what follows the word Logger.
// Types stay text, so that one which is new to the workbench does no harm.
func parseSchema(text string) (columns []Column, rest string, err error) {
	var quote byte
	for i, start, depth := 0, 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '`' || c == '\'':
			quote = c
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == '\n':
			return nil, "", errSchema
		case depth == 0 && (c == ',' || strings.HasPrefix(text[i:], schemaEnd)):
			column, ok := parseColumn(strings.TrimPrefix(text[start:i], " "))
			if !ok {
				return nil, "", errSchema
			}
			if columns, start = append(columns, column), i+1; c != ',' {
				return columns, text[i+len(schemaEnd):], nil
			}
		}
	}
	return nil, "", errSchema
}

func parseColumn(text string) (Column, bool) {
	match := columnText.FindStringSubmatch(text)
	if match == nil {
		return Column{}, false
	}
	return Column{Name: strings.ReplaceAll(match[1], "``", "`") + match[2], Type: match[3], Role: match[4]}, true
}

// withoutCopies leaves out the copies of keys and headers that a row carries for its expressions.
func withoutCopies(columns []Column) []Column {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool {
		id := [2]string{c.Name, c.Type}
		defer func() { seen[id] = true }()
		return seen[id]
	})
}

var positionColumn = regexp.MustCompile(`(^|_)ROW(TIME|PARTITION|OFFSET)$`)

// positionLast puts ROWTIME and its like, which every row has, after the columns that the user knows.
func positionLast(columns []Column) []Column {
	var own, positions []Column
	for _, c := range columns {
		if positionColumn.MatchString(c.Name) && !isKey(c) {
			positions = append(positions, c)
		} else {
			own = append(own, c)
		}
	}
	return append(own, positions...)
}

func isKey(c Column) bool { return c.Role == keyRole }

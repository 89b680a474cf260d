package wire

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"ksqlworkbench/ksql/types"
)

// A header does not escape a backtick in a name, so the SQL parser cannot read
// it. A name ends at the first backtick that has a type after it.
var (
	schemaName = regexp.MustCompile("(?s)^`(.*?)` ((?:ARRAY|MAP|STRUCT)<|DECIMAL\\(|" +
		"(?:BOOLEAN|INTEGER|BIGINT|DOUBLE|STRING|BYTES|TIME|DATE|TIMESTAMP)(?:$|>|, `| KEY| HEADER))")
	schemaKind    = regexp.MustCompile(`^([A-Z]+)(?:\((\d+), (\d+)\))?`)
	schemaHeaders = regexp.MustCompile(`^ HEADER(?:S|\('(.*?)'\))`)
)

// maxTypeDepth keeps a hostile header from overflowing the stack.
const maxTypeDepth = 500

// ParseSchema reads the schema in a query's header, such as "`ID` STRING KEY, `N` BIGINT".
func ParseSchema(text string) (types.Schema, error) {
	p := schemaParser{rest: text}
	var schema types.Schema
	for p.rest != "" && !p.failed {
		if len(schema) > 0 {
			p.expect(", ")
		}
		schema = append(schema, p.column())
	}
	if p.failed {
		return nil, fmt.Errorf("cannot read the schema at %.40q", p.rest)
	}
	return schema, nil
}

// A SchemaMemo spares a client that asks much the same again and again from parsing each header.
// Its zero value is ready, and it is safe for concurrent use.
type SchemaMemo struct{ last atomic.Pointer[parsedSchema] }

type parsedSchema struct {
	text   string
	schema types.Schema
}

// Parse is [ParseSchema].
func (m *SchemaMemo) Parse(text string) (types.Schema, error) {
	last := m.last.Load()
	if last == nil || last.text != text {
		schema, err := ParseSchema(text)
		if err != nil {
			return nil, err
		}
		last = &parsedSchema{text, schema}
		m.last.Store(last)
	}
	return slices.Clone(last.schema), nil
}

type schemaParser struct {
	rest   string
	failed bool
}

func (p *schemaParser) column() types.Column {
	column := types.Column{Name: p.name(), Type: p.sqlType(0)}
	if p.accept(" KEY") {
		column.Role = types.KeyRole
	} else if match := schemaHeaders.FindStringSubmatch(p.rest); match != nil {
		p.expect(match[0])
		column.Role, column.HeaderKey = types.HeaderRole, match[1]
	}
	return column
}

func (p *schemaParser) name() string {
	match := schemaName.FindStringSubmatch(p.rest)
	if match == nil {
		p.failed = true
		return ""
	}
	p.expect("`" + match[1] + "` ")
	return match[1]
}

func (p *schemaParser) sqlType(depth int) types.Type {
	t := p.kind()
	if p.failed = p.failed || depth > maxTypeDepth; p.failed || !t.Kind.Nested() {
		return t
	}
	p.expect("<")
	switch t.Kind {
	case types.Array:
		t = types.ArrayOf(p.sqlType(depth + 1))
	case types.Map:
		key := p.sqlType(depth + 1)
		p.expect(", ")
		t = types.MapOf(key, p.sqlType(depth+1))
	default:
		t.Fields = p.fields(depth + 1)
	}
	p.expect(">")
	return t
}

func (p *schemaParser) kind() (t types.Type) {
	match := schemaKind.FindStringSubmatch(p.rest)
	known := false
	if match != nil {
		t.Kind, known = types.KindNamed(match[1])
	}
	if !known {
		p.failed = true
		return t
	}
	p.expect(match[0])
	// Both are empty, and so 0, for any kind but DECIMAL.
	t.Precision, _ = strconv.Atoi(match[2])
	t.Scale, _ = strconv.Atoi(match[3])
	return t
}

func (p *schemaParser) fields(depth int) []types.Field {
	var fields []types.Field
	p.accept(" ") // An empty one is "STRUCT< >".
	for more := !strings.HasPrefix(p.rest, ">"); more && !p.failed; more = p.accept(", ") {
		fields = append(fields, types.Field{Name: p.name(), Type: p.sqlType(depth)})
	}
	return fields
}

func (p *schemaParser) accept(text string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, text)
	return found
}

func (p *schemaParser) expect(text string) {
	p.failed = p.failed || !p.accept(text)
}

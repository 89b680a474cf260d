package assist

import (
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// Cursor is a place in a script.
type Cursor struct {
	Text string
	At   int
	// Catalog is as it is just before the statement at the cursor.
	Catalog    *Catalog
	Parameters []Parameter
	// Ask runs a SHOW or DESCRIBE for what is too costly to keep in a catalog.
	// It returns nothing if that fails.
	Ask func(statement string) ksql.Entities
}

// Parameter is a value that the script's host fills in for ${Name}.
type Parameter struct{ Name, Type, Value string }

// Completion is all that can be written at a cursor, the likeliest first. It is
// for the caller to narrow that by what has been typed.
type Completion struct {
	// Span is what an option replaces: the word up to the cursor, or all of a
	// quoted name or string that the cursor is in.
	Span    syntax.Span
	Options []Option
}

// MaxHelpedBytes is the longest statement that gets more help than its syntax error. Nobody types a longer one.
const MaxHelpedBytes = 256 << 10

// beyondHelp reports whether the statement at the cursor, or the last before it, is too long.
func (c Cursor) beyondHelp() (tooLong bool) {
	for _, piece := range syntax.Split(c.Text) {
		if piece.Start <= c.At {
			tooLong = len(piece.Text) > MaxHelpedBytes
		}
	}
	return tooLong
}

// Complete says what can be written at the cursor.
func (c Cursor) Complete() Completion {
	nothing := Completion{Span: syntax.Span{Start: c.At, End: c.At}}
	if c.beyondHelp() {
		return nothing
	}
	span, ok := c.typed()
	if !ok {
		return nothing
	}
	p := c.place(span)
	if strings.HasPrefix(span.In(c.Text), "$") {
		return Completion{span, p.variables()}
	}
	options := p.options()
	if quote := c.Text[span.Start:min(span.Start+1, c.At)]; strings.ContainsAny(quote, "'`\"") {
		options = slices.DeleteFunc(options, func(o Option) bool { return !o.fitsQuote(quote) })
	}
	return Completion{span, p.inWritersCase(options)}
}

var (
	openVariable = regexp.MustCompile(`\$(\{\w*)?$`)
	variableRest = regexp.MustCompile(`^\w*\}`)
	quotedRest   = regexp.MustCompile("^[\\w.-]*['`\"]")
)

// typed finds what is being typed. Only the text before the cursor is scanned,
// as a quote that is still open turns the text after it inside out.
func (c Cursor) typed() (span syntax.Span, ok bool) {
	var last syntax.Token
	for t := range syntax.Scan(c.Text[:c.At]) {
		last = t
	}
	inComment := strings.HasPrefix(last.Text, "--") || last.Kind == syntax.Unclosed && last.Text[0] == '/'
	variable := openVariable.FindString(c.Text[max(0, c.At-maxVariableBytes):c.At])
	switch rest := c.Text[c.At:]; {
	case last.End < c.At:
		return syntax.Span{Start: c.At, End: c.At}, true
	case inComment:
		return syntax.Span{}, false
	case variable != "" && (variable != "$" || last.Kind != syntax.Unclosed):
		return syntax.Span{Start: c.At - len(variable), End: c.At + len(variableRest.FindString(rest))}, true
	case last.Kind == syntax.Unclosed:
		if closing := quotedRest.FindString(rest); strings.HasSuffix(closing, last.Text[:1]) {
			last.End += len(closing)
		}
		return last.Span, true
	case last.Kind == syntax.Word:
		return last.Span, true
	default:
		return syntax.Span{Start: c.At, End: c.At}, last.Kind == syntax.Symbol || last.Kind == syntax.EOF
	}
}

const maxVariableBytes = 256

// Hover explains the name at the cursor, and says where that name is. The help
// is nil if there is none.
func (c Cursor) Hover() (syntax.Span, *Help) {
	if c.beyondHelp() {
		return syntax.Span{}, nil
	}
	t := c.token()
	if span, name := variableAt(t, c.At); name != "" {
		return span, helpFor(c.place(span).variables(), func(o Option) bool { return strings.EqualFold(o.Label, "${"+name+"}") })
	}
	if !isName(t) && t.Kind != syntax.String {
		return t.Span, nil
	}
	p := c.place(t.Span)
	if p.nextIs("(") && t.Kind == syntax.Word && p.callable() {
		return t.Span, c.functionHelp(t.Value())
	}
	return t.Span, helpFor(p.options(), func(o Option) bool { return o.names(t, p.nextIs(".")) })
}

// token returns the token that the cursor is in, or else the name that it ends.
func (c Cursor) token() syntax.Token {
	for t := range syntax.Code(c.Text) {
		if t.Start > c.At {
			break
		}
		if c.At < t.End || c.At == t.End && t.Kind != syntax.Symbol {
			return t
		}
	}
	return syntax.Token{}
}

var variableUse = regexp.MustCompile(`\$\{(\w+)\}`)

func variableAt(t syntax.Token, at int) (span syntax.Span, name string) {
	for _, m := range variableUse.FindAllStringSubmatchIndex(t.Text, -1) {
		if span = (syntax.Span{Start: m[0], End: m[1]}).Shift(t.Start); span.Start <= at && at <= span.End {
			return span, t.Text[m[2]:m[3]]
		}
	}
	return syntax.Span{}, ""
}

func helpFor(options []Option, wanted func(Option) bool) *Help {
	if i := slices.IndexFunc(options, wanted); i >= 0 {
		return options[i].Help()
	}
	return nil
}

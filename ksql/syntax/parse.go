package syntax

import (
	"strings"
)

// Limits on one statement.
const (
	MaxStatementBytes = 1 << 20
	MaxDepth          = 1000   // of brackets, and of operators in a row
	MaxColumns        = 10_000 // in a list of columns, and fields in a STRUCT
	maxJoins          = 100
)

// MaxSettings bounds the statements that change a session in one script, since each makes a copy of it.
const MaxSettings = 1000

// Parse reads a script as a server does: each statement must end with a
// semicolon. Any error is an ErrorList, and comes with what could be read.
func Parse(script string) ([]Statement, error) {
	p := newParser(script)
	var statements []Statement
	for p.tok.Kind != EOF && len(p.errs) < maxErrors {
		if stmt := p.terminatedStatement(); stmt != nil {
			statements = append(statements, stmt)
		}
	}
	if rest := strings.TrimSpace(script[p.prev.End:]); rest == "--" && strings.HasSuffix(script, rest) {
		p.report(Errorf(Span{len(script) - len(rest), len(script)}, "a comment needs some text"))
	}
	return statements, p.err()
}

// ParseStatement reads one statement, with or without its semicolon. Any error
// is an ErrorList, and a query then comes with the clauses that could be read.
func ParseStatement(text string) (Statement, error) {
	return parseWhole(text, (*parser).soleStatement)
}

// DefinitionIn returns the CREATE in the text that DESCRIBE gives, or an empty tree if that does not parse.
func DefinitionIn(described string) *CreateSource {
	if pieces := Split(described); len(pieces) > 0 { // ksqlDB appends each ALTER.
		tree, _ := ParseStatement(pieces[0].Terminated())
		if create, ok := tree.(*CreateSource); ok {
			return create
		}
	}
	return new(CreateSource)
}

// ParseExpr reads one expression.
func ParseExpr(text string) (Expr, error) { return parseWhole(text, (*parser).expr) }

// ParseDuration reads a text such as "30 seconds".
func ParseDuration(text string) (*Duration, error) { return parseWhole(text, (*parser).duration) }

func parseWhole[T any](text string, rule func(*parser) T) (T, error) {
	var result T
	p := newParser(text)
	p.whole(func() { result = rule(p) })
	return result, p.err()
}

// whole runs a rule that must take all of the text.
func (p *parser) whole(rule func()) {
	p.try(func() {
		p.checkSize()
		rule()
		if p.tok.Kind != EOF {
			p.expected("nothing more")
		}
	})
}

func (p *parser) terminatedStatement() Statement {
	var stmt Statement
	p.start = p.tok.Start
	if p.try(func() { p.checkSize(); stmt = p.statement(); p.expect(";") }) {
		stmt.setSpan(p.since(p.start))
		return stmt
	}
	if p.tok.Kind != EOF {
		end, _ := endOfStatement(p.text, p.tok.Start)
		p.prev, p.tok, p.ahead = Token{Span: Span{end, end}}, codeFrom(p.text, end), nil
	}
	return stmt
}

func (p *parser) soleStatement() Statement {
	stmt := p.statement()
	p.accept(";")
	stmt.setSpan(p.since(p.start))
	return stmt
}

// checkSize looks for the statement's end before any work goes into reading it.
func (p *parser) checkSize() {
	if len(p.text)-p.start <= MaxStatementBytes {
		return
	}
	if end, _ := endOfStatement(p.text, p.tok.Start); end-p.start > MaxStatementBytes {
		panic(tooLong(p.tok))
	}
}

func tooLong(at Node) *Error {
	return Errorf(at, "the statement is longer than the limit of %d MiB", MaxStatementBytes>>20)
}

// CheckLength refuses a statement that is too long to parse.
func CheckLength(statement string) error {
	if len(statement) > MaxStatementBytes {
		return tooLong(codeFrom(statement, 0))
	}
	return nil
}

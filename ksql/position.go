package ksql

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// ksqlDB has no member for a position, and writes it into the message in one of two ways.
var positionInMessage = regexp.MustCompile(`^line (\d+):(\d+):|Line: (\d+), Col: (\d+)`)

// place moves an error's position from the text that was sent to the text that the caller gave.
func (st *statement) place(err error) error { return st.placeAfter("", err) }

// placeAfter is place for a statement that was sent with a prefix.
func (st *statement) placeAfter(prefix string, err error) error {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	position, written := findPosition(refusal.Message)
	if refusal.Span == nil && written != nil {
		refusal.Span = new(tokenAt(prefix+st.sent, position.Offset(prefix+st.sent)))
	}
	if refusal.Span != nil {
		refusal.Span = new(st.inScript(refusal.Span.Shift(-len(prefix))))
	}
	if written != nil {
		refusal.Message = rewritePosition(refusal.Message, written, syntax.Locate(st.script, refusal.Span.Start))
	}
	return err
}

// findPosition also returns where the line's and the column's digits start and end, or nil.
func findPosition(message string) (position syntax.Position, written []int) {
	match := positionInMessage.FindStringSubmatchIndex(message)
	if match == nil {
		return position, nil
	}
	if written = match[2:6]; written[0] < 0 {
		written = match[6:10]
	}
	// A number too large for an int becomes the largest, and so the end of the text.
	position.Line, _ = strconv.Atoi(message[written[0]:written[1]])
	position.Column, _ = strconv.Atoi(message[written[2]:written[3]])
	return position, written
}

func rewritePosition(message string, written []int, position syntax.Position) string {
	return message[:written[0]] + strconv.Itoa(position.Line) +
		message[written[1]:written[2]] + strconv.Itoa(position.Column) + message[written[3]:]
}

// tokenAt widens an offset to the end of its token, so that there is something to underline.
func tokenAt(text string, offset int) syntax.Span {
	for token := range syntax.Scan(text) {
		if token.Start <= offset && offset < token.End {
			return syntax.Span{Start: offset, End: token.End}
		}
	}
	return syntax.Span{Start: offset, End: offset}
}

// inScript maps a span of the text sent. Filling in a variable leaves one token
// for one, but for the sign of a negative number, so the two texts are walked together.
func (st *statement) inScript(span syntax.Span) syntax.Span {
	var written, sent []syntax.Token
	if !strings.HasPrefix(st.sent, st.piece.Text) {
		written, sent = signedTokens(st.piece.Terminated()), signedTokens(st.sent)
	}
	mapped := span
	for i := range min(len(written), len(sent)) {
		if span.Start >= sent[i].Start {
			mapped.Start = mapOffset(span.Start, sent[i], written[i], written[i].Start)
		}
		if span.End > sent[i].Start {
			mapped.End = mapOffset(span.End, sent[i], written[i], written[i].End)
		}
	}
	mapped.Start = min(max(mapped.Start, 0), len(st.piece.Text))
	mapped.End = min(max(mapped.End, mapped.Start), len(st.piece.Text))
	return mapped.Shift(st.piece.Start)
}

// mapOffset maps an offset in or after a token. One inside a token that was changed becomes edge.
func mapOffset(offset int, sent, written syntax.Token, edge int) int {
	if offset < sent.End && sent.Text != written.Text {
		return edge
	}
	return written.End + offset - sent.End
}

// signedTokens joins each sign to the token after it.
func signedTokens(text string) (tokens []syntax.Token) {
	start := -1
	for token := range syntax.Scan(text) {
		if start < 0 {
			start = token.Start
		}
		if !token.Is("-") && !token.Is("+") {
			token.Start, token.Text = start, text[start:token.End]
			tokens, start = append(tokens, token), -1
		}
	}
	return tokens
}

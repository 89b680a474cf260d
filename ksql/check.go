package ksql

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Check has the server try statements in order on a scratch copy of its catalog,
// and returns its first refusal, which has no Span. It changes nothing.
//
// ksqlDB tries all of a request's statements before it runs any, so Check ends
// the request with one that must fail. It does not try those about connectors.
// No variables are filled in.
func (s *Session) Check(ctx context.Context, statements ...string) error {
	var script strings.Builder
	for _, piece := range syntax.Split(strings.Join(statements, "\n;")) {
		script.WriteString(piece.Terminated() + "\n")
	}
	absent := "END_OF_CHECK_" + rand.Text()
	_, err := s.client.sender(s.properties, nil)(ctx, Submission{SQL: script.String() + "DROP STREAM " + absent + ";", Trial: true})
	refusal, refused := errors.AsType[*Error](err)
	switch {
	case err == nil:
		return errors.New("the server ran statements that it was only to check")
	case !refused:
		return err
	case strings.Contains(refusal.Message, absent):
		return nil
	}
	refusal.Span = nil
	return refusal
}

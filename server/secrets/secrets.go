// Package secrets lets a connector's properties say ${secret.NAME}, so that a
// notebook holds no password.
//
// A value is filled in as the statement leaves the client, and taken out of the
// answer as that arrives. No other part of the workbench ever sees it.
package secrets

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
)

// Interceptor gives one connection's statements its secrets, which are by name.
func Interceptor(secrets map[string]string) ksql.Interceptor {
	hide := newHider(secrets)
	return func(ctx context.Context, submission ksql.Submission, send ksql.Sender) (ksql.Entities, error) {
		filled, err := fill(submission.SQL, secrets)
		if err != nil {
			return nil, err
		}
		changed := filled != submission.SQL
		submission.SQL = filled
		entities, err := send(ctx, submission)
		hide.inEntities(entities)
		hide.inError(err, changed)
		return entities, err
	}
}

// fill goes by tokens, since a newer server may take text that does not parse here.
func fill(script string, secrets map[string]string) (string, error) {
	if !notebooks.SecretReference.MatchString(script) {
		return script, nil
	}
	var filled strings.Builder
	copied := 0
	for _, piece := range syntax.Split(script) {
		if syntax.Classify(piece.Text) != syntax.Connector {
			continue
		}
		var before syntax.Token
		for t := range syntax.Code(piece.Text) {
			if t.Kind == syntax.String && before.Is("=") {
				value, err := expand(t.Value(), secrets)
				if err != nil {
					return "", err
				}
				filled.WriteString(script[copied:piece.Start+t.Start] + syntax.QuoteString(value))
				copied = piece.Start + t.End
			}
			before = t
		}
	}
	return filled.String() + script[copied:], nil
}

func expand(text string, secrets map[string]string) (_ string, err error) {
	text = notebooks.SecretReference.ReplaceAllStringFunc(text, func(match string) string {
		name := notebooks.SecretReference.FindStringSubmatch(match)[1]
		value, known := syntax.LookupVariable(secrets, name)
		if !known {
			err = unknown(name, secrets)
		}
		return value
	})
	return text, err
}

func unknown(name string, secrets map[string]string) error {
	refusal := &ksql.Error{
		Message: fmt.Sprintf("this connection has no secret named %q, so the statement was not sent", name),
		Hint:    "list it under secrets, in the file given to --config",
	}
	if len(secrets) > 0 {
		refusal.Hint = "it has " + strings.Join(slices.Sorted(maps.Keys(secrets)), ", ")
	}
	return refusal
}

package ksql

import (
	"context"
	"fmt"
	"strings"
)

// Ask runs a statement that is answered by an entity of a known type, as SHOW STREAMS
// is by a [*StreamList]. Like [Session.Run], it refuses text that holds several statements.
func Ask[E Entity](ctx context.Context, session *Session, statement string) (answer E, err error) {
	result, err := session.Run(ctx, statement)
	if err != nil {
		return answer, err
	}
	defer result.Close()
	answer, found := Find[E](result.Entities)
	if !found {
		verb, _, _ := strings.Cut(statement, " ")
		return answer, fmt.Errorf("%s gave no description", verb)
	}
	return answer, nil
}

// Find returns the first entity of a type.
func Find[E Entity](entities Entities) (found E, ok bool) {
	for _, entity := range entities {
		if found, ok = entity.(E); ok {
			break
		}
	}
	return found, ok
}

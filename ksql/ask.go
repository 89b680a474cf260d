package ksql

import (
	"context"
	"fmt"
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
		return answer, fmt.Errorf("the server's answer holds no %T", answer)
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

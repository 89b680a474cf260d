package restapi

import (
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/topic"
)

// errNoRoute is ksqlDB's one answer to an unknown path, a wrong method and an Accept that it cannot meet.
var errNoRoute = errors.New("Not Found") //nolint:staticcheck // This is the text on the wire.

// A refusal is the API's own answer to a request that it will not carry out.
type refusal struct {
	code      int
	message   string
	statement *string // nil if no statement is at fault
}

func (r *refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return &refusal{code: ksql.CodeBadRequest, message: fmt.Sprintf(format, args...)}
}

func badStatement(text, format string, args ...any) error {
	return &refusal{code: ksql.CodeBadStatement, message: fmt.Sprintf(format, args...), statement: &text}
}

var errorCodes = map[engine.ErrorKind]int{
	engine.BadStatement:    ksql.CodeBadStatement,
	engine.BadSyntax:       ksql.CodeBadStatement,
	engine.NoSuchConnector: ksql.CodeNotFound,
	engine.ConnectorExists: ksql.CodeConflict,
	engine.AssertionFailed: ksql.CodeAssertionFailed,
}

// describeError gives an error its code, whose first three digits are the HTTP status.
func describeError(err error) wire.Error {
	failure := wire.Error{Type: "generic_error", Code: ksql.CodeServerError, Message: err.Error()}
	if refused, ok := errors.AsType[*refusal](err); ok {
		failure.Code, failure.Statement = refused.code, refused.statement
	} else if errors.Is(err, topic.ErrUncertain) {
		failure.Code = ksql.CodeWriteUnconfirmed
	} else if errors.Is(err, topic.ErrDenied) {
		failure.Code = ksql.CodeKafkaForbidden
	} else if fault, ok := errors.AsType[*engine.Error](err); ok {
		failure.Code, failure.Hint = errorCodes[fault.Kind], fault.Hint
		if fault.Statement != "" && failure.Code == ksql.CodeBadStatement {
			failure.Statement = &fault.Statement
		}
		if fault.Span.End > 0 {
			failure.Span = &wire.Span{Start: fault.Span.Start, End: fault.Span.End}
		}
	} else if errors.Is(err, engine.ErrClosed) || errors.Is(err, context.Canceled) {
		// A client that cancelled its own request reads no answer.
		failure.Code, failure.Message = ksql.CodeShuttingDown, "the server is shutting down"
	}
	if failure.Statement != nil {
		failure.Type, failure.Entities = "statement_error", []struct{}{}
	}
	return failure
}

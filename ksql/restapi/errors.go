package restapi

import (
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
)

// errNoRoute is ksqlDB's one answer to an unknown path, a wrong method and an Accept that it cannot meet.
var errNoRoute = errors.New("Not Found") //nolint:staticcheck // This is the text on the wire.

// A refusal is the API's own answer to a request that it will not carry out.
type refusal struct {
	code      int
	message   string
	statement string // empty if no statement is at fault
}

func (r *refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return &refusal{code: ksql.CodeBadRequest, message: fmt.Sprintf(format, args...)}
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
	statement := ""
	if refused, ok := errors.AsType[*refusal](err); ok {
		failure.Code, statement = refused.code, refused.statement
	} else if fault, ok := errors.AsType[*engine.Error](err); ok {
		failure.Code, failure.Hint, statement = errorCodes[fault.Kind], fault.Hint, fault.Statement
		if fault.Span.End > 0 {
			failure.Span = &wire.Span{Start: fault.Span.Start, End: fault.Span.End}
		}
	} else if errors.Is(err, engine.ErrClosed) || errors.Is(err, context.Canceled) {
		// A client that cancelled its own request reads no answer.
		failure.Code, failure.Message = ksql.CodeShuttingDown, "the server is shutting down"
	}
	if statement != "" && (failure.Code == ksql.CodeBadStatement || failure.Code == ksql.CodeQueryEndpoint) {
		failure.Type, failure.Statement, failure.Entities = "statement_error", &statement, []struct{}{}
	}
	return failure
}

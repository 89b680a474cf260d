package ksql

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/syntax"
)

// Failures that are not the server's answer wrap one of these.
var (
	// ErrUnreachable means that no connection could be made, or that it broke before the reply.
	ErrUnreachable = errors.New("cannot reach ksqlDB")
	// ErrTimeout means that a limit set by [WithTimeout] or [WithWaitLimit] passed.
	ErrTimeout = errors.New("ksqlDB timed out")
	// ErrQueryLost means that a result ended early, or that a push query ended though the caller had not asked.
	ErrQueryLost = errors.New("the query was lost")

	errClosed = errors.New("the ksqlDB client is closed")
)

// The values of [Error.Code]. ksqlDB answers a mistake in a statement with
// CodeBadRequest, CodeBadStatement or CodeServerError, by no rule.
const (
	CodeBadRequest         = 40000
	CodeBadStatement       = 40001
	CodeQueryEndpoint      = 40002 // SELECT or PRINT was given to Execute.
	CodeTooManyQueries     = 40003
	CodeHTTP2Only          = 40004
	CodeUnauthorized       = 40100
	CodeForbidden          = 40300
	CodeKafkaForbidden     = 40301
	CodeNotFound           = 40400
	CodeConflict           = 40900
	CodeAssertionFailed    = 41700
	CodeNoSchemaRegistry   = 42801
	CodeRateLimited        = 42900
	CodeServerError        = 50000
	CodeWriteUnconfirmed   = 50090 // The embedded engine's own: a Kafka cluster may or may not have taken the write.
	CodeCommandWaitTimeout = 50301
	CodeStarting           = 50302
	CodeShuttingDown       = 50303
	CodeShutDown           = 50304
)

// An Error is a refusal by the server, or by a proxy in front of it.
type Error struct {
	// Status is the HTTP status. It is 200 for a failure after the reply had
	// begun, and 0 for a statement that the session refused without sending it.
	Status int
	// Code is ksqlDB's error code, or 0 if the reply had none.
	Code    int
	Message string
	// Hint says what to try, if that is known.
	Hint string
	// Statement is the server's echo of the statement, which can be a fragment or have its values masked.
	Statement string
	// Span is the place of the fault in the text that the caller gave, in bytes. It is nil if that is not known.
	Span *syntax.Span
}

func (e *Error) Error() string { return e.Message }

// InDoubt reports whether what was asked may still have been done: a proxy had no answer from the server, or the engine none from Kafka.
func (e *Error) InDoubt() bool {
	return e.Code == CodeWriteUnconfirmed || e.Code == 0 && e.Status >= http.StatusBadGateway && e.Status <= http.StatusGatewayTimeout
}

// IsBadRequest reports whether the server found fault with a statement, as opposed to failing or forbidding it.
// That is also how it answers a DESCRIBE or an EXPLAIN of a name that it does not have.
func IsBadRequest(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Status == http.StatusBadRequest
}

func readRefusal(response *http.Response) *Error {
	// If the body breaks off, the status and what did come are still the best account.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxMessageSize))
	refusal := decodeRefusal(response.StatusCode, body)
	if location, err := response.Location(); err == nil {
		refusal.Message += fmt.Sprintf(" (it redirects to %s; use that server's URL)", location.Redacted())
	}
	if refusal.Status == http.StatusUnauthorized && refusal.Hint == "" {
		refusal.Hint = "check the user name and password, or the token"
	}
	return refusal
}

func decodeRefusal(status int, body []byte) *Error {
	var sent wire.Error
	if json.Unmarshal(body, &sent) != nil || sent.Message == "" {
		return &Error{Status: status, Code: sent.Code, Message: describeForeignReply(status, body)}
	}
	refusal := &Error{Status: status, Code: sent.Code, Message: sent.Message, Hint: sent.Hint}
	if sent.Statement != nil {
		refusal.Statement = *sent.Statement
	}
	if sent.Span != nil {
		refusal.Span = &syntax.Span{Start: sent.Span.Start, End: sent.Span.End}
	}
	return refusal
}

func describeForeignReply(status int, body []byte) string {
	text := strings.Join(strings.Fields(string(body)), " ")
	if status == http.StatusOK {
		return fmt.Sprintf("the query failed: %.500s", text)
	}
	message := fmt.Sprintf("the server answered HTTP %d %s", status, http.StatusText(status))
	if text == "" || text == http.StatusText(status) || strings.HasPrefix(text, "<") {
		return message
	}
	return fmt.Sprintf("%s: %.200s", message, text)
}

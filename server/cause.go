package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/server/results"
)

// causeOf words the failure of a call to a connection, without the secrets that a server may quote.
// Every route gives one failure the same words, by which a page knows to say it only once.
func causeOf(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "the server did not answer in time"
	}
	cause := err.Error()
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && refusal.Hint != "" {
		cause = refusal.Message + " (" + refusal.Hint + ")"
	}
	return results.Redact("", cause)
}

// badGateway answers a request that its connection has failed.
func badGateway(err error) error {
	return echo.NewHTTPError(http.StatusBadGateway, causeOf(err))
}

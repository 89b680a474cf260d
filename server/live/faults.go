package live

import (
	"errors"
	"net/http"
	"regexp"
	"slices"

	"ksqlworkbench/ksql"
)

// A MissingError says that the server has no stream or table of a name.
type MissingError struct{ Source string }

func (e *MissingError) Error() string { return "there is no stream or table named " + e.Source }

var awayStatuses = []int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// IsAway reports whether an error says that the server is down, starting or out of reach.
func IsAway(err error) bool {
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && slices.Contains(awayStatuses, refusal.Status) {
		return refusal.Code != ksql.CodeServerError // That is how a query fails as it starts.
	}
	return errors.Is(err, ksql.ErrTimeout) || errors.Is(err, ksql.ErrUnreachable) || errors.Is(err, ksql.ErrQueryLost)
}

// pushLimit has ksqlDB's words and the engine's. For a push query, neither gives a code of its own.
var pushLimit = regexp.MustCompile(`ksql\.max\.push\.queries|limit of \d+ push queries`)

// IsFull reports whether an error says that the server runs as many queries as it allows.
func IsFull(err error) bool {
	refusal, ok := errors.AsType[*ksql.Error](err)
	return ok && (refusal.Code == ksql.CodeTooManyQueries || pushLimit.MatchString(refusal.Message))
}

// blamesStatement reports whether another spelling of a statement might fare better.
func blamesStatement(err error) bool { return err != nil && !IsAway(err) && !IsFull(err) }

package remote

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/twmb/franz-go/pkg/sr"

	"ksqlworkbench/ksql/serde/registry"
)

var (
	// ErrSignIn is the status 401.
	ErrSignIn = errors.New("it refuses the sign-in")
	// ErrDenied is the status 403.
	ErrDenied = errors.New("its permissions deny the request")
	// ErrReadOnly is the error of a change with [Config.ReadOnly].
	ErrReadOnly = errors.New("this connection only reads from the schema registry")
)

// classify wraps the error of a request in the one that callers know.
func classify(err error) error {
	if err == nil {
		return nil
	}
	if transport, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%w: %w", registry.ErrUnavailable, transport.Err)
	}
	reply, ok := errors.AsType[*sr.ResponseError](err)
	if !ok {
		return fmt.Errorf("%w: its answer is not a Schema Registry's: %w", registry.ErrUnavailable, err)
	}
	switch status := reply.StatusCode; {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: %w", registry.ErrUnavailable, ErrSignIn)
	case status == http.StatusForbidden:
		return fmt.Errorf("%w: %w", registry.ErrUnavailable, ErrDenied)
	case status == http.StatusNotFound && reply.ErrorCode/100 == status: // A path that leads nowhere has no code of five digits.
		return registry.ErrNotFound
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: there is none at this path (404)", registry.ErrUnavailable)
	case status == http.StatusConflict:
		return fmt.Errorf("%w: %.1000s", registry.ErrIncompatible, reply.Message)
	case status == http.StatusUnprocessableEntity:
		return fmt.Errorf("the schema registry refuses it: %.1000s", reply.Message)
	case reply.ErrorCode == 0:
		return fmt.Errorf("%w: it answers %d %s", registry.ErrUnavailable, status, http.StatusText(status))
	default:
		return fmt.Errorf("%w: it answers %d: %.300s", registry.ErrUnavailable, status, reply.Message)
	}
}

package kafka

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"ksqlworkbench/ksql/topic"
)

var (
	// ErrSignIn means that a broker wants a user and a password, and has not been given ones that it accepts.
	ErrSignIn = errors.New("the Kafka cluster refuses the sign-in")
	// ErrReadOnly is the error of a write with [Config.ReadOnly].
	ErrReadOnly = errors.New("this connection only reads from the Kafka cluster")

	errClosed = fmt.Errorf("%w: %w", topic.ErrUnavailable, kgo.ErrClientClosed)
	// errSilent is not [context.DeadlineExceeded], which a caller would take for its own.
	errSilent = fmt.Errorf("no answer in time: %w", os.ErrDeadlineExceeded)
)

var (
	denials        = []error{kerr.TopicAuthorizationFailed, kerr.GroupAuthorizationFailed, kerr.ClusterAuthorizationFailed}
	signInRefusals = []error{kerr.SaslAuthenticationFailed, kerr.UnsupportedSaslMechanism, kerr.IllegalSaslState}
)

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// refused reports whether a broker has said no, for a reason that will not pass.
func refused(err error) bool {
	code, answered := errors.AsType[*kerr.Error](err)
	return answered && !code.Retriable
}

// classify wraps the error of a request in the one that callers know. ctx is the caller's.
func classify(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case isAny(err, denials):
		return fmt.Errorf("%w: %w", topic.ErrDenied, err)
	case isAny(err, signInRefusals):
		return fmt.Errorf("%w: %w: %w", topic.ErrUnavailable, ErrSignIn, err)
	case refused(err):
		return fmt.Errorf("%w: %w", topic.ErrRefused, err)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: %w", topic.ErrUnavailable, errSilent)
	case errors.Is(err, context.Canceled):
		return errClosed
	default:
		return fmt.Errorf("%w: %w", topic.ErrUnavailable, err)
	}
}

// classifyWrite is classify for a write that may have reached the cluster.
func classifyWrite(err error) error {
	switch {
	case err == nil:
		return nil
	case refused(err) && !errors.Is(err, kerr.UnknownServerError):
		return classify(context.Background(), err)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: %w", topic.ErrUncertain, errSilent)
	default:
		return fmt.Errorf("%w: %w", topic.ErrUncertain, err)
	}
}

// withMessage adds a broker's own words to its error code.
func withMessage(err error, message string) error {
	if err == nil || message == "" {
		return err
	}
	return fmt.Errorf("%s (%w)", message, err)
}

// failed says what could not be done with a topic, unless err names the topic already.
func failed(action, name string, err error) error {
	if err == nil || isAny(err, []error{topic.ErrNotFound, topic.ErrExists, topic.ErrDeleted, topic.ErrGrown}) {
		return err
	}
	return fmt.Errorf("cannot %s topic %q: %w", action, name, err)
}

func about(name string, err error) error { return fmt.Errorf("topic %.250q %w", name, err) }

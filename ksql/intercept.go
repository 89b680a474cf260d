package ksql

import "context"

// A Submission is text on its way to the server, with its variables filled in.
// It is one statement, other than SELECT and PRINT, unless it is a trial.
type Submission struct {
	SQL string
	// Trial says that it comes from [Session.Check], and changes nothing.
	Trial bool
}

// A Sender takes a submission to the server, and waits until it has been carried out.
type Sender func(context.Context, Submission) (Entities, error)

// An Interceptor stands between a client and its server. It may refuse a submission, or
// call send with it or with another. It may change the answer, but should not wrap the error.
type Interceptor func(ctx context.Context, submission Submission, send Sender) (Entities, error)

// WithInterceptor adds an interceptor. The first that is added is the first to see a submission.
func WithInterceptor(interceptor Interceptor) Option {
	return func(c *Client) { c.interceptors = append(c.interceptors, interceptor) }
}

func intercepted(interceptors []Interceptor, send Sender) Sender {
	if len(interceptors) == 0 {
		return send
	}
	return func(ctx context.Context, submission Submission) (Entities, error) {
		return interceptors[0](ctx, submission, intercepted(interceptors[1:], send))
	}
}

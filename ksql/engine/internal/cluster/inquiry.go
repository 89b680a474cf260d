package cluster

import (
	"context"
	"errors"

	"ksqlworkbench/ksql/serde/registry"
)

// An Inquiry is what one statement asks of the cluster. It asks nothing twice,
// and it is a registry that cannot be changed. It belongs to one goroutine.
//
// A statement that holds a lock puts its questions off: one that is new
// fails it, and it is tried again after [Inquiry.Resolve], which needs no lock.
type Inquiry struct {
	readOnly
	*Cluster
	ctx     context.Context
	answers map[any]answer
	putsOff bool
	pending func()
}

type answer struct {
	value any
	err   error
}

var errPutOff = errors.New("the cluster has yet to be asked")

// Inquire returns an inquiry that asks at once.
func (c *Cluster) Inquire(ctx context.Context) *Inquiry {
	return &Inquiry{Cluster: c, ctx: ctx, answers: map[any]answer{}}
}

// InquireLater returns an inquiry that puts its questions off.
func (c *Cluster) InquireLater(ctx context.Context) *Inquiry {
	q := c.Inquire(ctx)
	q.putsOff = true
	return q
}

// Pending reports whether a question has been put off. Whatever was concluded since is void.
func (q *Inquiry) Pending() bool { return q.pending != nil }

// Resolve asks the question that was put off, and reports whether there was one.
func (q *Inquiry) Resolve() bool {
	pending := q.pending
	if q.pending = nil; pending != nil {
		pending()
	}
	return pending != nil
}

// Find is [Cluster.Describe].
func (q *Inquiry) Find(name string) (Found, error) {
	return inquire(q, name, func() (Found, error) { return q.Describe(q.ctx, name) })
}

// Schema implements [registry.Registry].
func (q *Inquiry) Schema(id int) (registry.Schema, error) {
	return inquire(q, id, func() (registry.Schema, error) { return q.Schemas(q.ctx).Schema(id) })
}

// Version implements [registry.Registry].
func (q *Inquiry) Version(subject string, number int) (registry.Version, error) {
	key := registry.Reference{Subject: subject, Version: number}
	return inquire(q, key, func() (registry.Version, error) { return q.Schemas(q.ctx).Version(subject, number) })
}

func inquire[T any](q *Inquiry, key any, question func() (T, error)) (none T, _ error) {
	if _, asked := q.answers[key]; !asked {
		resolve := func() {
			value, err := question()
			q.answers[key] = answer{value, err}
		}
		if q.putsOff {
			q.pending = resolve
			return none, errPutOff
		}
		resolve()
	}
	return q.answers[key].value.(T), q.answers[key].err
}

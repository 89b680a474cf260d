package cluster

import (
	"context"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/serde/registry"
)

// ErrNoRegistry is why the cluster's AVRO, PROTOBUF and JSON_SR records cannot be read.
var ErrNoRegistry = errors.New("this connection has no schema registry for the cluster's topics")

var errReadOnly = errors.New("the engine does not change the cluster's schema registry")

// readOnly is the half of a registry that refuses.
type readOnly struct{}

func (readOnly) Register(string, registry.Schema) (registry.Version, error) {
	return registry.Version{}, errReadOnly
}
func (readOnly) Check(string, registry.Schema) error { return errReadOnly }
func (readOnly) Delete(string) error                 { return errReadOnly }

// Schemas returns the registry, to read. Its calls give up when ctx ends.
// Their errors wrap either ErrNotFound or ErrUnavailable: a wrong password says
// no more about a record than a lost connection does.
func (c *Cluster) Schemas(ctx context.Context) registry.Registry {
	return schemas{ctx: ctx, registry: c.registry}
}

type schemas struct {
	readOnly
	ctx      context.Context
	registry registry.Registry
}

func (s schemas) Schema(id int) (registry.Schema, error) {
	return lookUp(s, func() (registry.Schema, error) { return s.registry.Schema(id) })
}

func (s schemas) Version(subject string, number int) (registry.Version, error) {
	return lookUp(s, func() (registry.Version, error) { return s.registry.Version(subject, number) })
}

func lookUp[T any](s schemas, call func() (T, error)) (answer T, err error) {
	if s.registry == nil {
		return answer, fmt.Errorf("the schema is %w: %w", registry.ErrNotFound, ErrNoRegistry)
	}
	answer, err = detach(call)(s.ctx)
	if err != nil && !errors.Is(err, registry.ErrNotFound) && !errors.Is(err, registry.ErrUnavailable) {
		err = fmt.Errorf("%w: %w", registry.ErrUnavailable, err)
	}
	return answer, err
}

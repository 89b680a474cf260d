package engine

import (
	"context"
	"errors"
	"strings"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic/builtin"
)

// firstLocalID is where the engine's schema ids begin beside a cluster's, which count up from 1.
const firstLocalID = 1_000_000_001

// Schemas returns the local schemas and the cluster's together. Only the local ones can be changed.
//
// Data that was written with no cluster has low ids too, so only a topic says for
// certain what an id means: [registry.Of] returns the registry of one.
func (e *Engine) Schemas() registry.Registry {
	if !e.cluster.HasLog() && !e.cluster.HasRegistry() {
		return e.registry
	}
	return jointRegistry{e.registry, e.cluster.Schemas(context.Background()), e.log, e.cluster.HasLog()}
}

type jointRegistry struct {
	*registry.Builtin
	remote       registry.Registry
	local        *builtin.Log
	remoteTopics bool
}

func (r jointRegistry) Of(topicName string) registry.Registry {
	if _, err := r.local.Find(topicName); err != nil && r.remoteTopics {
		return r.remote
	}
	return r.Builtin
}

func (r jointRegistry) Schema(id int) (registry.Schema, error) {
	first, second := r.remote, registry.Registry(r.Builtin)
	if id >= firstLocalID || !r.remoteTopics {
		first, second = second, first
	}
	schema, err := first.Schema(id)
	if errors.Is(err, registry.ErrNotFound) {
		return second.Schema(id)
	}
	return schema, err
}

// Version never gives a local schema for one of the cluster's topics, where no consumer could read its id.
func (r jointRegistry) Version(subject string, number int) (registry.Version, error) {
	for _, suffix := range []string{"-key", "-value"} {
		if topicName, ok := strings.CutSuffix(subject, suffix); ok && r.remoteTopics {
			return r.Of(topicName).Version(subject, number)
		}
	}
	version, err := r.Builtin.Version(subject, number)
	if errors.Is(err, registry.ErrNotFound) {
		return r.remote.Version(subject, number)
	}
	return version, err
}

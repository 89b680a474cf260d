// Package record turns a topic's records into the rows of a stream or table, and back.
package record

import (
	"fmt"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// Part is the key or the value of a record.
type Part string

// The parts.
const (
	Key   Part = "key"
	Value Part = "value"
)

// DecodeError says that a record is not in its source's format.
type DecodeError struct {
	Part Part
	Err  error
}

func (e *DecodeError) Error() string { return fmt.Sprintf("its %s cannot be read: %v", e.Part, e.Err) }
func (e *DecodeError) Unwrap() error { return e.Err }

// Place returns where a source keeps its schemas.
func Place(source *plan.Source, schemas registry.Registry) serde.Place {
	return serde.Place{Registry: schemas, Topic: source.Topic, Source: source.Name}
}

// UsesRegistry reports whether a source's keys or values name their schemas by id.
func UsesRegistry(source *plan.Source) bool {
	return serde.Format(source.Key).UsesRegistry() || serde.Format(source.Value).UsesRegistry()
}

// codecs makes the codecs of a source with one of a serde.Place's methods.
func codecs(source *plan.Source, codec func(serde.Format, types.Schema) (*serde.Codec, error)) (key, value *serde.Codec, err error) {
	if key, err = codec(serde.Format(source.Key), source.Schema.Keys()); err != nil {
		return nil, nil, err
	}
	value, err = codec(serde.Format(source.Value), source.Schema.Values())
	return key, value, err
}

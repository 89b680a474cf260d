package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// searchedVersions is how far back in a subject an insert looks for its own schema.
const searchedVersions = 20

// InsertWriter encodes the rows that a user inserts into a source on one of the
// cluster's topics, with schemas that the topic's consumers can read.
//
// It never adds a version to a subject: a source often declares only some of
// the fields, and its schema would become the one that others must agree with.
// Only a subject that does not exist gets one, as from any producer.
func (c *Cluster) InsertWriter(ctx context.Context, source *plan.Source, destination topic.Topic) (*record.Writer, error) {
	s := &insertSchemas{Registry: c.Schemas(ctx), chosen: map[string]registry.Version{}}
	s.register = func(subject string, schema registry.Schema) (registry.Version, error) {
		// A connection that may not write must not leave a schema behind either.
		if err := destination.Append(ctx); err != nil {
			return registry.Version{}, err
		}
		return c.registry.Register(subject, schema)
	}
	if record.UsesRegistry(source) && !c.HasRegistry() {
		return nil, ErrNoRegistry
	}
	fitted, place := *source, record.Place(source, s)
	keys, keyErr := s.fit(place, &fitted.Key, source.Schema.Keys())
	values, valueErr := s.fit(place, &fitted.Value, source.Schema.Values())
	if err := errors.Join(keyErr, valueErr); err != nil {
		return nil, err
	}
	fitted.Schema = slices.Concat(keys, values)
	return record.NewWriter(&fitted, destination.Partitions(), s)
}

// insertSchemas is the registry as the codecs of an insert see it.
type insertSchemas struct {
	registry.Registry
	chosen   map[string]registry.Version // by subject
	register func(string, registry.Schema) (registry.Version, error)
}

func (s *insertSchemas) Register(subject string, schema registry.Schema) (registry.Version, error) {
	if version, ok := s.chosen[subject]; ok {
		return version, nil
	}
	return s.register(subject, schema)
}

// fit chooses the schema for a key or a value. That is the one which ksqlDB
// derives from the columns if the subject has it, and otherwise its newest.
func (s *insertSchemas) fit(place serde.Place, format *plan.Format, columns types.Schema) (types.Schema, error) {
	if !serde.Format(*format).UsesRegistry() || format.SchemaID != 0 || len(columns) == 0 {
		return columns, nil
	}
	role := columns[0].Role
	subject := place.Subject(role)
	newest, err := s.Version(subject, registry.Latest)
	if errors.Is(err, registry.ErrNotFound) {
		return columns, nil
	} else if err != nil {
		return nil, err
	}
	derived, err := place.Schema(serde.Format(*format), columns)
	if err != nil {
		return nil, err
	}
	depth := searchedVersions
	if role == types.KeyRole || format.Name == serde.Protobuf {
		depth = 1 // The id is part of a key's bytes, and so decides its partition. For Protobuf, ksqlDB takes the newest too.
	}
	if own, found, err := s.search(subject, newest, derived, depth); found || err != nil {
		s.chosen[subject] = own
		return columns, err
	}
	format.SchemaID = newest.ID
	asWritten, bare := serde.Format(*format), serde.Format(*format).Bare(columns)
	asWritten.WrapSingleValue = new(!bare)
	offered, _, err := place.Infer(asWritten, role)
	if err != nil {
		return nil, fmt.Errorf("the newest schema of %s: %w", subject, err)
	}
	if bare {
		offered[0].Name = columns[0].Name
	}
	columns = slices.Clone(columns)
	for i, field := range respell(columns.Fields(), offered.Fields()) {
		columns[i].Name, columns[i].Type = field.Name, field.Type
	}
	return columns, nil
}

func (s *insertSchemas) search(subject string, newest registry.Version, wanted registry.Schema, depth int) (_ registry.Version, found bool, err error) {
	version := newest
	for number := newest.Number; number > max(0, newest.Number-depth); number-- {
		if number < newest.Number {
			version, err = s.Version(subject, number)
		}
		if err == nil && version.Schema.Type == wanted.Type && version.Schema.Text == wanted.Text {
			return version, true, nil
		}
		if err != nil && !errors.Is(err, registry.ErrNotFound) { // One can have been deleted.
			return version, false, err
		}
	}
	return version, false, nil
}

// respell gives fields the letter case that a schema has for them.
func respell(fields, offered []types.Field) []types.Field {
	fields = slices.Clone(fields)
	for i, field := range fields {
		at := slices.IndexFunc(offered, func(f types.Field) bool { return f.Name == field.Name })
		if at < 0 {
			at = slices.IndexFunc(offered, func(f types.Field) bool { return strings.ToUpper(f.Name) == field.Name })
		}
		if at >= 0 {
			fields[i] = types.Field{Name: offered[at].Name, Type: respellType(field.Type, offered[at].Type)}
		}
	}
	return fields
}

func respellType(t, offered types.Type) types.Type {
	switch {
	case t.Kind != offered.Kind:
	case t.Kind == types.Struct:
		t.Fields = respell(t.Fields, offered.Fields)
	case t.Elem != nil:
		t.Elem = new(respellType(*t.Elem, *offered.Elem))
	}
	return t
}

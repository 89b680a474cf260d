package engine

import (
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// stagedSchemas is the registry as a draft sees it. It holds changes back until commit.
type stagedSchemas struct {
	registry.Registry
	changes []schemaChange
}

// schemaChange registers a schema or, with none, deletes a subject.
type schemaChange struct {
	subject string
	schema  *registry.Schema
}

func newStagedSchemas(base registry.Registry) *stagedSchemas { return &stagedSchemas{Registry: base} }

func (s *stagedSchemas) lastChange(subject string) (schemaChange, bool) {
	for _, change := range slices.Backward(s.changes) {
		if change.subject == subject {
			return change, true
		}
	}
	return schemaChange{}, false
}

func (s *stagedSchemas) Version(subject string, number int) (registry.Version, error) {
	switch change, ok := s.lastChange(subject); {
	case !ok || number != registry.Latest:
		return s.Registry.Version(subject, number)
	case change.schema == nil:
		return registry.Version{}, fmt.Errorf("the subject %s is %w", subject, registry.ErrNotFound)
	default:
		return registry.Version{Schema: *change.schema}, nil
	}
}

func (s *stagedSchemas) Check(subject string, schema registry.Schema) error {
	if _, ok := s.lastChange(subject); ok {
		return nil // Only a dry run gets here, and the real one checks again.
	}
	return s.Registry.Check(subject, schema)
}

func (s *stagedSchemas) Register(subject string, schema registry.Schema) (registry.Version, error) {
	if err := s.Check(subject, schema); err != nil {
		return registry.Version{}, err
	}
	s.changes = append(s.changes, schemaChange{subject, &schema})
	return registry.Version{Schema: schema}, nil
}

func (s *stagedSchemas) Delete(subject string) error {
	s.changes = append(s.changes, schemaChange{subject: subject})
	return nil
}

func (s *stagedSchemas) commit() (err error) {
	for _, change := range s.changes {
		if change.schema != nil {
			_, err = s.Registry.Register(change.subject, *change.schema)
		} else if err = s.Registry.Delete(change.subject); errors.Is(err, registry.ErrNotFound) {
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sideOf returns the format and the columns of a source's key or value.
func sideOf(source *plan.Source, role types.Role) (*plan.Format, types.Schema) {
	if role == types.KeyRole {
		return &source.Key, source.Schema.Keys()
	}
	return &source.Value, source.Schema.Values()
}

var sides = []types.Role{types.KeyRole, types.ValueRole}

// infer is a plan.Inference.
func (s *stagedSchemas) infer(source *plan.Source, role types.Role) (types.Schema, error) {
	format, declared := sideOf(source, role)
	if len(declared) > 0 || !serde.Format(*format).UsesRegistry() {
		return nil, nil
	}
	columns, found, err := record.Place(source, s).Infer(serde.Format(*format), role)
	if err == nil {
		*format = plan.Format(found)
	}
	return columns, err
}

// claim checks that a source's formats can carry its columns, and registers their schemas.
func (s *stagedSchemas) claim(claim serde.Claim, source *plan.Source) error {
	for _, role := range sides {
		format, columns := sideOf(source, role)
		if err := serde.Check(serde.Format(*format), columns); err != nil {
			return err
		}
		if err := record.Place(source, s).Register(claim, serde.Format(*format), columns); err != nil {
			return err
		}
	}
	return nil
}

// release deletes the subjects of a source whose topic goes.
func (s *stagedSchemas) release(source *plan.Source) error {
	for _, role := range sides {
		if format, _ := sideOf(source, role); serde.Format(*format).UsesRegistry() {
			if err := s.Delete(record.Place(source, s).Subject(role)); err != nil {
				return err
			}
		}
	}
	return nil
}

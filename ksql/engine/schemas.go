package engine

import (
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/engine/internal/cluster"
	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// stagedSchemas is the local registry as a draft sees it. It holds changes back until commit.
type stagedSchemas struct {
	registry.Registry
	local   *registry.Builtin
	cluster *cluster.Inquiry
	changes []schemaChange
}

// schemaChange registers a schema or, with none, deletes a subject.
type schemaChange struct {
	subject string
	schema  *registry.Schema
}

func newStagedSchemas(base registry.Registry, local *registry.Builtin, q *cluster.Inquiry) *stagedSchemas {
	return &stagedSchemas{Registry: base, local: local, cluster: q}
}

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

var sides = []types.Role{types.KeyRole, types.ValueRole}

// infer finds the columns of a key or a value that has none. A local topic that
// has no subject yet takes the cluster's, where a schema often comes before its topic.
func (s *stagedSchemas) infer(source *plan.Source, role types.Role) (columns types.Schema, err error) {
	format, declared := source.Side(role)
	if len(declared) > 0 || !serde.Format(*format).UsesRegistry() {
		return nil, nil
	}
	if source.OnCluster && !s.cluster.HasRegistry() {
		return nil, cluster.ErrNoRegistry
	}
	var found serde.Format
	if !source.OnCluster {
		columns, found, err = record.Place(source, s).Infer(serde.Format(*format), role)
	}
	if source.OnCluster || errors.Is(err, registry.ErrNotFound) && s.cluster.HasRegistry() {
		columns, found, err = record.Place(source, s.cluster).Infer(serde.Format(*format), role)
	}
	if err == nil {
		*format = plan.Format(found)
	}
	return columns, err
}

// borrow copies a schema that a local source names by one of the cluster's ids, so
// that its records never need the cluster. A copy changes no subject, so a dry run makes it too.
func (s *stagedSchemas) borrow(id int) error {
	if id == 0 || !s.cluster.HasRegistry() {
		return nil
	}
	if _, err := s.local.Schema(id); !errors.Is(err, registry.ErrNotFound) {
		return err
	}
	return s.local.Copy(s.cluster, id)
}

// claim checks that a source's formats can carry its columns and, if it is local, registers their schemas.
func (s *stagedSchemas) claim(claim serde.Claim, source *plan.Source) error {
	if source.OnCluster && record.UsesRegistry(source) && !s.cluster.HasRegistry() {
		return cluster.ErrNoRegistry
	}
	for _, role := range sides {
		format, columns := source.Side(role)
		if err := serde.Check(serde.Format(*format), columns); err != nil {
			return err
		}
		if source.OnCluster {
			continue
		}
		if err := s.borrow(format.SchemaID); err != nil {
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
		if format, _ := source.Side(role); serde.Format(*format).UsesRegistry() {
			if err := s.Delete(record.Place(source, s).Subject(role)); err != nil {
				return err
			}
		}
	}
	return nil
}

package serde

import (
	"errors"
	"fmt"
	"strings"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// A Claim is what a statement asks of a subject.
type Claim uint8

const (
	// Declare is CREATE STREAM or TABLE, which leaves alone a subject that
	// exists, unless the format has a schema id.
	Declare Claim = iota
	// Derive is CREATE … AS SELECT, whose schema must be compatible with the subject's.
	Derive
)

// Schema returns the schema that ksqlDB derives from columns, in a format that has schemas.
func (p Place) Schema(format Format, columns types.Schema) (registry.Schema, error) {
	if format.Name = strings.ToUpper(format.Name); languages[format.Name] == "" {
		return registry.Schema{}, fmt.Errorf("the %s format has no schemas", format.Name)
	}
	return newRecord(format, columns).derive(p)
}

// Register puts the schema for the columns into their subject. It does nothing
// if there are none, or if the format uses no registry.
func (p Place) Register(claim Claim, format Format, columns types.Schema) error {
	schema, err := p.claimed(claim, format, columns)
	if schema != nil {
		_, err = p.Registry.Register(p.Subject(columns[0].Role), *schema)
	}
	return err
}

// claimed returns the schema that is to be registered, if there is one.
func (p Place) claimed(claim Claim, format Format, columns types.Schema) (*registry.Schema, error) {
	format.Name = strings.ToUpper(format.Name)
	if _, err := p.Codec(format, columns); err != nil || !format.UsesRegistry() || len(columns) == 0 {
		return nil, err
	}
	r := newRecord(format, columns)
	found, err := p.find(format, r.role)
	switch {
	case err == nil && format.SchemaID != 0:
		if err := p.checkLeading(format, columns); err != nil {
			return nil, err
		}
		return &found.Schema, nil
	case err == nil && claim == Declare:
		return nil, nil
	case err != nil && (format.SchemaID != 0 || !errors.Is(err, registry.ErrNotFound)):
		return nil, err
	}
	derived, err := r.derive(p)
	if err != nil {
		return nil, err
	}
	return &derived, nil
}

// checkLeading refuses columns that are not the first fields of the schema with format's id.
func (p Place) checkLeading(format Format, columns types.Schema) error {
	offered, _, err := p.Infer(format, columns[0].Role)
	if err != nil {
		return err
	}
	for i, c := range columns {
		if i >= len(offered) || c.Name != offered[i].Name || !c.Type.Equal(offered[i].Type) {
			return fmt.Errorf("schema id %d has (%s), and the columns must follow it in name, type and order, which %s does not",
				format.SchemaID, offered, columns[i:i+1])
		}
	}
	return nil
}

package registry

import (
	"fmt"
	"slices"
)

// Copy takes a schema from another registry, under the same id and in no
// subject, so that records which name it can be read without that registry.
func (b *Builtin) Copy(from Registry, id int) error {
	schema, err := from.Schema(id)
	if err != nil {
		return err
	}
	if schema, err = b.copyImports(from, schema, nil); err != nil {
		return err
	}
	if schema, err = normalize(b, schema); err != nil {
		return fmt.Errorf("schema id %d: %w", id, err)
	}
	b.changing.Lock()
	defer b.changing.Unlock()
	writes := map[string]any{}
	if _, err := b.assignID(schema, id, writes); err != nil {
		return err
	}
	return b.put(writes)
}

// copyImports gives each version that a schema refers to a subject of its own,
// since one of the same name here would have other versions.
func (b *Builtin) copyImports(from Registry, schema Schema, within []Reference) (Schema, error) {
	schema.References = slices.Clone(schema.References)
	for i, ref := range schema.References {
		if slices.Contains(within, ref) {
			return schema, fmt.Errorf("the schema %s refers to itself", ref.Name)
		}
		imported, err := from.Version(ref.Subject, ref.Version)
		if err != nil {
			return schema, fmt.Errorf("the schema refers to %s, but %w", ref.Name, err)
		}
		if imported.Schema, err = b.copyImports(from, imported.Schema, append(within, ref)); err != nil {
			return schema, err
		}
		subject := fmt.Sprintf("%s@%d", ref.Subject, ref.Version)
		copied, err := b.Register(subject, imported.Schema)
		if err != nil {
			return schema, err
		}
		schema.References[i] = Reference{Name: ref.Name, Subject: subject, Version: copied.Number}
	}
	return schema, nil
}

package registry

import (
	"bytes"
	"encoding/json"
	"fmt"

	"ksqlworkbench/ksql/serde/internal/language"
	"ksqlworkbench/ksql/serde/internal/shape"
)

// Compile parses a schema with all that it imports from r, for package serde.
func Compile(r Registry, schema Schema) (shape.Schema, error) {
	source := language.Source{Language: string(schema.Type), Text: schema.Text}
	if err := addImports(r, schema, &source, map[Reference]bool{}); err != nil {
		return nil, err
	}
	return source.Parse()
}

func addImports(r Registry, schema Schema, source *language.Source, seen map[Reference]bool) error {
	for _, ref := range schema.References {
		if seen[ref] {
			continue
		}
		seen[ref] = true
		imported, err := r.Version(ref.Subject, ref.Version)
		if err != nil {
			return fmt.Errorf("the schema refers to %s, but %w", ref.Name, err)
		}
		if err := addImports(r, imported.Schema, source, seen); err != nil {
			return err
		}
		source.Imports = append(source.Imports, language.Import{Name: ref.Name, Text: imported.Schema.Text})
	}
	return nil
}

// normalize returns a schema as it is stored, if it is valid.
func normalize(r Registry, schema Schema) (Schema, error) {
	for _, ref := range schema.References {
		if ref.Version < 1 {
			return schema, fmt.Errorf("the reference to %s needs a version number, so that it never changes", ref.Name)
		}
	}
	if _, err := Compile(r, schema); err != nil || schema.Type == Protobuf {
		return schema, err
	}
	var text bytes.Buffer
	err := json.Compact(&text, []byte(schema.Text))
	schema.Text = text.String()
	return schema, err
}

// checkBackward says why next cannot read all that previous can write.
func checkBackward(r Registry, next, previous Schema) error {
	if next.Type != previous.Type {
		return fmt.Errorf("it is %s, not %s", next.Type, previous.Type)
	}
	reader, err := Compile(r, next)
	if err != nil {
		return err
	}
	writer, err := Compile(r, previous)
	if err != nil {
		return err
	}
	return shape.CheckBackward(reader, writer, language.Promotions[string(next.Type)])
}

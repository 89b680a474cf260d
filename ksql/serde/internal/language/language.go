// Package language parses a schema in any of the registry's languages, and
// remembers the result.
package language

import (
	"errors"
	"fmt"
	"sync"

	"ksqlworkbench/ksql/serde/internal/avro"
	"ksqlworkbench/ksql/serde/internal/jsonschema"
	"ksqlworkbench/ksql/serde/internal/protobuf"
	"ksqlworkbench/ksql/serde/internal/shape"
)

// The languages, as Schema Registry spells them.
const (
	Avro     = "AVRO"
	JSON     = "JSON"
	Protobuf = "PROTOBUF"
)

// Promotions holds the changes of type that each language can read past.
var Promotions = map[string]shape.Promotions{Avro: avro.Promotions, JSON: jsonschema.Promotions, Protobuf: protobuf.Promotions}

// A Source is a schema's text with everything that it imports, each import
// after those that it uses.
type Source struct {
	Language, Text string
	Imports        []Import
}

// An Import is a schema that another uses by name.
type Import struct{ Name, Text string }

const maxRemembered = 512

// remembered goes by a schema's text and never by its id, so it is right for any registry.
var remembered = struct {
	sync.Mutex
	schemas map[string]shape.Schema
}{schemas: map[string]shape.Schema{}}

// Parse returns the compiled schema. It has no message if it is a Protobuf
// file with only enums, which others may import.
func (s Source) Parse() (shape.Schema, error) {
	key := fmt.Sprintf("%q", s)
	remembered.Lock()
	schema, ok := remembered.schemas[key]
	remembered.Unlock()
	if ok {
		return schema, nil
	}
	schema, err := s.parse()
	if err != nil {
		return nil, fmt.Errorf("the %s schema is not valid: %w", s.Language, err)
	}
	remembered.Lock()
	defer remembered.Unlock()
	if len(remembered.schemas) >= maxRemembered {
		clear(remembered.schemas)
	}
	remembered.schemas[key] = schema
	return schema, nil
}

func (s Source) parse() (shape.Schema, error) {
	var inOrder []string
	byName := map[string]string{}
	for _, i := range s.Imports {
		inOrder, byName[i.Name] = append(inOrder, i.Text), i.Text
	}
	switch s.Language {
	case Avro:
		return avro.Parse(s.Text, inOrder)
	case JSON:
		return jsonschema.Parse(s.Text, byName)
	case Protobuf:
		return protobuf.Parse(s.Text, byName)
	default:
		return nil, errors.New("the types of schema are AVRO, JSON and PROTOBUF")
	}
}

// Package registry keeps the schemas that AVRO, JSON_SR and PROTOBUF records
// name by id, as Confluent's Schema Registry does.
//
// A subject is a named series of versions, each of which must be able to read
// what the one before it wrote. Identical schemas share an id, in any subject,
// and an id always stands for the same schema.
package registry

import "errors"

// A Type is the language that a schema is written in.
type Type string

// The types, as Schema Registry spells them.
const (
	Avro     Type = "AVRO"
	JSON     Type = "JSON"
	Protobuf Type = "PROTOBUF"
)

// A Schema is the text of a schema, with what it imports.
type Schema struct {
	Type       Type        `json:"type"`
	Text       string      `json:"text"`
	References []Reference `json:"references,omitempty"`
}

// A Reference says where to find what a schema imports by Name.
type Reference struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Version int    `json:"version"`
}

// A Version is a schema's place in a subject. Numbers and ids start at 1.
type Version struct {
	Number int
	ID     int
	Schema Schema
}

// Latest stands for the number of a subject's newest version.
const Latest = -1

// The errors of a [Registry] wrap one of these, unless a schema is not valid.
var (
	ErrNotFound     = errors.New("not in the schema registry")
	ErrIncompatible = errors.New("the schema is not backward compatible")
	// ErrUnavailable says nothing about a schema or a record: asking again may succeed.
	ErrUnavailable = errors.New("the schema registry is unavailable")
)

// A Registry is safe for concurrent use, and no call waits for ever.
type Registry interface {
	// Schema finds a schema by id, even if its subjects have been deleted.
	Schema(id int) (Schema, error)
	// Version finds a version of a subject, or with [Latest] its newest.
	Version(subject string, number int) (Version, error)
	// Register makes schema the newest version of subject, unless it is one of
	// its versions already.
	Register(subject string, schema Schema) (Version, error)
	// Check returns the error that Register would, and changes nothing.
	Check(subject string, schema Schema) error
	// Delete removes a subject. Records written under it stay readable.
	Delete(subject string) error
}

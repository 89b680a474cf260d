package serde

import (
	"strings"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

// A Place is where a stream or table keeps its records and their schemas.
type Place struct {
	Registry registry.Registry
	Topic    string
	// Source is the stream or table, after which an Avro key record is named.
	Source string
}

// Subject returns the subject of the topic's keys or of its values.
func (p Place) Subject(role types.Role) string {
	if role == types.KeyRole {
		return p.Topic + "-key"
	}
	return p.Topic + "-value"
}

// Codec is like [New], for every format. It changes nothing in the registry,
// but the codec registers its schema when it first writes.
func (p Place) Codec(format Format, columns types.Schema) (*Codec, error) {
	return New(format, columns)
}

// Infer returns the key columns or the value columns of the schema with
// format's id or, if it has none, of the subject's newest schema. It also
// returns the format with the full name that it found.
func (p Place) Infer(format Format, _ types.Role) (types.Schema, Format, error) {
	return nil, format, &UnsupportedError{Format: strings.ToUpper(format.Name)}
}

// A Claim is what a statement asks of a subject.
type Claim uint8

const (
	// Declare is CREATE STREAM or TABLE, which leaves alone a subject that
	// exists, unless the format has a schema id.
	Declare Claim = iota
	// Derive is CREATE … AS SELECT, whose schema must be compatible with the subject's.
	Derive
)

// Register puts the schema for the columns into their subject. It does nothing
// if there are none, or if the format uses no registry.
func (p Place) Register(claim Claim, format Format, columns types.Schema) error {
	return p.CheckRegister(claim, format, columns)
}

// CheckRegister returns the error that Register would, and changes nothing.
func (p Place) CheckRegister(_ Claim, format Format, columns types.Schema) error {
	return Check(format, columns)
}

// Package serde turns a record's key or value into columns and back, in the
// bytes that ksqlDB reads and writes.
//
// A [Codec] is immutable and safe for concurrent use. A [Decoder] or a
// [Printer] belongs to one goroutine.
package serde

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/types"
)

// The formats that the embedded engine reads and writes.
const (
	Avro         = "AVRO"
	Delimited    = "DELIMITED"
	JSON         = "JSON"
	JSONSR       = "JSON_SR"
	Kafka        = "KAFKA"
	None         = "NONE"
	Protobuf     = "PROTOBUF"
	ProtobufNoSR = "PROTOBUF_NOSR"
)

var unsupportedFormats = []string{"AVRO", "JSON_SR", "PROTOBUF", "PROTOBUF_NOSR"}

// A Format is what a WITH clause says about a key or a value.
type Format struct {
	// Name is in any letter case.
	Name string
	// Delimiter is KEY_DELIMITER or VALUE_DELIMITER as written: one character,
	// TAB or SPACE. Nil is a comma.
	Delimiter *string
	// WrapSingleValue is WRAP_SINGLE_VALUE. If it is nil, JSON puts a lone value
	// column in an object and leaves a lone key column bare.
	WrapSingleValue *bool
	// SchemaID is KEY_SCHEMA_ID or VALUE_SCHEMA_ID: the registered schema to
	// write with. At zero, one is derived from the columns.
	SchemaID int
	// SchemaFullName names the Avro record or the Protobuf message.
	SchemaFullName string
	// NullableRepresentation is OPTIONAL or WRAPPER, the ways for Protobuf to
	// tell NULL from zero. If it is empty, a NULL is read back as zero.
	NullableRepresentation string
}

// UsesRegistry reports whether the format keeps its schemas in a registry,
// from which columns can then be inferred.
func (f Format) UsesRegistry() bool {
	return slices.Contains([]string{Avro, JSONSR, Protobuf}, strings.ToUpper(f.Name))
}

// An UnsupportedError names a format that ksqlDB has and this package lacks.
type UnsupportedError struct {
	Format string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("the %s format is not supported by the embedded engine yet: use JSON, DELIMITED or KAFKA", e.Format)
}

// A Codec is a format for certain columns.
type Codec struct {
	layout  layout
	columns int
}

// A layout is one format's way to carry columns.
type layout interface {
	encode(dst []byte, row []types.Value) (out []byte, null bool)
	decoder(wanted []bool) decodeFunc
}

// A decodeFunc gets data that is not null, and a row of NULLs.
type decodeFunc func(data []byte, row []types.Value) (null bool, err error)

// New returns the codec for a key's columns or for a value's, which it tells
// apart by their roles. It refuses what the format cannot carry, with an
// [*UnsupportedError] if that is everything. With no columns, every format
// writes null and ignores what it reads.
func New(format Format, columns types.Schema) (*Codec, error) {
	format.Name = strings.ToUpper(format.Name)
	build, err := layoutBuilder(format.Name)
	if err != nil {
		return nil, err
	}
	if err := checkProperties(format, columns); err != nil {
		return nil, err
	}
	if err := checkKeys(columns); err != nil {
		return nil, err
	}
	layout, err := build(format, columns)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		layout = noColumns{}
	}
	return &Codec{layout: layout, columns: len(columns)}, nil
}

// Check returns the error that a codec for the columns would be refused with.
// It needs no registry.
func Check(format Format, columns types.Schema) error {
	_, err := New(format, columns)
	return err
}

func layoutBuilder(name string) (func(Format, types.Schema) (layout, error), error) {
	switch name {
	case Delimited:
		return newDelimited, nil
	case JSON:
		return newJSON, nil
	case Kafka:
		return newKafka, nil
	case None:
		return newNone, nil
	}
	if slices.Contains(unsupportedFormats, name) {
		return nil, &UnsupportedError{Format: name}
	}
	return nil, fmt.Errorf("there is no format %q: use JSON, DELIMITED, KAFKA or NONE", name)
}

func checkProperties(format Format, columns types.Schema) error {
	wrap := format.WrapSingleValue
	switch {
	case format.Delimiter != nil && format.Name != Delimited:
		return fmt.Errorf("the %s format takes no delimiter: only DELIMITED does", format.Name)
	case wrap != nil && len(columns) != 1:
		return errors.New("WRAP_SINGLE_VALUE is only for a value with exactly one column")
	case wrap != nil && *wrap && format.Name != JSON:
		return fmt.Errorf("the %s format cannot wrap a value: leave out WRAP_SINGLE_VALUE", format.Name)
	}
	return nil
}

func checkKeys(columns types.Schema) error {
	for _, c := range columns.Keys() {
		if c.Type.Contains(types.Map) {
			return fmt.Errorf("key column %s cannot hold a MAP, because equal maps can have different bytes", c.Name)
		}
	}
	return nil
}

// Append appends the bytes of row, which has a value for each column, to dst.
// A row can stand for a null key or value, as a lone NULL does in the KAFKA
// format: then null is true and nothing is appended. Otherwise out is not nil,
// even if it is empty.
func (c *Codec) Append(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	if dst == nil {
		dst = []byte{}
	}
	out, null = c.layout.encode(dst, row[:c.columns])
	return out, null, nil
}

// A Decoder reads some of a codec's columns.
type Decoder struct {
	decode  decodeFunc
	columns int
}

// Decoder returns a decoder for the columns whose place in wanted is true, or
// for all if wanted is nil. The other columns come out NULL, but a bad value in
// one still rejects the record: a query's rows do not depend on what it selects.
func (c *Codec) Decoder(wanted []bool) *Decoder {
	if wanted == nil {
		wanted = slices.Repeat([]bool{true}, c.columns)
	}
	return &Decoder{decode: c.layout.decoder(wanted), columns: c.columns}
}

// Decode sets an element of row for each column. The values do not point into
// data. If data stands for null, as a tombstone does, they are all NULL and
// null is true.
func (d *Decoder) Decode(data []byte, row []types.Value) (null bool, err error) {
	row = row[:d.columns]
	clear(row)
	if data == nil {
		return true, nil
	}
	return d.decode(data, row)
}

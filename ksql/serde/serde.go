// Package serde turns a record's key or value into columns and back, in the
// bytes that ksqlDB reads and writes.
//
// A [Codec] is immutable and safe for concurrent use. A [Decoder] or a
// [Printer] belongs to one goroutine.
package serde

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/serde/internal/protobuf"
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

// A Format is what a WITH clause says about a key or a value.
type Format struct {
	// Name is in any letter case.
	Name string
	// Delimiter is KEY_DELIMITER or VALUE_DELIMITER as written: one character,
	// TAB or SPACE. Nil is a comma.
	Delimiter *string
	// WrapSingleValue is WRAP_SINGLE_VALUE. If it is nil, a lone value column
	// is put in a record and a lone key column is bare, where the format can.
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

// Bare reports whether a key or a value is its one column's value, with no
// record around it.
func (f Format) Bare(columns types.Schema) bool {
	switch {
	case len(columns) != 1:
		return false
	case f.WrapSingleValue != nil:
		return !*f.WrapSingleValue
	default:
		return columns[0].Role == types.KeyRole && !slices.Contains([]string{Protobuf, ProtobufNoSR}, strings.ToUpper(f.Name))
	}
}

// A Codec is a format for certain columns.
type Codec struct {
	layout  layout
	columns int
}

// A layout is one format's way to carry columns.
type layout interface {
	encode(dst []byte, row []types.Value) (out []byte, null bool, err error)
	decoder(wanted []bool) decodeFunc
}

// A decodeFunc gets data that is not null, and a row of NULLs.
type decodeFunc func(data []byte, row []types.Value) (null bool, err error)

// New returns the codec for a key's columns or for a value's, which it tells
// apart by their roles. It refuses what the format cannot carry. With no
// columns, every format writes null and ignores what it reads.
//
// For a format that uses a registry, use [Place.Codec].
func New(format Format, columns types.Schema) (*Codec, error) {
	if format.UsesRegistry() {
		return nil, fmt.Errorf("the %s format needs a schema registry", strings.ToUpper(format.Name))
	}
	return Place{}.Codec(format, columns)
}

// Check returns the error that a codec for the columns would be refused with.
// It needs no registry.
func Check(format Format, columns types.Schema) error {
	_, err := Place{}.Codec(format, columns)
	return err
}

// Codec is like [New], for every format. It changes nothing in the registry,
// but the codec registers its schema when it first writes.
func (p Place) Codec(format Format, columns types.Schema) (*Codec, error) {
	format.Name = strings.ToUpper(format.Name)
	layout, err := p.layout(format, columns)
	if err := cmp.Or(checkProperties(format, columns), checkKeys(columns), err); err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		layout = noColumns{}
	}
	return &Codec{layout: layout, columns: len(columns)}, nil
}

func (p Place) layout(format Format, columns types.Schema) (layout, error) {
	switch format.Name {
	case Avro, JSONSR, Protobuf:
		return newFramed(p, format, columns)
	case Delimited:
		return newDelimited(format, columns)
	case JSON:
		return newJSON(format, columns)
	case Kafka:
		return newKafka(columns)
	case None:
		return newNone(columns)
	case ProtobufNoSR:
		return newUnframed(format, columns)
	default:
		return nil, fmt.Errorf("there is no format %q", format.Name)
	}
}

func checkProperties(format Format, columns types.Schema) error {
	among := func(names ...string) bool { return slices.Contains(names, format.Name) }
	switch wrap := format.WrapSingleValue; {
	case format.Delimiter != nil && !among(Delimited):
		return fmt.Errorf("the %s format takes no delimiter: only DELIMITED does", format.Name)
	case format.SchemaID != 0 && !format.UsesRegistry():
		return fmt.Errorf("the %s format takes no schema id: only AVRO, JSON_SR and PROTOBUF do", format.Name)
	case format.SchemaFullName != "" && !among(Avro, JSONSR, Protobuf, ProtobufNoSR):
		return fmt.Errorf("the %s format has no schema to name", format.Name)
	case !slices.Contains([]string{"", protobuf.Optional, protobuf.Wrapper}, format.NullableRepresentation):
		return fmt.Errorf("a nullable representation is OPTIONAL or WRAPPER, not %s", format.NullableRepresentation)
	case format.NullableRepresentation != "" && !among(Protobuf, ProtobufNoSR):
		return fmt.Errorf("the %s format takes no nullable representation: only Protobuf needs one", format.Name)
	case wrap == nil:
		return nil
	case len(columns) != 1:
		return errors.New("WRAP_SINGLE_VALUE is only for a value with exactly one column")
	case *wrap && among(Delimited, Kafka, None):
		return fmt.Errorf("the %s format cannot wrap a value: leave out WRAP_SINGLE_VALUE", format.Name)
	case !*wrap && among(Protobuf, ProtobufNoSR):
		return fmt.Errorf("the %s format always wraps a value in a message: leave out WRAP_SINGLE_VALUE", format.Name)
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
// even if it is empty. It fails for a row that the format's schema cannot hold.
func (c *Codec) Append(dst []byte, row []types.Value) (out []byte, null bool, err error) {
	if dst == nil {
		dst = []byte{}
	}
	return c.layout.encode(dst, row[:c.columns])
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
// null is true. An error that wraps [registry.ErrUnavailable] is not the record's fault.
func (d *Decoder) Decode(data []byte, row []types.Value) (null bool, err error) {
	row = row[:d.columns]
	clear(row)
	if data == nil {
		return true, nil
	}
	return d.decode(data, row)
}

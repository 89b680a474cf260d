package ksql

import "ksqlworkbench/ksql/types"

// A Field is a column, or a member of a STRUCT, as DESCRIBE and EXPLAIN give it.
type Field struct {
	Name   string      `json:"name"`
	Schema FieldSchema `json:"schema"`
	// Role is KEY, HEADER or empty.
	Role      string `json:"type,omitempty"`
	HeaderKey string `json:"headerKey,omitempty"`
}

// FieldSchema is a type as DESCRIBE and EXPLAIN give it.
type FieldSchema struct {
	// Kind is the type's name without parameters, such as DECIMAL or ARRAY.
	Kind   string  `json:"type"`
	Fields []Field `json:"fields"`
	// Member is the type of an ARRAY's elements or of a MAP's values.
	Member     *FieldSchema      `json:"memberSchema"`
	Parameters DecimalParameters `json:"parameters,omitzero"`
	// Key is the type of a MAP's keys. Only the embedded engine sends it.
	Key *FieldSchema `json:"keySchema,omitempty"`
}

// DecimalParameters are those of a DECIMAL.
type DecimalParameters struct {
	Precision int `json:"precision"`
	Scale     int `json:"scale"`
}

// Column returns the field as a column.
func (f Field) Column() types.Column {
	column := types.Column{Name: f.Name, Type: f.Schema.Type(), HeaderKey: f.HeaderKey}
	switch f.Role {
	case "KEY":
		column.Role = types.KeyRole
	case "HEADER":
		column.Role = types.HeaderRole
	}
	return column
}

// Type returns the SQL type. A MAP's keys are taken to be STRING where the server does not say.
func (s FieldSchema) Type() types.Type {
	var member types.Type
	if s.Member != nil {
		member = s.Member.Type()
	}
	switch kind, _ := types.KindNamed(s.Kind); kind {
	case types.Decimal:
		return types.DecimalOf(s.Parameters.Precision, s.Parameters.Scale)
	case types.Array:
		return types.ArrayOf(member)
	case types.Map:
		if s.Key != nil {
			return types.MapOf(s.Key.Type(), member)
		}
		return types.MapOf(types.Of(types.String), member)
	case types.Struct:
		fields := make([]types.Field, len(s.Fields))
		for i, field := range s.Fields {
			fields[i] = types.Field{Name: field.Name, Type: field.Schema.Type()}
		}
		return types.StructOf(fields...)
	default:
		return types.Of(kind)
	}
}

// Schema returns the source's columns.
func (d SourceDescription) Schema() types.Schema { return schemaOf(d.Fields) }

// Windowed reports whether the source's key includes a window.
func (d SourceDescription) Windowed() bool { return d.WindowType != "" }

// Schema returns the query's key columns and then its value columns.
func (d QueryDescription) Schema() types.Schema { return schemaOf(d.Fields) }

func schemaOf(fields []Field) types.Schema {
	schema := make(types.Schema, len(fields))
	for i, field := range fields {
		schema[i] = field.Column()
	}
	return schema
}

package types

import (
	"slices"
	"strings"
)

// Role says in which part of a record a column lives.
type Role uint8

// The roles. A table's PRIMARY KEY is a KeyRole too.
const (
	ValueRole Role = iota
	KeyRole
	HeaderRole
)

// Column is a named, typed part of a row.
type Column struct {
	Name string
	Type Type
	Role Role
	// HeaderKey names the one header that a HeaderRole column holds. It is
	// empty if the column holds them all.
	HeaderKey string
}

// Schema is the columns of a source or a result, in order.
type Schema []Column

// Index returns the position of the first column with a name, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s, func(c Column) bool { return c.Name == name })
}

// Names returns the columns' names.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, c := range s {
		names[i] = c.Name
	}
	return names
}

// Fields returns the columns as the fields of a STRUCT.
func (s Schema) Fields() []Field {
	fields := make([]Field, len(s))
	for i, c := range s {
		fields[i] = Field{Name: c.Name, Type: c.Type}
	}
	return fields
}

// Keys returns the columns that live in a record's key.
func (s Schema) Keys() Schema { return s.withRole(KeyRole) }

// Values returns the columns that live in a record's value.
func (s Schema) Values() Schema { return s.withRole(ValueRole) }

// Headers returns the columns that live in a record's headers.
func (s Schema) Headers() Schema { return s.withRole(HeaderRole) }

func (s Schema) withRole(role Role) (columns Schema) {
	for i := range s {
		if s[i].Role == role {
			columns = append(columns, s[i])
		}
	}
	return columns
}

// String spells the schema as a query's header does: "`ID` STRING KEY, `N` BIGINT".
func (s Schema) String() string { return s.Spell(backticked) }

// Spell is String with the caller's way to write a name.
func (s Schema) Spell(name func(string) string) string {
	columns := make([]string, len(s))
	for i, c := range s {
		columns[i] = name(c.Name) + " " + c.Type.Spell(name) + c.roleSuffix()
	}
	return strings.Join(columns, ", ")
}

func (c Column) roleSuffix() string {
	switch {
	case c.Role == KeyRole:
		return " KEY"
	case c.Role == HeaderRole && c.HeaderKey == "":
		return " HEADERS"
	case c.Role == HeaderRole:
		return " HEADER('" + c.HeaderKey + "')"
	default:
		return ""
	}
}

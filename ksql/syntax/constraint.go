package syntax

import "ksqlworkbench/ksql/types"

// SpellConstraint returns what follows a column's type in a CREATE, such as PRIMARY KEY. It is empty for a value.
func SpellConstraint(column types.Column, inTable bool) string {
	switch {
	case column.Role == types.KeyRole && inTable:
		return string(PrimaryKey)
	case column.Role == types.KeyRole:
		return string(Key)
	case column.HeaderKey != "":
		return "HEADER(" + QuoteString(column.HeaderKey) + ")"
	case column.Role == types.HeaderRole:
		return string(AllHeaders)
	default:
		return ""
	}
}

// Role is that of a column with this constraint, or with none.
func (c Constraint) Role() types.Role {
	switch c {
	case Key, PrimaryKey:
		return types.KeyRole
	case AllHeaders, OneHeader:
		return types.HeaderRole
	default:
		return types.ValueRole
	}
}

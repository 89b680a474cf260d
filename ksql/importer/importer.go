// Package importer writes rows to a stream or table, on any server that a
// ksql.Client reaches. A Target takes one row, or deletes one key.
//
// No write is ever sent twice.
package importer

import "ksqlworkbench/ksql/importer/internal/fault"

// A Fault is something in a file, or in the options given for it, that keeps it from being imported.
type Fault = fault.Fault

// A Fix is a value for an option that would settle a Fault.
type Fix = fault.Fix

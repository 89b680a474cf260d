// Package profile works out the columns of data that has no schema.
//
// A [Shape] gathers values and gives a SQL type that reads them all. The type
// leaves room for values that it has not seen, and never loses a digit or a
// leading zero of those that it has.
//
// A [Sample] of a topic writes the CREATE STREAM or TABLE for it, and tries that
// statement or any other on its records. It is safe for concurrent use.
package profile

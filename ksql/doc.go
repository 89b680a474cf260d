// Package ksql is a client for ksqlDB's REST API.
//
// A [Client] stands for one server and is safe for concurrent use. Most programs use it with structs:
//
//   - [Pull], [First] and [Scan] read a result that ends.
//   - [Push] follows changes, and [Watch] gives a table's state and then its changes.
//   - [Insert], [Delete] and [Writer] write rows.
//   - [From], [SQL], [CreateStream] and [CreateTable] build statements, and [Exec] runs them.
//
// Below those are statements as text and rows as JSON. The server keeps no session, so a
// [Session] remembers SET, DEFINE and the last command, and sends them with each statement.
//
// Package [ksqlworkbench/ksql/ksqltest] runs all of this in a test, with no server.
//
// Callers can rely on the following:
//
//   - A statement is sent once. Nothing is retried, so no write is repeated.
//   - No call waits for ever, except for the next row of a push query or a PRINT.
//   - Rows are handed over as they arrive, with every digit that the server sent.
//   - A value goes between a column and a Go field exactly, or else is an [ErrValue].
//   - Cancelling a query's context ends the query on the server.
//   - A result that stops short is an error, [ErrQueryLost], and never a success.
//   - What the server refuses is an [*Error], with ksqlDB's code and the position of the fault.
//
// # Structs
//
// Each exported field is a column, and so is each of an embedded struct. Its name is the
// field's or the tag's, in upper case. If no column has that name, it matches one that differs
// in case and underscores. A field with no column, or a column with no field, is an [ErrMismatch].
//
//	type Order struct {
//		ID     int64       `ksql:"order_id,key"`        // KEY or PRIMARY KEY, in a CREATE
//		Price  apd.Decimal `ksql:",type=DECIMAL(10,2)"` // its type, in a CREATE
//		Region string      `ksql:"regionId,exact"`      // a name that keeps its case
//		Coupon *string     // nil is NULL
//		Seen   bool        `ksql:"-"` // no column
//		_      struct{}    `ksql:"*"` // other columns are not read, and are written as NULL
//	}
//
// These types go together. The first in each line is the one that CREATE declares.
//
//	bool                      BOOLEAN
//	int8 to int32, uint8, 16  INTEGER, BIGINT, a DECIMAL of scale 0
//	other integers            BIGINT, INTEGER, a DECIMAL of scale 0
//	float32, float64          DOUBLE, or any number that the float prints as
//	apd.Decimal               DECIMAL (give its type), INTEGER, BIGINT
//	string                    STRING, DECIMAL
//	a type that marshals      STRING, DECIMAL
//	  to text and back
//	[]byte                    BYTES
//	time.Time                 TIMESTAMP, DATE, BIGINT (milliseconds since 1970, as in ROWTIME)
//	time.Duration             TIME (since midnight)
//	slice, map, struct        ARRAY, MAP, STRUCT
//
// NULL needs a pointer, a slice or a map. Times are read in UTC. For reading only, an any or a
// [ksqlworkbench/ksql/types.Value] takes any column, a map[string]any takes any row or
// STRUCT, and a result with one column needs no struct, unless that column is a STRUCT.
package ksql

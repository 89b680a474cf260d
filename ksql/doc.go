// Package ksql is a client for ksqlDB's REST API.
//
// A [Client] stands for one server and is safe for concurrent use. The server
// keeps no session, so a [Session] remembers SET, DEFINE and the last command,
// and sends them with each statement.
//
// Callers can rely on the following:
//
//   - A statement is sent once. Nothing is retried, so no write is repeated.
//   - No call waits for ever, except for the next row of a push query or a PRINT.
//   - Rows are handed over as they arrive, with every digit that the server sent.
//   - Cancelling a query's context ends the query on the server.
//   - A result that stops short is an error, [ErrQueryLost], and never a success.
//   - What the server refuses is an [*Error], with ksqlDB's code and the position of the fault.
package ksql

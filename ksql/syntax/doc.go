// Package syntax scans, splits, parses and prints KSQL.
//
// The grammar is ksqlDB's, with nothing added. Every node keeps its span in
// the text it came from. After an error the parser skips to the next clause or
// semicolon, so callers get a partial tree together with the errors.
//
// Scan, Split and Classify never fail: they also serve text that only a newer
// server understands. All functions are safe for concurrent use.
package syntax

// Package export writes rows as CSV, JSON Lines or Markdown, for downloads and
// for the command line. The page writes the rows that it holds in the same way.
//
// Values arrive as the JSON that the server sent and are never parsed as
// numbers, so every digit is kept. A Format belongs to one goroutine.
package export

import (
	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/types"
)

// deletedName is the column or member that marks a row which was deleted.
const deletedName = "_deleted"

// A Format writes each row as it gets it, to a bufio.Writer. A write error
// sticks to that, so it is for the caller to find when it flushes.
type Format interface {
	// Begin starts a result. Deletes says that a row of it may be a delete.
	Begin(columns types.Schema, deletes bool)
	// Row writes a row, which has a JSON value for each column.
	Row(values [][]byte, deleted bool)
}

// Quote returns text as a JSON value.
func Quote(text string) []byte {
	var w jx.Writer
	w.Str(text)
	return w.Buf
}

// IsNull reports whether a JSON value is null.
func IsNull(value []byte) bool { return value[0] == 'n' }

// Text unquotes a string, and leaves any other JSON as it is.
func Text(value []byte) string {
	if value[0] == '"' {
		if text, err := jx.DecodeBytes(value).Str(); err == nil {
			return text
		}
	}
	return string(value)
}

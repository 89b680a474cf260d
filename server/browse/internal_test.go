package browse

import "ksqlworkbench/ksql/topic"

// SetReadAhead lets a test cross many reads with few records. It returns what undoes that.
func SetReadAhead(limit topic.Limit) (undo func()) {
	before := readAhead
	readAhead = limit
	return func() { readAhead = before }
}

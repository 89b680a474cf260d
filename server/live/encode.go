package live

import (
	"strconv"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/keying"
)

var null = []byte("null")

// encoder turns the server's rows into the browser's without decoding them.
// Its zero value is for a result with no keys.
type encoder struct {
	plan *keying.Plan
	// window is the part of the key by which rows expire, if they do.
	window *keying.Part
	// stamp is the position of stampColumn, if the result has it.
	stamp *int
}

func (e encoder) encode(row ksql.Row) Row {
	columns, encoded := row.Columns, Row{Deleted: row.Tombstone}
	if e.plan != nil {
		if row.Tombstone {
			columns = e.placeKey(columns)
		}
		encoded.Key = e.key(columns)
	}
	if e.window != nil {
		encoded.Window = millis(columns[e.window.InRows[0]])
	}
	if e.stamp != nil {
		encoded.Time = millis(columns[*e.stamp])
	}
	encoded.Values = pack(columns)
	return encoded
}

// millis reads a BIGINT, and NULL as 0.
func millis(value []byte) int64 {
	n, _ := strconv.ParseInt(string(value), 10, 64)
	return n
}

// placeKey moves a delete's key to the columns that hold it in other rows.
func (e encoder) placeKey(tombstone [][]byte) [][]byte {
	columns := make([][]byte, len(tombstone))
	for i := range columns {
		columns[i] = null
	}
	for _, part := range e.plan.Parts {
		for _, i := range part.InRows {
			columns[i] = tombstone[part.InDeletes]
		}
	}
	return columns
}

// key joins JSON values, which cannot run into one another.
func (e encoder) key(columns [][]byte) string {
	key := make([]byte, 0, 128)
	for _, part := range e.plan.Parts {
		key = append(append(key, columns[part.InRows[0]]...), ',')
	}
	return string(key)
}

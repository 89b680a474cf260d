package sources

import (
	"errors"
	"time"

	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/ksql/types"
)

// A Row is what was typed for a source's columns, by name. A column that is left out is NULL.
type Row struct {
	Values map[string]string `json:"values"`
	// Time is the row's time. If it is empty, the server takes its own clock.
	Time string `json:"time"`
}

// InsertSQL returns the statement that writes the row. An error is the user's to mend.
func (r Row) InsertSQL(target *importer.Target, zone *time.Location) (string, error) {
	row, err := importer.ParseRow(target.Columns, r.Values, zone)
	if err != nil {
		return "", err
	}
	rowTime, err := importer.ParseRow(types.Schema{{Name: "ROWTIME", Type: types.Of(types.Timestamp)}}, map[string]string{"ROWTIME": r.Time}, zone)
	if err != nil {
		return "", err
	}
	if rowTime[0].Int() < 0 {
		return "", errors.New("a row's time cannot be before 1970")
	}
	return target.InsertSQL(row, rowTime[0])
}

package engine

import (
	"encoding/binary"
	"encoding/json"

	"ksqlworkbench/ksql/store"
)

// This is format version 1 of the store.Offsets space. A key is the number of
// a query or connector (8 bytes, big-endian) and the index of a task (1 byte).
// A value is JSON: a query's one task has an input.Position for each source,
// and a connector's task the count of its records.

func progressKey(number int64, task int) []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(number)), byte(task))
}

func saveProgress(tx *store.Tx, number int64, task int, progress any) error {
	data, err := json.Marshal(progress)
	tx.Set(store.Offsets, progressKey(number, task), data)
	return err
}

// loadProgress leaves progress as it is if none was saved.
func loadProgress(s *store.Store, number int64, task int, progress any) error {
	data, found, err := s.Get(store.Offsets, progressKey(number, task))
	if !found {
		return err
	}
	return json.Unmarshal(data, progress)
}

func dropProgress(tx *store.Tx, number int64) {
	tx.DeleteRange(store.Offsets, store.Range{From: progressKey(number, 0), To: progressKey(number+1, 0)})
}

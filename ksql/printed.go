package ksql

import (
	"strconv"
	"strings"
)

// A PrintedRecord is a line of PRINT in its parts, each as the server spelled it.
type PrintedRecord struct {
	// Time is "N/A" for a record that has none, and Key and Value are [PrintedNull] where they are null.
	Time, Key, Value string
	Partition        int
}

// PrintedNull is how PRINT spells a null key or value.
const PrintedNull = "<null>"

// SplitPrinted takes apart a line from [Lines], and reports false for one that is no record.
// PRINT escapes nothing, so a key that holds ", value: " is taken to end there.
func SplitPrinted(line string) (PrintedRecord, bool) {
	const beforePartition = ", partition: "
	end := strings.LastIndex(line, beforePartition)
	if end < 0 {
		return PrintedRecord{}, false
	}
	partition, err := strconv.Atoi(line[end+len(beforePartition):])
	rest, hasTime := strings.CutPrefix(line[:end], string(recordStart))
	time, rest, _ := strings.Cut(rest, ", key: ")
	key, value, hasValue := strings.Cut(rest, ", value: ")
	if err != nil || !hasTime || !hasValue {
		return PrintedRecord{}, false
	}
	return PrintedRecord{time, key, value, partition}, true
}

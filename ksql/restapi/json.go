package restapi

import (
	"bytes"
	"encoding/json"

	"ksqlworkbench/ksql"
)

// appendJSON is for this package's own messages, which always encode.
func appendJSON(dst []byte, message any) []byte {
	buffer := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false) // Some clients cut a schema such as ARRAY<STRING> out of the raw text.
	if err := encoder.Encode(message); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

func mapList[From, To any](items []From, convert func(From) To) ksql.List[To] {
	list := make(ksql.List[To], len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

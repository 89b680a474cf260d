package serde

import (
	"slices"

	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// HeaderValue returns every header or, for a column that names one, the last of that name.
func HeaderValue(column types.Column, headers []topic.Header) types.Value {
	var all []types.Value
	var last types.Value
	for _, h := range headers {
		var value types.Value
		if h.Value != nil {
			value = types.NewBytes(slices.Clone(h.Value))
		}
		if column.HeaderKey == "" {
			all = append(all, types.NewStruct([]types.Value{types.NewString(h.Key), value}))
		} else if h.Key == column.HeaderKey {
			last = value
		}
	}
	if column.HeaderKey == "" {
		return types.NewArray(all)
	}
	return last
}

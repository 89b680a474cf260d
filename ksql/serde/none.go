package serde

import (
	"fmt"

	"ksqlworkbench/ksql/types"
)

// noColumns is the NONE format, and any other format that has nothing to carry.
type noColumns struct{}

func newNone(columns types.Schema) (layout, error) {
	if len(columns) > 0 {
		return nil, fmt.Errorf("the NONE format cannot carry column %s: it is for streams without a key", columns[0].Name)
	}
	return noColumns{}, nil
}

func (noColumns) encode(dst []byte, _ []types.Value) (out []byte, null bool, err error) {
	return dst, true, nil
}

func (noColumns) decoder([]bool) decodeFunc {
	return func([]byte, []types.Value) (bool, error) { return false, nil }
}

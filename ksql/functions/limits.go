package functions

import (
	"fmt"

	"ksqlworkbench/ksql/types"
)

// These limit the results that can be far larger than their arguments.
const (
	maxTextBytes   = 16 << 20
	maxArrayLength = 1_000_000

	textLimitDoc  = " A result of more than 16 MiB is NULL."
	arrayLimitDoc = " A result of more than 1,000,000 elements is NULL."
)

var (
	errTextLimit  = fmt.Errorf("the result is over the limit of %d MiB", maxTextBytes>>20)
	errArrayLimit = fmt.Errorf("the result is over the limit of %d elements", maxArrayLength)
)

func limitedText(text string) (types.Value, error) {
	if len(text) > maxTextBytes {
		return null, errTextLimit
	}
	return types.NewString(text), nil
}

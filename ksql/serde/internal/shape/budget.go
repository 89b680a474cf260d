package shape

import (
	"errors"
	"fmt"

	"ksqlworkbench/ksql/types"
)

// MaxDepth is how deep the values in a record can nest. It is Protobuf's limit in Java.
const MaxDepth = 100

var (
	errTooDeep  = errors.New("the record nests more than 100 deep")
	errTooLarge = errors.New("the record claims to hold far more than its size allows")
	errTooWide  = fmt.Errorf("the record's nested values take more memory than the limit of %d MiB", types.MaxSize>>20)
)

// A Budget keeps the cost of reading a record in proportion to its size. A few
// bytes can otherwise ask for billions of empty values.
type Budget struct{ steps, depth, fields int }

// NewBudget returns the budget for a record of some bytes.
func NewBudget(size int) Budget { return Budget{steps: 32*size + 1<<16} }

// Spend fails once the steps are used up.
func (b *Budget) Spend(steps int) error {
	if b.steps -= steps; b.steps < 0 {
		return errTooLarge
	}
	return nil
}

// Hold comes before a STRUCT is made. One with no bytes at all takes room for each field of its type.
func (b *Budget) Hold(fields int) error {
	if b.fields += fields; b.fields*(types.Value{}).Size() > types.MaxSize {
		return errTooWide
	}
	return nil
}

// Enter comes before a value that holds others, and Leave after it.
func (b *Budget) Enter() error {
	if b.depth++; b.depth > MaxDepth {
		return errTooDeep
	}
	return b.Spend(1)
}

// Leave undoes Enter, even one that failed.
func (b *Budget) Leave() { b.depth-- }

package shape

import (
	"fmt"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// A Conversion changes a value that is not NULL. A nil one leaves it as it is.
type Conversion func(types.Value) (types.Value, error)

// Apply converts v. NULL stays NULL.
func (c Conversion) Apply(v types.Value) (types.Value, error) {
	if c == nil || v.IsNull() {
		return v, nil
	}
	return c(v)
}

func convertArray(elem Conversion) Conversion {
	if elem == nil {
		return nil
	}
	return func(v types.Value) (_ types.Value, err error) {
		elems := make([]types.Value, len(v.Elems()))
		for i, e := range v.Elems() {
			if elems[i], err = elem.Apply(e); err != nil {
				return v, fmt.Errorf("element %d: %w", i+1, err)
			}
		}
		return types.NewArray(elems), nil
	}
}

func convertMap(key, value Conversion) Conversion {
	if key == nil && value == nil {
		return nil
	}
	return func(v types.Value) (_ types.Value, err error) {
		entries := make([]types.Entry, len(v.Entries()))
		for i, e := range v.Entries() {
			if entries[i].Key, err = key.Apply(e.Key); err == nil {
				entries[i].Value, err = value.Apply(e.Value)
			}
			if err != nil {
				return v, fmt.Errorf("key %q: %w", scalar.Excerpt([]byte(e.Key.String())), err)
			}
		}
		return types.NewMap(entries), nil
	}
}

// A move fills one field of a struct from a field of another.
type move struct {
	name     string
	from, to int
	convert  Conversion
}

func applyMoves(moves []move, from, to []types.Value) (err error) {
	for i := range moves {
		m := &moves[i]
		if to[m.to], err = m.convert.Apply(from[m.from]); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

func convertStruct(moves []move, fromSize, toSize int) Conversion {
	same := len(moves) == fromSize && fromSize == toSize
	for _, m := range moves {
		same = same && m.from == m.to && m.convert == nil
	}
	if same {
		return nil
	}
	return func(v types.Value) (types.Value, error) {
		fields := make([]types.Value, toSize)
		if err := applyMoves(moves, v.Fields(), fields); err != nil {
			return v, fmt.Errorf("field %w", err)
		}
		return types.NewStruct(fields), nil
	}
}

func fitDecimal(t types.Type) Conversion {
	return func(v types.Value) (types.Value, error) {
		if fitted, ok := scalar.Fit(v.Decimal(), &t); ok {
			return fitted, nil
		}
		return v, scalar.Mismatch(scalar.Excerpt([]byte(v.String())), &t)
	}
}

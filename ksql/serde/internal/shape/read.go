package shape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// A Reader fills a row of NULLs from a record's body. It belongs to one goroutine.
type Reader func(body []byte, row []types.Value) (null bool, err error)

// NewReader returns the reader of a record whose fields are the columns. It
// fails if a field's type cannot be read as its column's, whatever the value.
// A column that the message lacks is NULL.
func NewReader(m *Message, columns []types.Field, wanted []bool) (Reader, error) {
	if m.Shape.Kind != types.Struct {
		return nil, fmt.Errorf("the schema is a bare %s, not a record: a lone column can read it with WRAP_SINGLE_VALUE=false", m.Shape.Kind)
	}
	moves, err := readingMoves(m.Shape, columns)
	if err != nil {
		return nil, fmt.Errorf("column %w", err)
	}
	// A conversion can reject the record, so it runs for unwanted columns too.
	moves = slices.DeleteFunc(moves, func(m move) bool { return !wanted[m.to] && m.convert == nil })
	scratch := newRow(len(m.Shape.Fields), moves)
	return func(body []byte, row []types.Value) (bool, error) {
		v, err := m.Read(body, scratch)
		if err != nil || v.IsNull() {
			return err == nil, err
		}
		if err := applyMoves(moves, v.Fields(), row); err != nil {
			return false, fmt.Errorf("column %w", err)
		}
		for _, m := range moves {
			if !wanted[m.to] {
				row[m.to] = types.Value{}
			}
		}
		return false, nil
	}, nil
}

func newRow(fields int, moves []move) *Row {
	row := &Row{Fields: make([]types.Value, fields), Discard: slices.Repeat([]bool{true}, fields)}
	for _, m := range moves {
		row.Discard[m.from] = false
	}
	return row
}

// NewBareReader is like NewReader, for a record that is one column's value.
func NewBareReader(m *Message, column types.Field, wanted bool) (Reader, error) {
	convert, err := reading(m.Shape, column.Type)
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", column.Name, err)
	}
	return func(body []byte, row []types.Value) (bool, error) {
		v, err := m.Read(body, nil)
		if err == nil {
			v, err = convert.Apply(v)
		}
		if err != nil {
			return false, fmt.Errorf("column %s: %w", column.Name, err)
		}
		if wanted {
			row[0] = v
		}
		return false, nil
	}, nil
}

// storedAs gives the integer that a date or a time is kept in.
func storedAs(k types.Kind) types.Kind {
	switch k {
	case types.Date, types.Time:
		return types.Integer
	case types.Timestamp:
		return types.Bigint
	default:
		return k
	}
}

// readsAs holds ksqlDB's coercions: an integer widens, dates and times are
// their integers, and those and booleans can be text.
func readsAs(from, to types.Kind) bool {
	switch from, to = storedAs(from), storedAs(to); to {
	case types.Bigint:
		return from == types.Integer || from == types.Bigint
	case types.String:
		return from == types.String || from == types.Boolean || from == types.Integer || from == types.Bigint
	default:
		return from == to
	}
}

func reading(from *Node, to types.Type) (Conversion, error) {
	switch {
	case from.Kind == types.Null:
		return nil, nil
	case !readsAs(from.Kind, to.Kind):
		return nil, fmt.Errorf("the record's schema has a %s here, which cannot be read as %s", from.Kind, to.Kind)
	case to.Kind.Nested():
		return readingNested(from, to)
	case to.Kind == types.Decimal:
		return fitDecimal(to), nil
	case from.Kind == to.Kind && to.Kind != types.Time:
		return nil, nil
	case to.Kind == types.String:
		return asText, nil
	default:
		return asWhole(to), nil
	}
}

func readingNested(from *Node, to types.Type) (Conversion, error) {
	if to.Kind == types.Struct {
		moves, err := readingMoves(from, to.Fields)
		if err != nil {
			return nil, fmt.Errorf("field %w", err)
		}
		return convertStruct(moves, len(from.Fields), len(to.Fields)), nil
	}
	elem, err := reading(from.Elem, *to.Elem)
	if err != nil || to.Kind == types.Array {
		return convertArray(elem), err
	}
	key, err := reading(from.Key, *to.Key)
	return convertMap(key, elem), err
}

func readingMoves(from *Node, to []types.Field) ([]move, error) {
	var moves []move
	find := from.finder()
	for i, f := range to {
		place, found := find(f.Name)
		if !found {
			continue
		}
		convert, err := reading(from.Fields[place].Type, f.Type)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		moves = append(moves, move{name: f.Name, from: place, to: i, convert: convert})
	}
	return moves, nil
}

// finder finds a field by its exact name or, failing that, in any letter case.
func (n *Node) finder() func(name string) (place int, found bool) {
	exact, folded := map[string]int{}, map[string]int{}
	for i, f := range n.Fields {
		exact[f.Name], folded[strings.ToUpper(f.Name)] = i, i
	}
	return func(name string) (place int, found bool) {
		if place, found = exact[name]; !found {
			place, found = folded[strings.ToUpper(name)]
		}
		return place, found
	}
}

func asText(v types.Value) (types.Value, error) {
	if v.Kind().Temporal() {
		return types.NewString(strconv.FormatInt(v.Int(), 10)), nil
	}
	return types.NewString(v.String()), nil
}

func asWhole(t types.Type) Conversion {
	return func(v types.Value) (types.Value, error) {
		if whole, ok := scalar.Whole(v.Int(), t.Kind); ok {
			return whole, nil
		}
		return v, scalar.Mismatch(strconv.FormatInt(v.Int(), 10), &t)
	}
}

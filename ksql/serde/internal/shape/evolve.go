package shape

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ksqlworkbench/ksql/types"
)

// Promotions lists, for a kind in an old schema, the others that it may become.
type Promotions map[types.Kind][]types.Kind

// CheckBackward says why next cannot read all that previous can write. Fields
// may go, and may come if they are not required. The names of records play no
// part, except to pair the messages of schemas that have an index.
func CheckBackward(next, previous Schema, allowed Promotions) error {
	e := evolution{allowed: allowed, seen: map[[2]*Node]bool{}}
	if len(next) > 0 && len(next[0].Index) == 0 {
		return e.check(next[0].Shape, previous[0].Shape)
	}
	for _, m := range next {
		if old, ok := previous.Named(m.Name); ok {
			if err := e.check(m.Shape, old.Shape); err != nil {
				return err
			}
		}
	}
	return nil
}

type evolution struct {
	allowed Promotions
	seen    map[[2]*Node]bool
}

func (e evolution) check(next, previous *Node) error {
	pair := [2]*Node{next, previous}
	if next == nil || e.seen[pair] {
		return nil
	}
	e.seen[pair] = true
	if next.Enum != previous.Enum {
		return errors.New("only one of the two is an enum")
	}
	if next.Kind == types.Map && previous.Kind == types.Array && len(previous.Elem.Fields) == 2 {
		// A derived schema writes a MAP as an array of entries.
		entry := previous.Elem.Fields
		return cmp.Or(e.check(next.Key, entry[0].Type), e.check(next.Elem, entry[1].Type))
	}
	if next.Kind != previous.Kind {
		from, to := storedAs(previous.Kind), storedAs(next.Kind)
		if from == to || slices.Contains(e.allowed[from], to) {
			return nil
		}
		return fmt.Errorf("its type changes from %s to %s", previous.Kind, next.Kind)
	}
	if err := e.checkFields(next, previous); err != nil {
		return err
	}
	if err := e.check(next.Key, previous.Key); err != nil {
		return err
	}
	return e.check(next.Elem, previous.Elem)
}

func (e evolution) checkFields(next, previous *Node) error {
	before := map[string]Field{}
	for _, f := range previous.Fields {
		before[f.Tag] = f
	}
	for _, f := range next.Fields {
		old, existed := before[f.Tag]
		switch {
		case !existed && f.Required():
			return fmt.Errorf("field %s is new, and has no default", f.Name)
		case !existed:
			continue
		case old.Optional && !f.Optional:
			return fmt.Errorf("field %s is no longer optional", f.Name)
		}
		if err := e.check(f.Type, old.Type); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

package jsonschema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/serde/internal/shape"
	"ksqlworkbench/ksql/types"
)

var errNotJSON = errors.New("what follows the schema id is not JSON")

type reader struct {
	budget shape.Budget
	// unknown counts the members that no property was found for.
	unknown int
}

// Read implements [shape.Coder].
func (n *node) Read(body []byte, row *shape.Row) (types.Value, error) {
	if !utf8.Valid(body) {
		return types.Value{}, errNotJSON
	}
	r := reader{budget: shape.NewBudget(len(body))}
	v, err := r.all(n, body, row)
	switch {
	case err == nil:
		return v, nil
	case jx.Valid(body):
		return types.Value{}, err
	default:
		return types.Value{}, errNotJSON
	}
}

// Text implements [shape.Coder].
func (*node) Text(body []byte) (string, error) {
	var text bytes.Buffer
	if !utf8.Valid(body) || json.Compact(&text, body) != nil {
		return "", errNotJSON
	}
	return text.String(), nil
}

func (r *reader) all(n *node, data []byte, row *shape.Row) (types.Value, error) {
	in := jx.GetDecoder()
	defer jx.PutDecoder(in)
	in.ResetBytes(data)
	return r.value(n, in, row)
}

func (r *reader) value(n *node, in *jx.Decoder, row *shape.Row) (types.Value, error) {
	found, kind := in.Next(), n.shape.Kind
	if found == jx.Null || kind == types.Null {
		return types.Value{}, in.Skip()
	}
	if kind.Nested() {
		defer r.budget.Leave()
		if err := cmp.Or(r.budget.Enter(), r.budget.Hold(len(n.children))); err != nil {
			return types.Value{}, err
		}
	}
	switch {
	case found == jx.Array && (kind == types.Array || n.entries):
		return r.array(n, in)
	case found == jx.Object && kind == types.Map && !n.entries:
		return r.members(n, in)
	case found == jx.Object && kind == types.Struct && !n.union:
		return r.object(n, in, row)
	}
	raw, err := in.Raw()
	switch {
	case err != nil:
		return types.Value{}, err
	case n.union:
		return r.union(n, raw)
	default:
		return n.readScalar(raw)
	}
}

func (n *node) mismatch(raw []byte) error {
	return fmt.Errorf("%s is not the %s that the record's schema has", scalar.Excerpt(raw), n.shape.Kind)
}

func (r *reader) array(n *node, in *jx.Decoder) (types.Value, error) {
	var elems []types.Value
	items, err := in.ArrIter()
	for err == nil && items.Next() {
		var elem types.Value
		elem, err = r.value(n.items, in, nil)
		elems = append(elems, elem)
	}
	if err != nil {
		return types.Value{}, fmt.Errorf("element %d: %w", len(elems), err)
	}
	if !n.entries {
		return types.NewArray(elems), items.Err()
	}
	entries := make([]types.Entry, len(elems))
	for i, elem := range elems {
		if elem.IsNull() {
			return types.Value{}, errors.New("a map's entry is null")
		}
		entries[i] = types.Entry{Key: elem.Fields()[n.items.places["key"]], Value: elem.Fields()[n.items.places["value"]]}
	}
	return shape.NewMap(entries), items.Err()
}

func (r *reader) members(n *node, in *jx.Decoder) (types.Value, error) {
	members, err := in.ObjIter()
	if err != nil {
		return types.Value{}, err
	}
	var entries []types.Entry
	for members.Next() {
		e := types.Entry{Key: scalar.Text(members.Key())}
		if e.Value, err = r.value(n.items, in, nil); err != nil {
			return types.Value{}, fmt.Errorf("key %q: %w", scalar.Excerpt([]byte(e.Key.Text())), err)
		}
		entries = append(entries, e)
	}
	return shape.NewMap(entries), members.Err()
}

func (r *reader) object(n *node, in *jx.Decoder, scratch *shape.Row) (types.Value, error) {
	members, err := in.ObjIter()
	if err != nil {
		return types.Value{}, err
	}
	row := scratch.Or(len(n.children))
	for next := 0; members.Next(); next++ {
		i, known := n.place(members.Key(), next)
		switch {
		case !known:
			r.unknown++
			err = in.Skip()
		case row.Discards(i) && n.children[i].scalar.Kind == types.String && in.Next() == jx.String:
			row.Fields[i], err = types.NewString(""), in.Skip()
		default:
			if row.Fields[i], err = r.value(n.children[i], in, nil); err != nil {
				err = fmt.Errorf("field %s: %w", n.shape.Fields[i].Name, err)
			}
		}
		if err != nil {
			return types.Value{}, err
		}
	}
	if err := members.Err(); err != nil {
		return types.Value{}, err
	}
	return types.NewStruct(row.Fields), n.complete(row.Fields)
}

// place tries the likely property first, which saves hashing the name.
func (n *node) place(name []byte, likely int) (i int, known bool) {
	if likely < len(n.children) && n.shape.Fields[likely].Name == string(name) {
		return likely, true
	}
	i, known = n.places[string(name)]
	return i, known
}

func (n *node) complete(values []types.Value) error {
	for i := range values {
		f := &n.shape.Fields[i]
		if values[i] = f.Or(values[i]); values[i].IsNull() && !f.Optional && f.Type.Kind != types.Null {
			return fmt.Errorf("field %s: %w", f.Name, shape.ErrMissing)
		}
	}
	return nil
}

// union chooses the first branch that leaves the fewest members unread.
func (r *reader) union(n *node, raw []byte) (types.Value, error) {
	var best types.Value
	before, fewest := r.unknown, 0
	for i, branch := range n.children {
		if err := r.budget.Spend(1 + len(raw)/8); err != nil {
			return types.Value{}, err
		}
		r.unknown = 0
		if v, err := r.all(branch, raw, nil); err == nil && !v.IsNull() && (best.IsNull() || r.unknown < fewest) {
			best, fewest = shape.Branch(len(n.children), i, v), r.unknown
			if fewest == 0 {
				break
			}
		}
	}
	if r.unknown = before + fewest; best.IsNull() {
		return best, fmt.Errorf("%s fits none of the schema's alternatives", scalar.Excerpt(raw))
	}
	return best, nil
}

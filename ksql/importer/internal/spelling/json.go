package spelling

import (
	"fmt"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/types"
)

var jsonShapes = map[types.Kind]jx.Type{types.Array: jx.Array, types.Map: jx.Object, types.Struct: jx.Object}

// ParseJSON reads valid JSON as a value of a type. A string is read as Parse
// reads it, and anything can be a STRING.
func (c *Conventions) ParseJSON(raw string, t types.Type) (types.Value, error) {
	d := jx.DecodeStr(raw)
	switch next := d.Next(); {
	case next == jx.Null:
		return types.Value{}, nil
	case next == jx.String:
		text, err := d.Str()
		if err != nil {
			return types.Value{}, err
		}
		return c.Parse(text, t)
	case next == jx.Number && t.Kind.Numeric():
		return fitNumber(raw, t)
	case next == jx.Number && t.Kind.Temporal():
		pointed := *c
		pointed.Decimal = Point
		return pointed.Parse(raw, t)
	case !t.Kind.Nested():
		return c.Parse(raw, t)
	case next != jsonShapes[t.Kind]:
		return types.Value{}, notNested(raw, t)
	case t.Kind == types.Array:
		return c.array(d, *t.Elem)
	case t.Kind == types.Map:
		return c.entries(d, t)
	default:
		return c.fields(d, t)
	}
}

func (c *Conventions) parseNested(text string, t types.Type) (types.Value, error) {
	if text[0] == '"' || !jx.Valid([]byte(text)) {
		return types.Value{}, notNested(text, t)
	}
	return c.ParseJSON(text, t)
}

func notNested(text string, t types.Type) error {
	return fault.New("%s is not a JSON %s, which %s is written as", fault.Quote(text), jsonShapes[t.Kind], t.Kind)
}

// member reads the next value, whose place a fault then names.
func (c *Conventions) member(d *jx.Decoder, t types.Type, place any) (types.Value, error) {
	d.Next() // Passes the space before the value.
	raw, err := d.Raw()
	if err != nil {
		return types.Value{}, err
	}
	v, err := c.ParseJSON(string(raw), t)
	if err != nil {
		f := fault.Of(err)
		f.Cause = fmt.Sprintf("in %#v, %s", place, f.Cause)
		return v, f
	}
	return v, nil
}

// item names a place in an array.
type item int

func (i item) GoString() string { return fmt.Sprint("item ", int(i)) }

func (c *Conventions) array(d *jx.Decoder, elem types.Type) (types.Value, error) {
	var elems []types.Value
	err := d.Arr(func(d *jx.Decoder) error {
		v, err := c.member(d, elem, item(len(elems)+1))
		elems = append(elems, v)
		return err
	})
	return types.NewArray(elems), unwrapped(err)
}

func (c *Conventions) entries(d *jx.Decoder, t types.Type) (types.Value, error) {
	var entries []types.Entry
	seen := map[string]bool{}
	err := d.Obj(func(d *jx.Decoder, name string) error {
		key, err := c.Parse(name, *t.Key)
		switch {
		case err != nil:
			return err
		case key.IsNull():
			return fault.New("%s cannot be a MAP's key", fault.Quote(name))
		case seen[key.String()]:
			return fault.New("the key %s is there twice", fault.Quote(name))
		}
		seen[key.String()] = true
		v, err := c.member(d, *t.Elem, name)
		entries = append(entries, types.Entry{Key: key, Value: v})
		return err
	})
	return types.NewMap(entries), unwrapped(err)
}

func (c *Conventions) fields(d *jx.Decoder, t types.Type) (types.Value, error) {
	values, names := make([]types.Value, len(t.Fields)), make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	err := d.Obj(func(d *jx.Decoder, name string) (err error) {
		switch i := FindName(names, name); {
		case i >= 0 && !values[i].IsNull():
			return fault.New("two members would fill the field %s", names[i])
		case i >= 0:
			values[i], err = c.member(d, t.Fields[i].Type, name)
			return err
		case c.Unknown != nil:
			c.Unknown(name)
		}
		return d.Skip()
	})
	return types.NewStruct(values), unwrapped(err)
}

// unwrapped takes off the words that jx puts around a callback's error.
func unwrapped(err error) error {
	if err == nil {
		return nil
	}
	return fault.Of(err)
}

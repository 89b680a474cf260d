package browse

import (
	"context"
	"slices"

	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// inferenceSample is how many records give the columns that no source declares.
const inferenceSample = 1000

// A group is columns of a filter that are decoded together.
type group struct {
	columns types.Schema
	open    func(wanted []bool) (filler, error)
}

// A filler sets a value for each column of its group.
type filler func(r *topic.Record, values []types.Value) error

// groups returns the columns that a filter can name. Where names clash, the earlier keeps its own.
func (t *Topic) groups(ctx context.Context, v *view) (groups []group, err error) {
	var keys, values [][]byte
	if v.key.infers() || v.value.infers() {
		if keys, values, err = t.sample(ctx, inferenceSample); err != nil {
			return nil, err
		}
	}
	groups = []group{v.value.fields(values), v.key.fields(keys), headerColumns(v.headers)}
	for _, s := range []*side{v.key, v.value} {
		if !slices.ContainsFunc(groups, func(g group) bool { return g.columns.Index(s.wholeName()) >= 0 }) {
			groups = append(groups, s.asShown())
		}
	}
	return append(groups, headerMap()), nil
}

func (s *side) infers() bool { return s.columns == nil && (s.format.showsJSON() || s.format == Mixed) }

func (s *side) wholeName() string {
	if s.role == types.KeyRole {
		return "ROWKEY"
	}
	return "ROWVAL"
}

func (s *side) bytesOf(r *topic.Record) []byte {
	if s.role == types.KeyRole {
		return r.Key
	}
	return r.Value
}

// fields returns a source's columns, or else those that a sample suggests.
func (s *side) fields(sample [][]byte) group {
	switch kind, isNumber := numberKinds[s.format]; {
	case s.columns != nil:
		return s.decoded(s.declared, s.columns, nil)
	case isNumber:
		return s.decoded(serde.Format{Name: serde.Kafka}, types.Schema{{Name: s.wholeName(), Type: types.Of(kind)}}, nil)
	case s.format.hasSchema():
		return s.inferred(sample, s.reader(s.format))
	case s.infers():
		return s.inferred(sample, nil)
	default:
		return group{}
	}
}

// inferred takes JSON, or what toJSON makes JSON of.
func (s *side) inferred(sample [][]byte, toJSON reader) group {
	var shape profile.Shape
	for _, data := range sample {
		if text, err := s.body(data, toJSON); err == nil {
			_ = shape.AddJSON(text) // What is not JSON has no say in the columns.
		}
	}
	format, columns := serde.Format{Name: serde.JSON}, shape.Columns()
	if len(columns) == 0 && s.format != Mixed {
		format.WrapSingleValue, columns = new(false), types.Schema{{Name: s.wholeName(), Type: shape.Type()}}
	}
	return s.decoded(format, columns, toJSON)
}

// body returns a key without its window, or a value, after convert if that is not nil.
func (s *side) body(data []byte, convert reader) ([]byte, error) {
	if data == nil {
		return nil, nil
	}
	data, _, err := s.cutWindow(data, s.window)
	if err != nil || convert == nil {
		return data, err
	}
	return convert(data)
}

func (s *side) decoded(format serde.Format, columns types.Schema, convert reader) group {
	return group{columns, func(wanted []bool) (filler, error) {
		if format.UsesRegistry() && s.place.Registry == nil {
			return nil, s.checkSchemas(s.format)
		}
		codec, err := s.place.Codec(format, columns)
		if err != nil {
			return nil, err
		}
		decoder := codec.Decoder(wanted)
		return func(r *topic.Record, values []types.Value) error {
			data, err := s.body(s.bytesOf(r), convert)
			if err == nil {
				_, err = decoder.Decode(data, values)
			}
			return err
		}, nil
	}}
}

// asShown is a column of the whole text, which every record has, decodable or not.
func (s *side) asShown() group {
	return always(types.Schema{{Name: s.wholeName(), Type: types.Of(types.String)}}, func(r *topic.Record, values []types.Value) {
		values[0] = textOf(s.show(s.bytesOf(r), WholeLength))
	})
}

func headerColumns(columns types.Schema) group {
	return always(columns, func(r *topic.Record, values []types.Value) {
		for i, column := range columns {
			values[i] = serde.HeaderValue(column, r.Headers)
		}
	})
}

// headerMap has the last header of each name.
func headerMap() group {
	text := types.Of(types.String)
	return always(types.Schema{{Name: "ROWHEADERS", Type: types.MapOf(text, text)}}, func(r *topic.Record, values []types.Value) {
		var entries []types.Entry
		seen := map[string]bool{}
		for _, h := range slices.Backward(r.Headers) {
			if !seen[h.Key] {
				seen[h.Key] = true
				entries = append(entries, types.Entry{Key: types.NewString(h.Key), Value: textOf(plain(h.Value, WholeLength))})
			}
		}
		values[0] = types.NewMap(entries)
	})
}

// always is a group that cannot fail.
func always(columns types.Schema, fill func(*topic.Record, []types.Value)) group {
	return group{columns, func([]bool) (filler, error) {
		return func(r *topic.Record, values []types.Value) error {
			fill(r, values)
			return nil
		}, nil
	}}
}

func textOf(d *Datum) types.Value {
	if d == nil {
		return types.Value{}
	}
	return types.NewString(d.Text)
}

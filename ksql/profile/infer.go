package profile

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/types"
)

// The names of a key and of a value that have none of their own, as ksqlDB gives them.
const (
	rowKey = "ROWKEY"
	rowVal = "ROWVAL"
)

// draft works out the value first, since the key's columns must not take its names.
func (s *Sample) draft() *draft {
	d := &draft{topic: s.Topic, window: s.Window, remarks: remarks{}}
	var keys, values [][]byte
	var starts []int64
	for _, r := range s.Records {
		if r.Value != nil {
			values = append(values, r.Value)
		}
		if key, start, err := cutWindow(r.Key, s.Window); r.Key != nil && err == nil {
			keys, starts = append(keys, key), append(starts, start)
		}
	}
	place := serde.Place{Registry: s.Registry, Topic: s.Topic}
	d.value = inference{d, place, s.Value, values, types.ValueRole, rowVal}.side()
	if len(keys) == 0 {
		d.window = plan.Windowing{}
		return d
	}
	d.key = inference{d, place, s.Key, keys, types.KeyRole, FreeName(rowKey, d.value.columns)}.side()
	d.guessWindowSize(starts)
	return d
}

// An inference finds the columns of the keys or of the values.
type inference struct {
	*draft
	place serde.Place
	Encoding
	data [][]byte
	role types.Role
	// lone is the name for one column that holds the whole.
	lone string
}

func (in inference) side() side {
	switch {
	case in.Format.UsesRegistry():
		return in.registered()
	case in.Format.Name == serde.JSON:
		return in.json()
	case in.Format.Name == serde.Delimited:
		return in.delimited()
	case in.Columns != nil:
		return side{format: in.Format, columns: in.Columns}
	default:
		return in.kafka()
	}
}

var kafkaRemarks = map[types.Kind]string{
	types.Integer: "4 bytes, big endian",
	types.Bigint:  "8 bytes, big endian",
	types.Double:  "8 bytes, big endian",
	types.Bytes:   "Kept as bytes, and shown in base64",
	types.String:  "Some are not UTF-8, which only BYTES would keep whole",
}

func (in inference) kafka() side {
	kind, allText := in.Kind, !slices.ContainsFunc(in.data, func(data []byte) bool { return !utf8.Valid(data) })
	switch {
	case kind != types.Null:
	case allText:
		kind = types.String
	default:
		kind = types.Bytes
	}
	if kind != types.String || !allText {
		in.remarks.add(in.lone, kafkaRemarks[kind])
	}
	return side{format: serde.Format{Name: serde.Kafka}, columns: types.Schema{{Name: in.lone, Type: types.Of(kind)}}}
}

// json makes columns of members if most are objects, so that a stray number is a failure and not the end of all columns.
func (in inference) json() side {
	var records, all Shape
	valid := 0
	for _, data := range in.data {
		var one Shape
		if one.AddJSON(data) != nil || one.kinds == 0 {
			continue
		}
		valid++
		if all.merge(&one); one.kinds == objects {
			records.merge(&one)
		}
	}
	whole := &all
	if 2*records.object.count >= valid {
		whole = &records
	}
	if in.role == types.KeyRole {
		return in.jsonKey(whole)
	}
	if members := whole.Members(); whole.kinds == objects && len(members) > 0 && !whole.object.keysAreData() {
		in.noteUnreadable(whole)
		return in.fromMembers(members)
	}
	bare := in.asOne(whole)
	bare.format.WrapSingleValue = new(false)
	return bare
}

// jsonKey makes a STRUCT of an object with one member, since ksqlDB reads a lone key column bare.
func (in inference) jsonKey(whole *Shape) side {
	members := whole.Members()
	unreadable, _ := whole.Unreadable()
	taken := func(m Member) bool { return in.value.columns.Index(m.Name) >= 0 }
	switch {
	case whole.Type().Contains(types.Map):
		in.note("A key cannot hold a MAP, so the keys are read as text.")
		return in.kafka()
	case whole.kinds == objects && len(members) > 1 && len(unreadable) == 0 && !slices.ContainsFunc(members, taken):
		return in.fromMembers(members)
	default:
		return in.asOne(whole)
	}
}

func (in inference) fromMembers(members []Member) side {
	s := side{format: serde.Format{Name: serde.JSON}}
	for _, m := range members {
		s.columns = append(s.columns, types.Column{Name: m.Name, Type: m.Shape.Type()})
		in.remarks.describe(m.Name, m)
	}
	return s
}

func (in inference) asOne(whole *Shape) side {
	return in.fromMembers([]Member{{Name: in.lone, Shape: whole}})
}

func (in inference) noteUnreadable(records *Shape) {
	if keys, _ := records.Unreadable(); len(keys) > 0 {
		for i, key := range keys {
			keys[i] = strconv.Quote(excerpt(key))
		}
		in.note("Left out, because no column can have such a name: %s.", strings.Join(keys, ", "))
	}
}

// registered tries the topic's subject and then the newest record's own schema, by which names keep their case.
func (in inference) registered() side {
	formats := []serde.Format{{Name: in.Format.Name}}
	if in.place.Registry == nil {
		return side{format: formats[0], registered: true}
	}
	if i := slices.IndexFunc(in.data, func(data []byte) bool { return len(data) > 4 && data[0] == 0 }); i >= 0 {
		formats = append(formats, serde.Format{Name: in.Format.Name, SchemaID: int(binary.BigEndian.Uint32(in.data[i][1:]))})
	}
	for _, format := range formats {
		columns, _, err := in.place.Infer(format, in.role)
		if err != nil && in.role == types.ValueRole {
			format.WrapSingleValue = new(false)
			columns, _, err = in.place.Infer(format, in.role)
		}
		if err == nil && in.canName(columns) {
			return side{format: format, columns: columns, registered: true}
		}
	}
	return side{format: formats[0], registered: true} // Trying the statement says what is wrong.
}

func (in inference) canName(columns types.Schema) bool {
	for i, c := range columns {
		if FreeName(c.Name, slices.Concat(in.value.columns, columns[:i])) != c.Name {
			return false
		}
	}
	return true
}

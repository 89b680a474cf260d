package datagen

import (
	"math/rand/v2"
	"strconv"

	"ksqlworkbench/ksql/types"
)

// namespace is that of every record in the connector's schemas.
const namespace = "ksql"

// A quickstart is one kind of sample record.
type quickstart struct {
	// The field is the whole value, and has the quickstart's name.
	field
	key string
}

type field struct {
	name string
	kind types.Kind
	// generate is given the number of records that came before.
	generate func(random *rand.Rand, count int64) types.Value
	// fields are those of a STRUCT.
	fields []field
}

const firstMillis, lastMillis = 1487715775521, 1519273364599

var quickstarts = map[string]quickstart{
	"users": {key: "userid", field: record("users",
		between("registertime", types.Bigint, firstMillis, lastMillis),
		numbered("userid", "User_", 1, 9),
		numbered("regionid", "Region_", 1, 9),
		oneOf("gender", "MALE", "FEMALE", "OTHER"),
	)},
	"pageviews": {key: "viewtime", field: record("pageviews",
		counter("viewtime", types.Bigint, 1, 10),
		numbered("userid", "User_", 1, 9),
		numbered("pageid", "Page_", 10, 99),
	)},
	"ratings": {key: "rating_id", field: record("ratings",
		counter("rating_id", types.Bigint, 1, 1),
		between("user_id", types.Integer, -1, 19),
		between("stars", types.Integer, 1, 4),
		between("route_id", types.Integer, 1, 9998),
		counter("rating_time", types.Bigint, 1, 12),
		oneOf("channel", "web", "iOS", "ios", "iOS-test", "android"),
		oneOf("message", reviews...),
	)},
	"orders": {key: "orderid", field: record("orders",
		between("ordertime", types.Bigint, firstMillis, lastMillis),
		counter("orderid", types.Integer, 0, 1),
		numbered("itemid", "Item_", 1, 999),
		fraction("orderunits", 0.1, 10),
		record("address",
			withDigits("city", "City_"),
			withDigits("state", "State_"),
			between("zipcode", types.Bigint, 10000, 99998),
		),
	)},
}

var reviews = []string{
	"left on time and landed early",
	"my suitcase is having a longer holiday than I am",
	"the crew found us two seats together, thank you",
	"three gate changes in one hour",
	"good coffee, for once",
	"no room for my knees",
	"boarding was quick and calm",
	"the wifi worked until I paid for it",
	"fine",
	"missed my connection, and nobody was at the desk",
	"lovely view of the mountains from 14A",
}

func (f field) sqlType() types.Type {
	t := types.Of(f.kind)
	for _, inner := range f.fields {
		t.Fields = append(t.Fields, types.Field{Name: inner.name, Type: inner.sqlType()})
	}
	return t
}

// columns returns a STRUCT's fields.
func (f field) columns() types.Schema {
	columns := make(types.Schema, len(f.fields))
	for i, inner := range f.fields {
		columns[i] = types.Column{Name: inner.name, Type: inner.sqlType()}
	}
	return columns
}

func record(name string, fields ...field) field {
	return field{name: name, kind: types.Struct, fields: fields, generate: func(random *rand.Rand, count int64) types.Value {
		values := make([]types.Value, len(fields))
		for i, f := range fields {
			values[i] = f.generate(random, count)
		}
		return types.NewStruct(values)
	}}
}

func between(name string, kind types.Kind, low, high int64) field {
	return field{name: name, kind: kind, generate: func(random *rand.Rand, _ int64) types.Value {
		return types.NewWhole(kind, low+random.Int64N(high-low+1))
	}}
}

func fraction(name string, low, below float64) field {
	return field{name: name, kind: types.Double, generate: func(random *rand.Rand, _ int64) types.Value {
		return types.NewDouble(low + random.Float64()*(below-low))
	}}
}

func counter(name string, kind types.Kind, first, step int64) field {
	return field{name: name, kind: kind, generate: func(_ *rand.Rand, count int64) types.Value {
		return types.NewWhole(kind, first+count*step)
	}}
}

// withDigits follows a prefix with up to two digits, neither of them 0.
func withDigits(name, prefix string) field {
	return field{name: name, kind: types.String, generate: func(random *rand.Rand, _ int64) types.Value {
		text := []byte(prefix)
		for range random.IntN(3) {
			text = append(text, byte('1'+random.IntN(9)))
		}
		return types.NewString(string(text))
	}}
}

func numbered(name, prefix string, low, high int) field {
	var choices []string
	for n := low; n <= high; n++ {
		choices = append(choices, prefix+strconv.Itoa(n))
	}
	return oneOf(name, choices...)
}

func oneOf(name string, choices ...string) field {
	return field{name: name, kind: types.String, generate: func(random *rand.Rand, _ int64) types.Value {
		return types.NewString(choices[random.IntN(len(choices))])
	}}
}

package datagen

import (
	"math/rand/v2"
	"strconv"

	"ksqlworkbench/ksql/types"
)

// A quickstart is one kind of sample record.
type quickstart struct {
	name   string
	key    string
	fields []field
}

type field struct {
	name string
	kind types.Kind
	// generate is given the number of records that came before.
	generate func(random *rand.Rand, count int64) types.Value
}

var quickstarts = map[string]*quickstart{
	"users": {name: "users", key: "userid", fields: []field{
		between("registertime", 1487715775521, 1519273364599),
		numbered("userid", "User_", 1, 9),
		numbered("regionid", "Region_", 1, 9),
		oneOf("gender", "MALE", "FEMALE", "OTHER"),
	}},
	"pageviews": {name: "pageviews", key: "viewtime", fields: []field{
		counter("viewtime", 1, 10),
		numbered("userid", "User_", 1, 9),
		numbered("pageid", "Page_", 10, 99),
	}},
}

func (q *quickstart) columns() types.Schema {
	columns := make(types.Schema, len(q.fields))
	for i, f := range q.fields {
		columns[i] = types.Column{Name: f.name, Type: types.Of(f.kind)}
	}
	return columns
}

func between(name string, low, high int64) field {
	return field{name, types.Bigint, func(random *rand.Rand, _ int64) types.Value {
		return types.NewBigint(low + random.Int64N(high-low+1))
	}}
}

func counter(name string, first, step int64) field {
	return field{name, types.Bigint, func(_ *rand.Rand, count int64) types.Value {
		return types.NewBigint(first + count*step)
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
	return field{name, types.String, func(random *rand.Rand, _ int64) types.Value {
		return types.NewString(choices[random.IntN(len(choices))])
	}}
}

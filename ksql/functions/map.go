package functions

import (
	"slices"

	"ksqlworkbench/ksql/types"
)

const (
	entryValues = "INT|BIGINT|DOUBLE|BOOLEAN|VARCHAR"
	mapOrderDoc = " A map has no order to rely on."
)

var mapFunctions = family(Scalar, "MAP",
	define("AS_MAP", "A map from an array of keys and one of values. A key with no value gets NULL, and the last of equal keys wins.").
		takes("keys ARRAY<VARCHAR>, values ARRAY<T> -> MAP<VARCHAR, T>", binary(zip)).
		example("AS_MAP(ARRAY['a', 'b'], ARRAY[1])", "{a=1, b=NULL}"),

	define("MAP_KEYS", "The keys of a map."+mapOrderDoc).
		takes("input MAP<VARCHAR, T> -> ARRAY<VARCHAR>", listing(func(e types.Entry) types.Value { return e.Key })).
		example("MAP_KEYS(MAP('a' := 1, 'b' := 2))", "[a, b]"),

	define("MAP_VALUES", "The values of a map."+mapOrderDoc).
		takes("input MAP<VARCHAR, T> -> ARRAY<T>", listing(func(e types.Entry) types.Value { return e.Value })).
		example("MAP_VALUES(MAP('a' := 1, 'b' := 2))", "[1, 2]"),

	define("MAP_UNION", "The entries of two maps; for a key that both have, the second's. If one is NULL, it is the other.").
		takes("map1 MAP<VARCHAR, T>, map2 MAP<VARCHAR, T> -> MAP<VARCHAR, T>", binary(mapUnion)).
		example("MAP_UNION(MAP('a' := 1, 'b' := 2), MAP('b' := 3))", "{a=1, b=3}"),

	define("ENTRIES", "A map as an array of structs with the key in K and the value in V, sorted by key if asked.").
		takes("map MAP<VARCHAR, "+entryValues+">, sorted BOOLEAN -> ARRAY<STRUCT<K VARCHAR, V "+entryValues+">>", binary(entryStructs)).
		example("ENTRIES(MAP('b' := 2, 'a' := 1), true)", "[(a, 1), (b, 2)]"),
)

func zip(keys, values []types.Value) types.Value {
	var m mapBuilder
	for i, key := range keys {
		if i < len(values) {
			m.put(key, values[i])
		} else {
			m.put(key, null)
		}
	}
	return m.value()
}

func listing(part func(types.Entry) types.Value) scalar {
	return unary(func(entries []types.Entry) []types.Value { return mapped(InJavaOrder(entries), part) })
}

func mapUnion(first, second types.Value) types.Value {
	if first.IsNull() {
		return second
	}
	return MapOf(slices.Concat(first.Entries(), second.Entries()))
}

func entryStructs(entries []types.Entry, byKey bool) []types.Value {
	entries = InJavaOrder(entries)
	if byKey {
		slices.SortFunc(entries, func(a, b types.Entry) int { return types.Compare(a.Key, b.Key) })
	}
	return mapped(entries, func(e types.Entry) types.Value { return tuple(e.Key, e.Value) })
}

package functions

import "ksqlworkbench/ksql/types"

// An aggregator never changes a state in place: earlier results share it.

// step adds a row to a state, or takes one back.
type step = func(state types.Value, args []types.Value) (types.Value, error)

// merger joins two states.
type merger = func(a, b types.Value) (types.Value, error)

// eachValue makes a step from a function of the first argument.
func eachValue(f func(state, v types.Value) types.Value) step {
	return func(state types.Value, args []types.Value) (types.Value, error) { return f(state, args[0]), nil }
}

// eachNotNull is eachValue for an aggregate that passes over NULLs.
func eachNotNull(f func(state, v types.Value) types.Value) step {
	return func(state types.Value, args []types.Value) (types.Value, error) {
		if args[0].IsNull() {
			return state, nil
		}
		return f(state, args[0]), nil
	}
}

func merging(f func(a, b types.Value) types.Value) merger {
	return func(a, b types.Value) (types.Value, error) { return f(a, b), nil }
}

func tuple(fields ...types.Value) types.Value { return types.NewStruct(fields) }

func field(name string, t types.Type) types.Field { return types.Field{Name: name, Type: t} }

var (
	bigintType = types.Of(types.Bigint)
	doubleType = types.Of(types.Double)
)

// Package functions declares KSQL's functions, each once: its signatures, help,
// examples and body.
//
// The planner picks an overload with [Function.Resolve], so a row pays only for
// the call. The registry is immutable and safe for concurrent use, as is a [Library],
// which adds an engine's local functions. What Resolve returns belongs to one goroutine.
package functions

import "ksqlworkbench/ksql/types"

// Kind says how many rows a function takes and gives.
type Kind string

// The kinds of function.
const (
	Scalar    Kind = "SCALAR"
	Aggregate Kind = "AGGREGATE"
	Table     Kind = "TABLE"
)

// Function is everything that is known about one name.
type Function struct {
	Name      string
	Kind      Kind
	Category  string
	Doc       string
	Overloads []Overload
	Examples  []Example
}

// Example is an expression and its result, as [types.Value.String] spells it.
type Example struct {
	SQL, Want string
}

// Overload is one signature with its body.
type Overload struct {
	Params  []Param
	Returns Pattern
	// Local is nil for an overload of a built-in function.
	Local *Local

	// resultType is for results that Returns cannot spell, such as a DECIMAL's digits.
	resultType func(Call) types.Type
	impl       implementation
	omitted    []types.Value // what impl gets for the parameters that this overload leaves out
}

// Param is a parameter of an overload.
type Param struct {
	Name     string
	Type     Pattern
	Variadic bool // takes any number of arguments
	Constant bool // must be a literal
}

// Body computes a result from one value for each argument. The slice is valid
// only during the call, and holds NULL for a lambda or a unit. The body of a
// table function returns an ARRAY, with an element for each row.
type Body func(args []types.Value) (types.Value, error)

// Aggregator folds rows into a state. A state is a value, so that the engine
// can store it; its shape is therefore part of the stored format.
type Aggregator struct {
	Initial types.Value
	Add     func(state types.Value, args []types.Value) (types.Value, error)
	// Remove takes a row back. If it is nil, the function cannot aggregate a table.
	Remove func(state types.Value, args []types.Value) (types.Value, error)
	// Merge joins the states of two sessions, the earlier one first.
	Merge  func(a, b types.Value) (types.Value, error)
	Result func(state types.Value) types.Value
	// StateType is the type in which ksqlDB keeps the state. It must fit the
	// source's value format there, so the planner refuses it where it would not.
	StateType types.Type
}

// Arg is what the planner knows about an argument.
type Arg struct {
	Type    types.Type
	Literal *types.Value // set if the argument is one
	Unit    string       // set for an interval unit, such as "HOURS"
	Lambda  *Lambda      // set for a lambda
}

// Lambda is an argument such as x => x + 1.
type Lambda struct {
	Params int
	// Compile type-checks the lambda for parameters of certain types.
	Compile func(params []types.Type) (result types.Type, body Body)
}

// Call is one use of an overload, while a query is planned.
type Call struct {
	Args       []Arg  // each with the type that the body will be given
	Lambdas    []Body // the lambdas among Args, in order
	Result     types.Type
	Properties map[string]string // of the query
}

// Bound is a function that is ready for rows.
type Bound struct {
	// ArgTypes holds the type to which the caller must widen each argument.
	ArgTypes   []types.Type
	Result     types.Type
	Body       Body
	Aggregator Aggregator
	Local      *Local // of the overload
}

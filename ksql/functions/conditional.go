package functions

import "ksqlworkbench/ksql/types"

var conditionalFunctions = family(Scalar, "CONDITIONAL",
	define("COALESCE", "The first argument that is not NULL. All must have exactly the same type.").
		takes("first T, others T... -> T", raw(firstNotNull)).
		example("COALESCE(NULL, 'b', 'c')", "b"),

	define("IFNULL", "The first argument, or the second if that is NULL. Both must have exactly the same type.").
		takes("expression T, altValue T -> T", raw(firstNotNull)).
		example("IFNULL(CAST(NULL AS INT), 0)", "0"),

	define("NULLIF", "NULL if the arguments are equal, and otherwise the first.").
		takes("expr1 T, expr2 T -> T", binary(nullIf)).
		example("NULLIF('n/a', 'n/a')", "NULL").
		example("NULLIF('ok', 'n/a')", "ok"),
)

func firstNotNull(args []types.Value) (types.Value, error) {
	for _, arg := range args {
		if !arg.IsNull() {
			return arg, nil
		}
	}
	return null, nil
}

func nullIf(a, b types.Value) types.Value {
	if types.Equal(a, b) {
		return null
	}
	return a
}

package functions

var otherFunctions = family(Scalar, "OTHER",
	define("AS_VALUE", "Its argument, as a value column. Use it to copy a key into a record's value.").
		takes("keyColumn T -> T", unary(identity)).
		example("AS_VALUE(42)", "42"),
)

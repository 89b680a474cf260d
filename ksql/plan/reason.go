package plan

import "ksqlworkbench/ksql/syntax"

// The reasons that the planner gives for its commoner errors, with what each error's span covers.
const (
	UnknownSource    syntax.Reason = "unknown-source"    // the name
	UnknownColumn    syntax.Reason = "unknown-column"    // the name, without its qualifier
	UnknownQualifier syntax.Reason = "unknown-qualifier" // the name before the dot
	UnknownField     syntax.Reason = "unknown-field"     // the name
	UnknownFunction  syntax.Reason = "unknown-function"  // the name
	UnknownProperty  syntax.Reason = "unknown-property"  // the name
	UnknownFormat    syntax.Reason = "unknown-format"    // the property

	NameForValue   syntax.Reason = "name-for-value"  // the name
	NullComparison syntax.Reason = "null-comparison" // the comparison
	Incomparable   syntax.Reason = "incomparable"    // the comparison
	ConcatOperator syntax.Reason = "concat-operator" // the operator and its operands

	NoTopic              syntax.Reason = "no-topic"              // the source's name
	NoFormat             syntax.Reason = "no-format"             // the source's name
	NoPrimaryKey         syntax.Reason = "no-primary-key"        // the table's name
	WrongKeyWord         syntax.Reason = "wrong-key-word"        // the column's definition
	PseudocolumnDeclared syntax.Reason = "pseudocolumn-declared" // the column's name

	WrongResultType      syntax.Reason = "wrong-result-type"     // the sink's name
	MissingKey           syntax.Reason = "missing-key"           // the SELECT list; Missing has the key
	OnlyKeys             syntax.Reason = "only-keys"             // the first item
	KeyTwice             syntax.Reason = "key-twice"             // the second expression
	PseudocolumnSelected syntax.Reason = "pseudocolumn-selected" // the column

	NeedsEmit   syntax.Reason = "needs-emit"   // what a pull query cannot have
	NoAggregate syntax.Reason = "no-aggregate" // the first expression of GROUP BY
	NoGroupBy   syntax.Reason = "no-group-by"  // the first aggregate
	NotGrouped  syntax.Reason = "not-grouped"  // the column

	TableRepartitioned syntax.Reason = "table-repartitioned" // the first expression of PARTITION BY
	CannotTakeBack     syntax.Reason = "cannot-take-back"    // the aggregate

	JoinTypes  syntax.Reason = "join-types"   // the condition
	JoinOffKey syntax.Reason = "join-off-key" // the table's side of the condition
	NoWithin   syntax.Reason = "no-within"    // the joined stream
)

package syntax

// Kind says what running a statement does.
type Kind string

// The kinds of statement.
const (
	Unknown    Kind = "unknown"
	Pull       Kind = "pull"       // a SELECT that ends by itself
	Push       Kind = "push"       // a SELECT with EMIT
	Print      Kind = "print"      // PRINT
	Show       Kind = "show"       // SHOW, DESCRIBE and EXPLAIN
	Assert     Kind = "assert"     // ASSERT
	Setting    Kind = "session"    // SET, UNSET, DEFINE and UNDEFINE
	Insert     Kind = "insert"     // INSERT … VALUES
	DDL        Kind = "ddl"        // any other CREATE, DROP or ALTER
	Persistent Kind = "persistent" // CREATE … AS SELECT and INSERT … SELECT
	Connector  Kind = "connector"  // CREATE and DROP CONNECTOR
	Control    Kind = "control"    // TERMINATE, PAUSE and RESUME
)

// Kind is Persistent with a query, and else DDL.
func (s *CreateSource) Kind() Kind {
	if s.As != nil {
		return Persistent
	}
	return DDL
}

func (*AlterSource) Kind() Kind       { return DDL }
func (*DropSource) Kind() Kind        { return DDL }
func (*CreateType) Kind() Kind        { return DDL }
func (*DropType) Kind() Kind          { return DDL }
func (*AlterSystem) Kind() Kind       { return DDL }
func (*CreateConnector) Kind() Kind   { return Connector }
func (*DropConnector) Kind() Kind     { return Connector }
func (*InsertValues) Kind() Kind      { return Insert }
func (*InsertSelect) Kind() Kind      { return Persistent }
func (*ControlQuery) Kind() Kind      { return Control }
func (*ShowList) Kind() Kind          { return Show }
func (*DescribeSource) Kind() Kind    { return Show }
func (*DescribeSources) Kind() Kind   { return Show }
func (*DescribeFunction) Kind() Kind  { return Show }
func (*DescribeConnector) Kind() Kind { return Show }
func (*Explain) Kind() Kind           { return Show }
func (*PrintTopic) Kind() Kind        { return Print }
func (*AssertTopic) Kind() Kind       { return Assert }
func (*AssertSchema) Kind() Kind      { return Assert }
func (*Set) Kind() Kind               { return Setting }
func (*Unset) Kind() Kind             { return Setting }
func (*Define) Kind() Kind            { return Setting }
func (*Undefine) Kind() Kind          { return Setting }

// Classify returns the kind of one statement. If the text does not parse it
// goes by the keywords, which is enough to label it or to pick an endpoint,
// but not to decide that it is harmless.
func Classify(text string) Kind {
	if stmt, err := ParseStatement(text); err == nil {
		return stmt.Kind()
	}
	first := codeFrom(text, 0)
	if first.Kind != Word {
		return Unknown
	}
	return guessKind(first.Value(), func(word string) bool {
		for t := range Code(text[:min(len(text), MaxStatementBytes)]) {
			if t.Is(word) {
				return true
			}
		}
		return false
	})
}

func guessKind(first string, has func(word string) bool) Kind {
	switch {
	case first == "SELECT" && has("EMIT"):
		return Push
	case (first == "CREATE" || first == "INSERT") && has("SELECT"):
		return Persistent
	case (first == "CREATE" || first == "DROP") && has("CONNECTOR"):
		return Connector
	}
	if form, ok := statementForms[first]; ok {
		return form.usualKind
	}
	return Unknown
}

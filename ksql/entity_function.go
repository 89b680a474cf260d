package ksql

// FunctionList answers SHOW FUNCTIONS.
type FunctionList struct {
	EntityHeader
	Functions List[Function] `json:"functions"`
}

// A Function can be called in a query.
type Function struct {
	Name string `json:"name"`
	// Type is SCALAR, AGGREGATE or TABLE.
	Type     string `json:"type"`
	Category string `json:"category"`
}

// FunctionDescription answers DESCRIBE FUNCTION.
type FunctionDescription struct {
	EntityHeader
	Name        string                 `json:"name"`
	Type        string                 `json:"type"`
	Description string                 `json:"description"`
	Author      string                 `json:"author"`
	Version     string                 `json:"version"`
	Path        string                 `json:"path"`
	Overloads   List[FunctionOverload] `json:"functions"`
}

// A FunctionOverload is one signature of a function. Its types are text, such as VARCHAR or T.
type FunctionOverload struct {
	Arguments     List[FunctionArgument] `json:"arguments"`
	ArgumentTypes List[string]           `json:"argumentTypes"`
	ReturnType    string                 `json:"returnType"`
	Description   string                 `json:"description"`
}

// A FunctionArgument is a parameter of an overload.
type FunctionArgument struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	IsVariadic  bool   `json:"isVariadic"`
}

package ksql

// PropertyList answers SHOW PROPERTIES.
type PropertyList struct {
	EntityHeader
	Properties List[Property] `json:"properties"`
	// Overwritten names the properties that the session has set.
	Overwritten List[string] `json:"overwrittenProperties"`
	// Defaults names the properties that have their default value.
	Defaults List[string] `json:"defaultProperties"`
}

// A Property is a setting of the server.
type Property struct {
	Name  string  `json:"name"`
	Scope string  `json:"scope"`
	Value *string `json:"value"`
	// Editable says whether SET can change it, whatever its Level.
	Editable bool `json:"editable"`
	// Level is QUERY or SERVER.
	Level string `json:"level"`
}

// VariableList answers SHOW VARIABLES.
type VariableList struct {
	EntityHeader
	Variables List[Variable] `json:"variables"`
}

// A Variable is made by DEFINE.
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// TypeList answers SHOW TYPES.
type TypeList struct {
	EntityHeader
	Types map[string]FieldSchema `json:"types"`
}

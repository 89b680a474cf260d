package notebooks

// Param is a parameter from a notebook's front matter.
type Param struct {
	Name string    `json:"name"`
	Type ParamType `json:"type"`
	// Value is the default until it is overridden.
	Value string `json:"value"`
	// Options, if there are any, are the only values allowed.
	Options []string `json:"options,omitempty"`
}

// ParamType is the kind of literal that a parameter binds as. It follows from
// how the default is written.
type ParamType string

// The types of parameters.
const (
	Text    ParamType = "text"
	Number  ParamType = "number"
	Boolean ParamType = "boolean"
)

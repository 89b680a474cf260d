package notebooks

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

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

var (
	paramName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	number    = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
)

// Override returns params with the given values in place of their defaults.
func Override(params []Param, values map[string]string) ([]Param, error) {
	params = slices.Clone(params)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := findParam(params, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no parameter %s: declare it under params in the front matter", name)
		}
		params[i].Value = values[name]
		if err := params[i].check(); err != nil {
			return nil, fmt.Errorf("parameter %s: %w", name, err)
		}
	}
	return params, nil
}

// findParam ignores letter case, as SQL does for names.
func findParam(params []Param, name string) int {
	return slices.IndexFunc(params, func(p Param) bool { return strings.EqualFold(p.Name, name) })
}

func (p Param) check() error {
	switch {
	case !paramName.MatchString(p.Name):
		return errors.New("a name may have only letters, digits and _")
	case len(p.Options) > 0 && !slices.Contains(p.Options, p.Value):
		return fmt.Errorf("%q is not one of %s", p.Value, strings.Join(p.Options, ", "))
	case p.Type == Number && !number.MatchString(p.Value):
		return fmt.Errorf("%q is not a number such as 100 or -2.5", p.Value)
	case p.Type == Boolean && !strings.EqualFold(p.Value, "true") && !strings.EqualFold(p.Value, "false"):
		return fmt.Errorf("%q is neither true nor false", p.Value)
	}
	return nil
}

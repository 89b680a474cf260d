package restapi

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
)

const serviceIDProperty = "ksql.service.id"

// isValidProperty passes a misspelt name, as ksqlDB does.
func isValidProperty(r *http.Request) (any, error) {
	return true, checkNotDenied(r.PathValue("name"))
}

func checkNotDenied(name string) error {
	if name == serviceIDProperty {
		return badRequest("a request cannot set the property %s", name)
	}
	return nil
}

// checkPropertyNames refuses the names that ksqlDB does not have.
func checkPropertyNames(properties map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := engine.CheckPropertyName(name); err != nil {
			return err
		}
	}
	return nil
}

// listProperties has the settings that change what the engine does, and any other that the session has set.
func listProperties(session engine.Session) *ksql.PropertyList {
	values := map[string]*string{}
	for _, property := range engine.Properties() {
		if values[property.Name] = nil; property.Default != "" {
			values[property.Name] = &property.Default
		}
	}
	for name, value := range session.Properties {
		values[name] = &value
	}
	list := &ksql.PropertyList{
		Properties: []ksql.Property{{Name: serviceIDProperty, Scope: "KSQL", Value: new(serviceID), Level: "SERVER"}},
		Defaults:   []string{serviceIDProperty},
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		property := ksql.Property{Name: name, Scope: "KSQL", Value: values[name], Editable: true, Level: "QUERY"}
		if !strings.HasPrefix(name, "ksql.") {
			property.Name = "ksql.streams." + name
		}
		list.Properties = append(list.Properties, property)
		if _, set := session.Properties[name]; set {
			list.Overwritten = append(list.Overwritten, property.Name)
		} else {
			list.Defaults = append(list.Defaults, property.Name)
		}
	}
	return list
}

func listVariables(session engine.Session) *ksql.VariableList {
	return &ksql.VariableList{Variables: mapList(slices.Sorted(maps.Keys(session.Variables)), func(name string) ksql.Variable {
		return ksql.Variable{Name: name, Value: session.Variables[name]}
	})}
}

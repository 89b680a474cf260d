package ksql

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// An Entity is the server's answer to a statement. It is a pointer to one of
// the types in this package that embed [EntityHeader].
type Entity interface {
	Header() *EntityHeader
}

// EntityHeader holds what all entities have.
type EntityHeader struct {
	// EntityType is the server's name for the kind of entity, such as "streams".
	EntityType string `json:"@type"`
	// StatementText is the statement as the server rewrote it, which it may not accept back.
	StatementText string        `json:"statementText"`
	Warnings      List[Warning] `json:"warnings"`
}

// Header returns h.
func (h *EntityHeader) Header() *EntityHeader { return h }

// A Warning comes with a statement that succeeded.
type Warning struct {
	Message string `json:"message"`
}

// UnknownEntity is an entity of a kind that this package has no type for.
type UnknownEntity struct {
	EntityHeader
	// JSON is the whole entity.
	JSON json.RawMessage `json:"-"`
}

// List is a slice that is [] in JSON when it is nil.
type List[T any] []T

// MarshalJSON implements [json.Marshaler].
func (l List[T]) MarshalJSON() ([]byte, error) {
	if l == nil {
		return []byte("[]"), nil
	}
	return json.Marshal([]T(l))
}

// NullString is a string that is null in JSON when it is empty.
type NullString string

// MarshalJSON implements [json.Marshaler].
func (s NullString) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(s))
}

// Entities is a reply to statements. In JSON, each entity's Go type is told by its "@type".
type Entities []Entity

var entityTypes = map[string]reflect.Type{
	"assert_schema":          reflect.TypeFor[SchemaAssertion](),
	"assert_topic":           reflect.TypeFor[TopicAssertion](),
	"connector_description":  reflect.TypeFor[ConnectorDescription](),
	"connector_info":         reflect.TypeFor[CreatedConnector](),
	"connector_list":         reflect.TypeFor[ConnectorList](),
	"connector_plugins_list": reflect.TypeFor[ConnectorPluginList](),
	"currentStatus":          reflect.TypeFor[Command](),
	"describe_function":      reflect.TypeFor[FunctionDescription](),
	"drop_connector":         reflect.TypeFor[DroppedConnector](),
	"function_names":         reflect.TypeFor[FunctionList](),
	"kafka_topics":           reflect.TypeFor[TopicList](),
	"kafka_topics_extended":  reflect.TypeFor[ExtendedTopicList](),
	"properties":             reflect.TypeFor[PropertyList](),
	"queries":                reflect.TypeFor[QueryList](),
	"queryDescription":       reflect.TypeFor[ExplainedQuery](),
	"query_descriptions":     reflect.TypeFor[QueryDescriptionList](),
	"sourceDescription":      reflect.TypeFor[DescribedSource](),
	"source_descriptions":    reflect.TypeFor[SourceDescriptionList](),
	"streams":                reflect.TypeFor[StreamList](),
	"tables":                 reflect.TypeFor[TableList](),
	"terminate_query":        reflect.TypeFor[TerminatedQuery](),
	"type_list":              reflect.TypeFor[TypeList](),
	"variables":              reflect.TypeFor[VariableList](),
	"warning_entity":         reflect.TypeFor[WarningEntity](),
}

// UnmarshalJSON implements [json.Unmarshaler].
func (es *Entities) UnmarshalJSON(data []byte) error {
	var objects []json.RawMessage
	if err := json.Unmarshal(data, &objects); err != nil {
		return err
	}
	*es = make(Entities, len(objects))
	for i, object := range objects {
		entity, err := decodeEntity(object)
		if err != nil {
			return fmt.Errorf("entity %d: %w", i+1, err)
		}
		(*es)[i] = entity
	}
	return nil
}

func decodeEntity(object json.RawMessage) (Entity, error) {
	unknown := &UnknownEntity{JSON: object}
	if err := json.Unmarshal(object, unknown); err != nil {
		return nil, err
	}
	goType, known := entityTypes[unknown.EntityType]
	if !known {
		return unknown, nil
	}
	entity, _ := reflect.TypeAssert[Entity](reflect.New(goType))
	return entity, json.Unmarshal(object, entity)
}

// MarshalJSON implements [json.Marshaler]. It fills in each EntityType that is empty.
func (es Entities) MarshalJSON() ([]byte, error) {
	objects := make([]any, len(es))
	for i, entity := range es {
		objects[i] = withEntityType(entity)
		if unknown, ok := entity.(*UnknownEntity); ok {
			objects[i] = unknown.JSON
		}
	}
	return json.Marshal(objects)
}

func withEntityType(entity Entity) Entity {
	if header := entity.Header(); header.EntityType == "" {
		for name, goType := range entityTypes {
			if reflect.TypeOf(entity).Elem() == goType {
				header.EntityType = name
			}
		}
	}
	return entity
}

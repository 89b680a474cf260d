package testrunner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// casePartitions is how many a topic has if it is not among a case's "topics" and no statement says.
const casePartitions = 4

// A topicSpec is a topic that exists before a case's statements run.
type topicSpec struct {
	Name                                       string
	Partitions, Replicas                       int
	KeyFormat, ValueFormat                     string
	KeySchema, ValueSchema                     json.RawMessage
	KeySchemaID, ValueSchemaID                 int
	KeySchemaReferences, ValueSchemaReferences []schemaSpec
}

// A schemaSpec is a schema for the subject with its Name.
type schemaSpec struct {
	Name, Format string
	Schema       json.RawMessage
	id           int
	imports      []schemaSpec
}

func (t topicSpec) schemas() []schemaSpec {
	return slices.DeleteFunc([]schemaSpec{
		{t.Name + "-key", t.KeyFormat, t.KeySchema, t.KeySchemaID, t.KeySchemaReferences},
		{t.Name + "-value", t.ValueFormat, t.ValueSchema, t.ValueSchemaID, t.ValueSchemaReferences},
	}, func(s schemaSpec) bool { return isNull(s.Schema) })
}

var schemaTypes = map[string]registry.Type{
	"": registry.Avro, serde.Avro: registry.Avro, serde.JSON: registry.JSON, serde.JSONSR: registry.JSON, serde.Protobuf: registry.Protobuf,
}

// A use is a statement that puts a stream or table on a topic.
type use struct {
	topic string
	sink  bool
	// declared is nil unless the statement lists columns, and makes sense.
	declared *plan.Declaration
}

// setUp creates the topics and the schemas that a case counts on. Unless the
// engine is stepped, it leaves sinks to their queries, which choose the partitions.
func (b bench) setUp(ctx context.Context, c *testCase, statements []*engine.Statement, stepped bool) error {
	for _, t := range c.Topics {
		if err := b.ensureTopic(ctx, t.Name, plan.TopicRequest{Partitions: t.Partitions, Replicas: t.Replicas}, 1); err != nil {
			return fmt.Errorf(`"topics": %w`, err)
		}
	}
	uses := usesOf(statements)
	for _, u := range uses {
		if u.declared != nil {
			_ = b.ensureTopic(ctx, u.topic, u.declared.Topic, casePartitions) // The statement will say what is wrong.
		}
	}
	for _, r := range slices.Concat(c.Inputs, c.Outputs) {
		if stepped || !slices.Contains(uses, use{topic: r.Topic, sink: true}) {
			if err := b.ensureTopic(ctx, r.Topic, plan.TopicRequest{}, casePartitions); err != nil {
				return err
			}
		}
	}
	return b.registerSchemas(b.schemasInOrder(c.Topics, uses))
}

func usesOf(statements []*engine.Statement) (uses []use) {
	env := plan.Env{Types: map[string]types.Type{}}
	for _, s := range statements {
		env.Properties = s.Session.Properties
		switch tree := s.Tree.(type) {
		case *syntax.CreateType:
			if t, err := tree.Type.Resolve(env.Types); err == nil {
				env.Types[tree.Name.Text] = t
			}
		case *syntax.CreateSource:
			uses = append(uses, useOf(tree, env))
		}
	}
	return uses
}

func useOf(tree *syntax.CreateSource, env plan.Env) use {
	u := use{topic: topicOf(tree, env.Properties), sink: tree.As != nil}
	if len(tree.Columns) > 0 {
		u.declared, _ = declareListed(tree, env) // The statement will say what is wrong.
	}
	return u
}

func topicOf(tree *syntax.CreateSource, properties map[string]string) string {
	for _, p := range tree.With {
		if name, ok := p.Value.(*syntax.Literal); ok && strings.EqualFold(p.Name.Text, "KAFKA_TOPIC") {
			return name.Value.Text()
		}
	}
	return properties["ksql.output.topic.name.prefix"] + tree.Name.Text
}

// declareListed plans a CREATE with only the columns that it lists.
func declareListed(tree *syntax.CreateSource, env plan.Env) (*plan.Declaration, error) {
	// A table may leave its key to the registry, but does not plan without one.
	standIn := types.Column{Type: types.Of(types.String), Role: types.KeyRole}
	declared, err := plan.Declare(tree, env, func(source *plan.Source, role types.Role) (types.Schema, error) {
		if role == types.KeyRole && len(source.Schema.Keys()) == 0 {
			return types.Schema{standIn}, nil
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	if keys := declared.Source.Schema.Keys(); keys[0].Name == standIn.Name {
		declared.Source.Schema = slices.DeleteFunc(declared.Source.Schema, func(c types.Column) bool { return c.Role == types.KeyRole })
	}
	return declared, nil
}

// schemasInOrder returns a schema for each subject that gets one, in the order
// that decides their ids, on which statements rely.
func (b bench) schemasInOrder(topics []topicSpec, uses []use) []schemaSpec {
	var schemas []schemaSpec
	for _, t := range topics {
		schemas = append(schemas, t.schemas()...)
	}
	var subjects []string
	for _, u := range uses {
		subjects = append(subjects, u.topic+"-key", u.topic+"-value")
		for _, derived := range b.derivedSchemas(u) {
			if !slices.ContainsFunc(schemas, func(s schemaSpec) bool { return s.Name == derived.Name }) {
				schemas = append(schemas, derived)
			}
		}
	}
	rank := func(s schemaSpec) int {
		if s.id != 0 {
			return 0
		}
		return cmp.Or(slices.Index(subjects, s.Name)+1, len(subjects)+1)
	}
	slices.SortStableFunc(schemas, func(a, b schemaSpec) int { return rank(a) - rank(b) })
	return schemas
}

func (b bench) derivedSchemas(u use) (schemas []schemaSpec) {
	if u.declared == nil {
		return nil
	}
	key, value := b.payloads(u.declared.Source)
	for _, p := range []payload{key, value} {
		if !p.format.UsesRegistry() || len(p.columns) == 0 || serde.Check(p.format, p.columns) != nil {
			continue
		}
		if schema, err := p.place.Schema(p.format, p.columns); err == nil {
			schemas = append(schemas, schemaSpec{Name: p.place.Subject(p.role), Format: p.format.Name, Schema: []byte(schema.Text)})
		}
	}
	return schemas
}

// firstImportID keeps the schemas that others import from taking the ids 1, 2, 3 and so on.
const firstImportID = 1_000_000

func (b bench) registerSchemas(schemas []schemaSpec) error {
	imported := map[string]int{}
	for _, s := range schemas {
		var references []registry.Reference
		for _, i := range s.imports {
			i.id = cmp.Or(imported[string(i.Schema)], firstImportID+len(imported))
			imported[string(i.Schema)] = i.id
			version, err := b.register(i, references)
			if err != nil {
				return err
			}
			references = append(references, registry.Reference{Name: i.Name, Subject: i.Name, Version: version.Number})
		}
		if _, err := b.register(s, references); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) register(s schemaSpec, references []registry.Reference) (version registry.Version, err error) {
	schema := registry.Schema{Type: schemaTypes[strings.ToUpper(s.Format)], Text: string(s.Schema), References: references}
	if schema.Type == registry.Protobuf {
		schema.Text = scalarText(s.Schema)
	}
	if s.id == 0 {
		version, err = b.Registry().Register(s.Name, schema)
	} else {
		version, err = b.Registry().RegisterAs(s.Name, schema, s.id)
	}
	if err != nil {
		return version, fmt.Errorf("the schema for %s cannot be registered: %w", s.Name, err)
	}
	return version, nil
}

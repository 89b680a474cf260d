package plan

import (
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// Declaration is a source as a CREATE asks for it. Its Partitions are not yet known.
type Declaration struct {
	Source *Source
	Topic  TopicRequest
}

// Inference returns the key or value columns that a schema registry holds for
// a source that declares none, or nothing.
type Inference func(source *Source, role types.Role) (types.Schema, error)

// Declare checks a CREATE STREAM or TABLE that has no query.
func Declare(stmt *syntax.CreateSource, env Env, infer Inference) (*Declaration, error) {
	return attempt(func() *Declaration {
		w := readWith(stmt.Name, stmt.With, sourceProperties)
		source := &Source{
			Name: sourceName(stmt.Name), Type: stmt.Type, ReadOnly: stmt.ReadOnly, Topic: w.text("KAFKA_TOPIC", ""),
			Schema: declaredColumns(nil, stmt.Columns, stmt.Type, env), Window: w.windowing(),
		}
		if !w.has("KAFKA_TOPIC") {
			panic(syntax.Errorf(stmt.Name, "the WITH clause needs a KAFKA_TOPIC").Because(NoTopic).WithHint("add WITH (KAFKA_TOPIC='…', VALUE_FORMAT='JSON', PARTITIONS=1)"))
		}
		source.Key, source.Value = w.format("KEY", env.defaultKeyFormat()), w.format("VALUE", env.defaultValueFormat())
		w.checkOneSchema("KEY_SCHEMA_ID", source.Schema.Keys())
		w.checkOneSchema("VALUE_SCHEMA_ID", source.Schema.Values())
		inferColumns(source, stmt.Name, infer)
		checkColumns(source, stmt.Name)
		source.Timestamp = w.timestamp(source.Schema)
		env.applyWrapDefault(source)
		return &Declaration{source, w.topicRequest()}
	})
}

var sourceNamePattern = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func sourceName(name syntax.Name) string {
	if !sourceNamePattern.MatchString(name.Text) {
		refuse(name, "a stream's or table's name can only have letters, digits, _ and -")
	}
	return name.Text
}

func (w with) checkOneSchema(idProperty string, listed types.Schema) {
	if w.has(idProperty) && len(listed) > 0 {
		panic(syntax.Errorf(w.place(idProperty), "%s gives the columns, so they cannot also be listed", idProperty).
			WithHint("leave out the property, or " + strings.Join(listed.Names(), ", ")))
	}
}

func inferColumns(source *Source, at syntax.Node, infer Inference) {
	keys, err := infer(source, types.KeyRole)
	if err != nil {
		refuse(at, "%v", err)
	}
	values, err := infer(source, types.ValueRole)
	if err != nil {
		refuse(at, "%v", err)
	}
	if len(keys)+len(values) > 0 {
		source.Schema = slices.Concat(source.Schema.Headers(), source.Schema.Keys(), keys, source.Schema.Values(), values)
	}
}

func checkColumns(source *Source, at syntax.Node) {
	for i, c := range source.Schema {
		if source.Schema.Index(c.Name) < i || types.IsPseudocolumn(c.Name) {
			err := syntax.Errorf(at, "the registry's schema has a field %s, and that name is taken", syntax.QuoteName(c.Name))
			if source.Schema.Keys().Index(c.Name) >= 0 {
				err = err.WithHint("give the key column another name")
			}
			panic(err)
		}
	}
	switch hasKey := len(source.Schema.Keys()) > 0; {
	case len(source.Schema) == 0:
		panic(syntax.Errorf(at, "%s has no columns", source).WithHint("list them in brackets; only AVRO, PROTOBUF and JSON_SR can infer them"))
	case source.IsTable() && !hasKey:
		panic(syntax.Errorf(at, "a table needs a primary key").Because(NoPrimaryKey).WithHint("add PRIMARY KEY after a column's type"))
	case source.Window.Present() && !hasKey:
		refuse(at, "a windowed source needs a key column")
	}
}

// Alter returns a source with the columns of an ALTER added.
func Alter(stmt *syntax.AlterSource, env Env) (*Source, error) {
	return attempt(func() *Source {
		altered := *must(env.SourceOfType(stmt.Name, stmt.Type))
		switch {
		case altered.ReadOnly:
			refuse(stmt.Name, "%s was made by CREATE SOURCE, so it cannot be altered", &altered)
		case len(altered.Reads) > 0:
			panic(syntax.Errorf(stmt.Name, "%s gets its columns from a query, so it cannot be altered", &altered).
				WithHint("add the column to the query, with CREATE OR REPLACE"))
		}
		altered.Schema = declaredColumns(slices.Clone(altered.Schema), stmt.Add, stmt.Type, env)
		return &altered
	})
}

// SourceOfType is Source for a statement that says STREAM or TABLE.
func (env Env) SourceOfType(name syntax.Name, want syntax.SourceType) (*Source, error) {
	source, err := env.Source(name)
	if err == nil && source.Type != want {
		return nil, syntax.Errorf(name, "%s is a %s", name, noun(source.IsTable())).WithHint("write " + string(source.Type) + " in place of " + string(want))
	}
	return source, err
}

var headersType = types.ArrayOf(types.StructOf(types.Field{Name: "KEY", Type: text}, types.Field{Name: "VALUE", Type: types.Of(types.Bytes)}))

func declaredColumns(schema types.Schema, defs []*syntax.ColumnDef, sourceType syntax.SourceType, env Env) types.Schema {
	for _, def := range defs {
		c := types.Column{Name: def.Name.Text, Type: must(def.Type.Resolve(env.Types)), Role: def.Constraint.Role(), HeaderKey: def.HeaderKey}
		switch {
		case types.IsPseudocolumn(c.Name):
			panic(syntax.Errorf(def.Name, "%s is the name of a pseudocolumn", def.Name).Because(PseudocolumnDeclared))
		case schema.Index(c.Name) >= 0:
			refuse(def.Name, "there already is a column %s", def.Name)
		case def.Constraint == syntax.Key && sourceType == syntax.Table:
			panic(syntax.Errorf(def, "a table has a PRIMARY KEY, not a KEY").Because(WrongKeyWord).WithHint("write PRIMARY KEY"))
		case def.Constraint == syntax.PrimaryKey && sourceType == syntax.Stream:
			panic(syntax.Errorf(def, "a stream has a KEY, not a PRIMARY KEY").Because(WrongKeyWord).WithHint("write KEY"))
		case c.Role == types.HeaderRole:
			checkHeaderColumn(def, c, schema.Headers())
		}
		schema = append(schema, c)
	}
	return schema
}

func checkHeaderColumn(def *syntax.ColumnDef, c types.Column, earlier types.Schema) {
	want := headersType
	if def.Constraint == syntax.OneHeader {
		want = types.Of(types.Bytes)
	}
	if !c.Type.Equal(want) {
		refuse(def.Type, "a %s column must be %s", def.Constraint, want.Spell(syntax.QuoteName))
	}
	for _, other := range earlier {
		if other.HeaderKey == "" || c.HeaderKey == "" || other.HeaderKey == c.HeaderKey {
			refuse(def, "the column %s already holds this header", syntax.QuoteName(other.Name))
		}
	}
}

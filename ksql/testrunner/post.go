package testrunner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// postConditions describe the catalog that a case must leave.
type postConditions struct {
	Sources []expectedSource
	Topics  struct{ Topics []expectedTopic }
}

type expectedSource struct {
	Name, Type, Schema, ValueFormat string
	KeyFormat                       *struct {
		Format, WindowType string
		WindowSize         int64
	}
	KeyFeatures, ValueFeatures []string
	IsSource                   *bool
}

type expectedTopic struct {
	Name                   string
	Partitions             *int
	KeyFormat, ValueFormat formatInfo
	KeySchema, ValueSchema json.RawMessage
}

// A formatInfo is a format as ksqlDB stores it.
type formatInfo struct {
	Format     string
	Features   []string
	Properties map[string]setting
}

func (f formatInfo) String() string {
	return fmt.Sprintf("%s with features %v and properties %v", f.Format, asSet(f.Features), f.Properties)
}

func asSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// A checklist gathers the ways in which something is not as expected.
type checklist []error

// equal compares two values by how they print.
func (c *checklist) equal(what string, actual, expected any) {
	if fmt.Sprint(actual) != fmt.Sprint(expected) {
		*c = append(*c, differs(what, actual, expected))
	}
}

func (c checklist) about(subject string) error {
	failures := make([]error, len(c))
	for i, err := range c {
		if err != nil {
			failures[i] = fmt.Errorf("%s: %w", subject, err)
		}
	}
	return errors.Join(failures...)
}

func (p postConditions) judge(b bench) error {
	var failures []error
	for _, source := range p.Sources {
		failures = append(failures, source.check(b).about("source "+source.Name))
	}
	for _, t := range p.Topics.Topics {
		if !strings.HasPrefix(t.Name, internalPrefix) {
			failures = append(failures, t.check(b).about("topic "+t.Name))
		}
	}
	return errors.Join(failures...)
}

func (e expectedSource) check(b bench) (c checklist) {
	source := b.Catalog().Sources[e.Name]
	if source == nil {
		return checklist{errors.New("there is no such stream or table")}
	}
	c.equal("the type", source.Type, cmp.Or(strings.ToUpper(e.Type), string(source.Type)))
	c.equal("the value format", source.Value.Name, cmp.Or(strings.ToUpper(e.ValueFormat), source.Value.Name))
	if e.Schema != "" {
		columns, err := parseColumns(e.Schema, b.Catalog())
		if err != nil {
			return append(c, fmt.Errorf("the expected schema does not parse: %w", err))
		}
		c.equal("the schema", showColumns(source.Schema), showColumns(columns))
	}
	if f := e.KeyFormat; f != nil {
		c.equal("the key format", source.Key.Name, cmp.Or(strings.ToUpper(f.Format), source.Key.Name))
		c.equal("the window type", cmp.Or(source.Window.Type, "none"), cmp.Or(strings.ToUpper(f.WindowType), "none"))
		c.equal("the window size", source.Window.Size, f.WindowSize)
	}
	key, value := b.payloads(source)
	if e.KeyFeatures != nil {
		c.equal("the set of key features", key.features(), asSet(e.KeyFeatures))
	}
	if e.ValueFeatures != nil {
		c.equal("the set of value features", value.features(), asSet(e.ValueFeatures))
	}
	if e.IsSource != nil {
		c.equal("isSource", source.ReadOnly, *e.IsSource)
	}
	return c
}

// parseColumns reads a column list, in which KEY and PRIMARY KEY are the same.
func parseColumns(list string, env plan.Env) (columns types.Schema, err error) {
	parsed, err := syntax.ParseStatement("CREATE STREAM s (" + list + ") WITH (KAFKA_TOPIC='s')")
	if err != nil {
		return nil, err
	}
	for _, def := range parsed.(*syntax.CreateSource).Columns {
		c := types.Column{Name: def.Name.Text, Role: def.Constraint.Role(), HeaderKey: def.HeaderKey}
		if c.Type, err = def.Type.Resolve(env.Types); err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, nil
}

func showColumns(columns types.Schema) string { return "(" + columns.Spell(syntax.QuoteName) + ")" }

func (e expectedTopic) check(b bench) (c checklist) {
	sources, err := b.sourcesOn(e.Name)
	if err != nil {
		return checklist{err}
	}
	source := sources[0]
	key, value := b.payloads(source)
	c.equal("the key format", key.info(), e.KeyFormat)
	c.equal("the value format", value.info(), e.ValueFormat)
	if partitions := source.Partitions; e.Partitions != nil {
		if len(source.Reads) > 0 {
			partitions = casePartitions
		}
		c.equal("the number of partitions", partitions, *e.Partitions)
	}
	return append(c, key.checkSchema(e.KeySchema), value.checkSchema(e.ValueSchema))
}

// features says how a lone column is written, where the format has a choice or was told.
func (p payload) features() []string {
	hasChoice := slices.Contains([]string{serde.Avro, serde.JSON, serde.JSONSR}, p.format.Name)
	switch told := p.format.WrapSingleValue != nil; {
	case p.format.Bare(p.columns) && (hasChoice || told):
		return []string{"UNWRAP_SINGLES"}
	case told:
		return []string{"WRAP_SINGLES"}
	default:
		return nil
	}
}

func (p payload) info() formatInfo {
	properties := map[string]setting{
		"fullSchemaName":         setting(p.place.FullName(p.format, p.role)),
		"nullableRepresentation": setting(strings.ToLower(p.format.NullableRepresentation)),
	}
	if p.format.Name == serde.Protobuf {
		properties["unwrapPrimitives"] = "true"
	}
	if p.format.Delimiter != nil {
		properties["delimiter"] = setting(*p.format.Delimiter)
	}
	if p.format.SchemaID != 0 {
		properties["schemaId"] = setting(strconv.Itoa(p.format.SchemaID))
	}
	maps.DeleteFunc(properties, func(_ string, value setting) bool { return value == "" })
	return formatInfo{Format: p.format.Name, Features: p.features(), Properties: properties}
}

// checkSchema compares the subject's newest schema: Protobuf as text, and the others as JSON.
func (p payload) checkSchema(expected json.RawMessage) error {
	if isNull(expected) {
		return nil
	}
	subject := p.place.Subject(p.role)
	newest, err := p.place.Registry.Version(subject, registry.Latest)
	if err != nil {
		return err
	}
	got, want := strconv.Quote(newest.Schema.Text), strconv.Quote(scalarText(expected))
	if newest.Schema.Type != registry.Protobuf {
		actual, actualErr := parseJSON([]byte(newest.Schema.Text))
		wanted, wantedErr := parseJSON(expected)
		if err := cmp.Or(actualErr, wantedErr); err != nil {
			return err
		}
		got, want = canonical(actual), canonical(wanted)
	}
	if got != want {
		return differs("the schema of "+subject, got, want)
	}
	return nil
}

package rerun

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

const (
	kafkaTopic    = "KAFKA_TOPIC"
	partitions    = "PARTITIONS"
	replicas      = "REPLICAS"
	keyFormat     = "KEY_FORMAT"
	valueFormat   = "VALUE_FORMAT"
	cleanupPolicy = "CLEANUP_POLICY"
)

// topicWishes ask something of a topic. Leaving one out asks nothing.
var topicWishes = []string{partitions, replicas, "RETENTION_MS", cleanupPolicy}

// properties is a WITH clause, with one spelling for each name and value.
type properties map[string]string

func propertiesOf(clause []*syntax.Property) properties {
	with := properties{}
	for _, p := range clause {
		switch name, value := strings.ToUpper(p.Name.Text), valueOf(p); name {
		case "FORMAT":
			with[keyFormat], with[valueFormat] = strings.ToUpper(value), strings.ToUpper(value)
		case "VALUE_AVRO_SCHEMA_FULL_NAME":
			with["VALUE_SCHEMA_FULL_NAME"] = value
		default:
			with[name] = canonical(name, value)
		}
	}
	return with
}

func valueOf(p *syntax.Property) string {
	if literal, ok := p.Value.(*syntax.Literal); ok {
		return literal.Value.String()
	}
	return syntax.Format(p.Value)
}

func canonical(name, value string) string {
	switch name {
	case keyFormat, valueFormat, "WINDOW_TYPE", "WRAP_SINGLE_VALUE", "QUERY_ID":
		return strings.ToUpper(value)
	case "TIMESTAMP":
		if column, err := syntax.ParseExpr(value); err == nil {
			return syntax.Format(column)
		}
	case "WINDOW_SIZE":
		if size, err := syntax.ParseDuration(value); err == nil {
			return spellDuration(size)
		}
	}
	return value
}

// wantedProperties adds what the server would take for those that a statement leaves out.
func wantedProperties(tree *syntax.CreateSource, settings map[string]string) properties {
	with := propertiesOf(tree.With)
	if tree.As != nil {
		with[kafkaTopic] = cmp.Or(with[kafkaTopic], settings["ksql.output.topic.name.prefix"]+tree.Name.Text)
		return with
	}
	with[keyFormat] = cmp.Or(with[keyFormat], strings.ToUpper(settings["ksql.persistence.default.format.key"]), "KAFKA")
	with[valueFormat] = cmp.Or(with[valueFormat], strings.ToUpper(settings["ksql.persistence.default.format.value"]))
	return with
}

func compareProperties(old *source, wanted properties) (differences []Difference) {
	now := propertiesOf(old.tree.With)
	described := properties{
		kafkaTopic: old.Topic, keyFormat: old.KeyFormat, valueFormat: old.ValueFormat,
		partitions: strconv.Itoa(old.Partitions), replicas: strconv.Itoa(old.Replication),
	}
	if old.Partitions == 0 {
		return differ("its topic", "deleted", wanted[kafkaTopic])
	}
	for _, name := range namesIn(now, wanted) {
		if wanted[name] == "" && (slices.Contains(topicWishes, name) || followsFromSchemaID(name, wanted)) {
			continue
		}
		differences = append(differences, differ(name, cmp.Or(described[name], now[name]), wanted[name])...)
	}
	return differences
}

// followsFromSchemaID reports whether ksqlDB adds a property, since the statement names a schema by its id.
func followsFromSchemaID(name string, wanted properties) bool {
	side, isFullName := strings.CutSuffix(name, "_SCHEMA_FULL_NAME")
	return isFullName && wanted[side+"_SCHEMA_ID"] != ""
}

func namesIn(a, b map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// sendable returns a source's definition without the property that ksqlDB adds to it and then refuses.
func (s *source) sendable() string {
	tokens := slices.Collect(syntax.Code(s.definition))
	for i := 1; i+4 < len(tokens); i++ {
		// ksqlDB sorts the properties, so this one comes first.
		if tokens[i-1].Is("(") && tokens[i].Is(cleanupPolicy) && tokens[i+1].Is("=") && tokens[i+3].Is(",") {
			return s.definition[:tokens[i].Start] + s.definition[tokens[i+4].Start:]
		}
	}
	return s.definition
}

package browse

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// A Format is a way to read a key or a value.
type Format string

// The formats. String and the numbers are the types of KSQL's KAFKA format.
const (
	String       Format = "STRING"
	Int          Format = "INT"
	Bigint       Format = "BIGINT"
	Double       Format = "DOUBLE"
	JSON         Format = serde.JSON
	Delimited    Format = serde.Delimited
	Avro         Format = serde.Avro
	Protobuf     Format = serde.Protobuf
	JSONSR       Format = serde.JSONSR
	ProtobufNoSR Format = serde.ProtobufNoSR
	Hex          Format = "HEX"
	// Mixed guesses for each record anew.
	Mixed Format = "MIXED"
)

var (
	numberKinds  = map[Format]types.Kind{Int: types.Integer, Bigint: types.Bigint, Double: types.Double}
	kafkaFormats = map[types.Kind]Format{types.String: String, types.Integer: Int, types.Bigint: Bigint, types.Double: Double, types.Bytes: Hex}
)

func (f Format) hasSchema() bool {
	return f == Avro || f == Protobuf || f == JSONSR || f == ProtobufNoSR
}

// showsJSON reports whether the format's text is JSON.
func (f Format) showsJSON() bool { return f == JSON || f.hasSchema() }

// A Windowing says what follows the key in a key's bytes.
type Windowing string

// The windowings. A tumbling and a hopping window have the same bytes.
const (
	NoWindow      Windowing = ""
	TimeWindow    Windowing = "TIME"
	SessionWindow Windowing = "SESSION"
)

// Formats says how to read a topic.
type Formats struct {
	// Source, if it is not empty, is the stream or table that gives the columns where its formats are these.
	Source string    `json:"source,omitempty"`
	Key    Format    `json:"key,omitempty"`
	Window Windowing `json:"window,omitempty"`
	Value  Format    `json:"value,omitempty"`
}

// Choices are the formats that there is a reason to read a topic in.
type Choices struct {
	// Declared has those of each source on the topic, by name. One with no key column has no key format.
	Declared []Formats `json:"declared"`
	Guessed  Formats   `json:"guessed"`
	// Doubt, if it is not empty, says why records that name a schema cannot be read with it.
	Doubt string `json:"doubt,omitempty"`
}

// Choices guesses from the newest records.
func (t *Topic) Choices(ctx context.Context) (Choices, error) {
	choices := Choices{Declared: []Formats{}}
	for _, name := range slices.Sorted(maps.Keys(t.Sources)) {
		if source := t.Sources[name]; source.Topic == t.Name() {
			choices.Declared = append(choices.Declared, declaredBy(source))
		}
	}
	keys, values, err := t.sample(ctx, guessSample)
	key, value := t.side(types.KeyRole), t.side(types.ValueRole)
	choices.Guessed.Key, choices.Guessed.Window = key.guess(keys)
	choices.Guessed.Value, _ = value.guess(values)
	choices.Doubt = cmp.Or(value.doubt(values, choices.Guessed.Value), key.doubt(keys, choices.Guessed.Key))
	return choices, err
}

func declaredBy(source *plan.Source) Formats {
	formats := Formats{Source: source.Name, Key: formatOf(source.Key, source.Schema.Keys()), Value: formatOf(source.Value, source.Schema.Values())}
	switch source.Window.Type {
	case syntax.Session:
		formats.Window = SessionWindow
	case syntax.Tumbling, syntax.Hopping:
		formats.Window = TimeWindow
	}
	return formats
}

func formatOf(format plan.Format, columns types.Schema) Format {
	switch {
	case len(columns) == 0:
		return ""
	case format.Name == serde.Kafka:
		return kafkaFormats[columns[0].Type.Kind]
	default:
		return Format(format.Name)
	}
}

// written returns a source's format with what DESCRIBE leaves out, such as the
// delimiter. That is in its statement, or in that of the source that it reads.
func (t *Topic) written(source *plan.Source, role types.Role, depth int) plan.Format {
	format, side := source.Value, "VALUE"
	if role == types.KeyRole {
		format, side = source.Key, "KEY"
	}
	if len(source.Reads) > 0 && t.Sources[source.Reads[0]] != nil && depth < len(t.Sources) {
		if inherited := t.written(t.Sources[source.Reads[0]], role, depth+1); inherited.Name == format.Name {
			format = plan.Format{Name: format.Name, Delimiter: inherited.Delimiter, NullableRepresentation: inherited.NullableRepresentation}
		}
	}
	tree, _ := syntax.ParseStatement(source.Statement)
	if create, ok := tree.(*syntax.CreateSource); ok {
		if full, err := plan.WrittenFormat(create, side, format); err == nil {
			return full
		}
	}
	return format
}

// Package samples writes the statements that start a generator of sample data,
// and reads the state of those that run. Both suit any server.
package samples

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/notebooks"
)

// MaxRate is the most records a second that a wait in whole milliseconds can give.
const MaxRate = 2000

// A Form is what was chosen, as it was typed.
type Form struct {
	Quickstart string `query:"quickstart"`
	Format     string `query:"format"`
	// Rate is in records a second, and Count is empty for no end.
	Rate  string `query:"rate"`
	Count string `query:"count"`
	// Name is the topic's, and its stream's or table's. If it is empty, one is made up.
	Name string `query:"name"`
	// Registry is the Schema Registry's address, as Kafka Connect reaches it.
	Registry string `query:"registry"`
}

var converters = map[string]string{"JSON": datagen.JSONConverter, "AVRO": datagen.AvroConverter, "PROTOBUF": datagen.ProtobufConverter}

var plainName = regexp.MustCompile(`^[A-Za-z]\w{0,199}$`)

// Cells returns the connector's statement, those that declare its topic, and a query of that.
func (f Form) Cells() ([]notebooks.Cell, error) {
	fields, key, known := datagen.Fields(f.Quickstart)
	if !known || converters[f.Format] == "" {
		return nil, errors.New("choose the records and their format")
	}
	if f.Name = cmp.Or(strings.TrimSpace(f.Name), f.usualName()); !plainName.MatchString(f.Name) {
		return nil, errors.New("the name must begin with a letter, and have up to 200 letters, digits and _")
	}
	connector, err := f.connector()
	if err != nil {
		return nil, err
	}
	return []notebooks.Cell{
		{Kind: notebooks.SQL, Text: connector, Attrs: map[string]string{}},
		{Kind: notebooks.SQL, Text: f.source(fields, key), Attrs: map[string]string{}},
		{Kind: notebooks.SQL, Text: "SELECT * FROM " + spell(f.Name) + " EMIT CHANGES;", Attrs: map[string]string{"from": "earliest"}},
	}, nil
}

// usualName differs by format, so that no topic gets records of two.
func (f Form) usualName() string {
	return strings.TrimSuffix("sample_"+f.Quickstart+"_"+strings.ToLower(f.Format), "_json")
}

func (f Form) connector() (string, error) {
	interval, err := f.interval()
	if err != nil {
		return "", err
	}
	settings := [][2]string{{"connector.class", datagen.Class}, {"quickstart", f.Quickstart}, {"kafka.topic", f.Name}, {"max.interval", interval}}
	if typed := strings.TrimSpace(f.Count); typed != "" {
		count, err := strconv.ParseInt(typed, 10, 32)
		if err != nil || count < 1 {
			return "", fmt.Errorf("the count must be a whole number from 1 to %d, or empty for no end", math.MaxInt32)
		}
		settings = append(settings, [2]string{"iterations", strconv.FormatInt(count, 10)})
	}
	converterSetting, err := f.converterSetting()
	if err != nil {
		return "", err
	}
	settings = append(settings,
		// With these, Connect makes the topic even where the brokers make none by themselves.
		[2]string{"topic.creation.default.partitions", "1"}, [2]string{"topic.creation.default.replication.factor", "-1"},
		[2]string{"key.converter", datagen.StringConverter}, [2]string{"value.converter", converters[f.Format]}, converterSetting)
	lines := make([]string, len(settings))
	for i, setting := range settings {
		lines[i] = "  " + syntax.QuoteString(setting[0]) + " = " + syntax.QuoteString(setting[1])
	}
	return "CREATE SOURCE CONNECTOR " + f.Name + "_generator WITH (\n" + strings.Join(lines, ",\n") + ");", nil
}

// interval returns max.interval. Waits are whole milliseconds below it, so their mean is half of one less.
func (f Form) interval() (string, error) {
	const least = 0.001
	rate, err := strconv.ParseFloat(strings.TrimSpace(f.Rate), 64)
	if err != nil || !(rate >= least && rate <= MaxRate) {
		return "", fmt.Errorf("the rate must be from %g to %d records a second", least, MaxRate)
	}
	interval := int(math.Round(2000 / rate))
	if interval < 100 { // Above that, a round number is worth the hundredth that it is off by.
		interval++
	}
	return strconv.Itoa(interval), nil
}

func (f Form) converterSetting() ([2]string, error) {
	if f.Format == "JSON" {
		return [2]string{"value.converter.schemas.enable", "false"}, nil
	}
	address := strings.TrimSpace(f.Registry)
	switch u, err := url.Parse(address); {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Contains(address, "${"):
		return [2]string{}, errors.New("the registry must be an address such as " + DefaultRegistry)
	case u.User != nil:
		return [2]string{}, errors.New("leave the user and password out of the registry's address, since it is saved in the notebook")
	}
	return [2]string{"value.converter.schema.registry.url", address}, nil
}

// source first waits for the connector, which on a server starts some time after its statement returns.
func (f Form) source(fields types.Schema, key string) string {
	kind, wait := "STREAM", "SCHEMA SUBJECT "+syntax.QuoteString(f.Name+"-value")
	var columns []string
	if f.Quickstart == "users" { // Only their keys come again.
		if kind = "TABLE"; f.Format != "JSON" {
			key = "id" // The inferred columns have the key's own name.
		}
		columns = append(columns, key+" STRING PRIMARY KEY")
	}
	if f.Format == "JSON" {
		wait = "TOPIC " + syntax.QuoteString(f.Name)
		for _, field := range fields {
			if kind == "STREAM" || field.Name != key {
				columns = append(columns, field.Name+" "+field.Type.Spell(spell))
			}
		}
	}
	list := ""
	if columns != nil {
		list = " (\n  " + strings.Join(columns, ",\n  ") + ")"
	}
	return fmt.Sprintf("ASSERT %s TIMEOUT 30 SECONDS;\n\nCREATE %s %s%s\n  WITH (KAFKA_TOPIC = %s, VALUE_FORMAT = '%s');",
		wait, kind, spell(f.Name), list, syntax.QuoteString(f.Name), f.Format)
}

// spell leaves a name as it was typed, unless it is a reserved word.
func spell(name string) string {
	if upper := strings.ToUpper(name); syntax.QuoteName(upper) != upper {
		return syntax.QuoteName(upper)
	}
	return name
}

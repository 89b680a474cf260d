package testrunner

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/types"
)

var (
	protoWord = regexp.MustCompile(`"(?:\\.|[^"\\])*"|[{}]|[^\s{}"]+`)
	// ksqlDB declares a MAP as a repeated message of this name.
	protoMapField = regexp.MustCompile(`repeated \w+Entry (\w+) =`)
)

// protoSpeller reads the rows of one schema: an expected one is in Protobuf's
// text format, and an actual one has its bytes in a member.
func protoSpeller(schema string) rowSpeller {
	var mapFields []string
	for _, match := range protoMapField.FindAllStringSubmatch(schema, -1) {
		mapFields = append(mapFields, match[1])
	}
	return func(row types.Value) (string, error) {
		text, err := protoText(schema, row)
		spelled, _ := spellProtoFields(protoWord.FindAllString(text, -1), mapFields)
		return spelled, err
	}
}

func protoText(schema string, row types.Value) (string, error) {
	if row.Kind() == types.String {
		return row.Text(), nil
	}
	body, err := base64.StdEncoding.DecodeString(member(row, "protobufBytes").Text())
	if err != nil {
		return "", err
	}
	return serde.Text(registry.Schema{Type: registry.Protobuf, Text: schema}, body)
}

// spellProtoFields reads up to the end of a message, and puts each map's entries in order.
func spellProtoFields(words, mapFields []string) (text string, rest []string) {
	var fields []string
	for len(words) >= 2 && words[0] != "}" {
		name, value := words[0], words[1]
		if words = words[2:]; value == "{" {
			value, words = spellProtoFields(words, mapFields)
			value = "{ " + value + " }"
		}
		fields = append(fields, name+" "+value)
		if slices.Contains(mapFields, name) {
			slices.Sort(fields[slices.IndexFunc(fields, func(f string) bool { return strings.HasPrefix(f, name+" ") }):])
		}
	}
	if len(words) > 0 && words[0] != "}" {
		fields = append(fields, words[0])
	}
	return strings.Join(fields, " "), words[min(1, len(words)):]
}

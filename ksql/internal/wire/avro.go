package wire

import "strings"

// AvroNamespace is that of the records whose schemas ksqlDB derives.
const AvroNamespace = "io.confluent.ksql.avro_schemas"

// AvroKeyName is the full name of a key's record, unless one is given: PAGE_VIEWS has a PageViewsKey.
func AvroKeyName(source string) string {
	var name strings.Builder
	name.WriteString(AvroNamespace + ".")
	for word := range strings.SplitSeq(strings.ToLower(source), "_") {
		if word != "" && 'a' <= word[0] && word[0] <= 'z' {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name.WriteString(word)
	}
	return name.String() + "Key"
}

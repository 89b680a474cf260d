package cluster

import "strings"

// Values are a connection's settings as they were given, by [Field.Key], and
// also by "color" and "read-only". Files have been read, and an empty value is unset.
type Values map[string]string

func (v Values) text(key string) string { return strings.TrimSpace(v[key]) }

func (v Values) isOn(key string) (bool, error) {
	switch strings.ToLower(v.text(key)) {
	case "true", "yes", "on", "1":
		return true, nil
	case "", "false", "no", "off", "0":
		return false, nil
	default:
		return false, faultf(key, "it must be true or false")
	}
}

// A Part is one of a cluster's servers.
type Part string

// The parts, as flags and the configuration file name them.
const (
	KsqlDB   Part = "ksqldb"
	Kafka    Part = "kafka"
	Registry Part = "schema-registry"
)

// Parts are all of them.
var Parts = []Part{KsqlDB, Kafka, Registry}

// Title is the part's name in a sentence.
func (p Part) Title() string {
	return map[Part]string{KsqlDB: "ksqlDB", Kafka: "Kafka", Registry: "Schema Registry"}[p]
}

func (p Part) usualPort() int { return map[Part]int{KsqlDB: 8088, Kafka: 9092, Registry: 8081}[p] }

func (p Part) key(name string) string { return string(p) + "-" + name }

// A Kind says how a field is given.
type Kind int

// The kinds.
const (
	Address Kind = iota
	Text
	Switch
	// PEM is given as the name of a file, except in the form.
	PEM
)

// A Field is one setting of a part.
type Field struct {
	Part Part
	// Name is its name under the part, in the configuration file.
	Name  string
	Kind  Kind
	Usage string
}

// Key is the field's name as a flag, and in the form.
func (f Field) Key() string {
	if f.Kind == Address {
		return string(f.Part)
	}
	return f.Part.key(f.Name)
}

// Fields are all that the parts have.
var Fields = []Field{
	{KsqlDB, "url", Address, "run SQL on the ksqlDB server at this `URL`"},
	{KsqlDB, "user", Text, "ksqlDB's user `NAME`, or an API key"},
	{KsqlDB, "password", Text, "that user's `PASSWORD`"},
	{KsqlDB, "token", Text, "a bearer `TOKEN` for ksqlDB"},
	{KsqlDB, "ca", PEM, "trust the authority in this `FILE` for ksqlDB"},
	{KsqlDB, "cert", PEM, "show ksqlDB the client certificate in this `FILE`"},
	{KsqlDB, "key", PEM, "that certificate's key `FILE`"},

	{Kafka, "brokers", Address, "read the topics of these `BROKERS`; with no --ksqldb, on the embedded engine"},
	{Kafka, "sasl", Text, "sign in to Kafka by this `MECHANISM`: PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512"},
	{Kafka, "user", Text, "Kafka's user `NAME`, or an API key"},
	{Kafka, "password", Text, "that user's `PASSWORD`"},
	{Kafka, "tls", Switch, "reach Kafka over TLS"},
	{Kafka, "ca", PEM, "trust the authority in this `FILE` for Kafka"},
	{Kafka, "cert", PEM, "show Kafka the client certificate in this `FILE`"},
	{Kafka, "key", PEM, "that certificate's key `FILE`"},

	{Registry, "url", Address, "decode Kafka's records with the Schema Registry at this `URL`"},
	{Registry, "user", Text, "the registry's user `NAME`, or an API key"},
	{Registry, "password", Text, "that user's `PASSWORD`"},
	{Registry, "ca", PEM, "trust the authority in this `FILE` for the registry"},
	{Registry, "cert", PEM, "show the registry the client certificate in this `FILE`"},
	{Registry, "key", PEM, "that certificate's key `FILE`"},
}

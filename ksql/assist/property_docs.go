package assist

import "ksqlworkbench/ksql/plan"

var (
	trueOrFalse     = []string{"true", "false"}
	representations = []string{"OPTIONAL", "WRAPPER"}
	converters      = []string{
		"org.apache.kafka.connect.storage.StringConverter", "org.apache.kafka.connect.json.JsonConverter",
		"io.confluent.connect.avro.AvroConverter", "io.confluent.connect.protobuf.ProtobufConverter",
	}
)

var sourceProperties = []property{
	{"KAFKA_TOPIC", "The topic that holds the records. Its letter case matters. With `PARTITIONS`, a missing topic is created.", "'clicks'", nil},
	{"VALUE_FORMAT", "How the value of each record is written.", "'JSON'", plan.FormatNames},
	{"PARTITIONS", "How many partitions the topic has. Two sources need the same number to be joined.", "1", nil},
	{"KEY_FORMAT", "How the key of each record is written. A key of several columns needs more than `KAFKA`.", "'JSON'", plan.FormatNames},
	{"FORMAT", "Sets both `KEY_FORMAT` and `VALUE_FORMAT`.", "'JSON'", plan.FormatNames},
	{"TIMESTAMP", "The column that gives a row its time, in place of the record's own timestamp.", "'viewtime'", nil},
	{"TIMESTAMP_FORMAT", "The Java pattern in which a `STRING` column holds the row's time.", "'yyyy-MM-dd HH:mm:ss'", nil},
	{"REPLICAS", "How many copies of each partition a new topic has.", "1", nil},
	{"RETENTION_MS", "How many milliseconds the topic keeps a record.", "86400000", nil},
	{"VALUE_DELIMITER", "The character between the fields of a `DELIMITED` value, or `SPACE` or `TAB`. The default is a comma.", "';'", []string{"TAB", "SPACE"}},
	{"KEY_DELIMITER", "The character between the fields of a `DELIMITED` key, or `SPACE` or `TAB`. The default is a comma.", "';'", []string{"TAB", "SPACE"}},
	{"WRAP_SINGLE_VALUE", "Whether a value of one column is a record with one field, or the bare value.", "FALSE", trueOrFalse},
	{"WINDOW_TYPE", "Says that the topic's keys hold a window, and of what type.", "'TUMBLING'", []string{"TUMBLING", "HOPPING", "SESSION"}},
	{"WINDOW_SIZE", "The size of the tumbling or hopping window in the topic's keys.", "'1 MINUTE'", nil},
	{"VALUE_SCHEMA_ID", "The schema in the registry that gives the value's columns. Their names keep their case.", "1", nil},
	{"KEY_SCHEMA_ID", "The schema in the registry that gives the key's columns. Their names keep their case.", "1", nil},
	{"VALUE_SCHEMA_FULL_NAME", "The full name of the value's Avro record or Protobuf message.", "'com.example.Click'", nil},
	{"KEY_SCHEMA_FULL_NAME", "The full name of the key's Avro record or Protobuf message.", "'com.example.ClickKey'", nil},
	{"VALUE_PROTOBUF_NULLABLE_REPRESENTATION", "How a Protobuf value tells NULL from a field's default.", "'OPTIONAL'", representations},
	{"KEY_PROTOBUF_NULLABLE_REPRESENTATION", "How a Protobuf key tells NULL from a field's default.", "'OPTIONAL'", representations},
}

var insertProperties = []property{
	{"QUERY_ID", "The id of the query, in place of a generated one.", "'merge_clicks'", nil},
}

var connectorProperties = []property{
	{"connector.class", "The Java class of the connector.", "", []string{"io.confluent.kafka.connect.datagen.DatagenConnector"}},
	{"kafka.topic", "The topic that the datagen connector writes.", "'pageviews'", nil},
	{"quickstart", "The kind of sample records that the datagen connector makes.", "'pageviews'", []string{"orders", "pageviews", "ratings", "users"}},
	{"key.converter", "The class that writes or reads each record's key.", "", converters},
	{"value.converter", "The class that writes or reads each record's value.", "", converters},
	{"value.converter.schemas.enable", "Whether each JSON value comes wrapped with its schema. The `JSON` format needs `false`.", "'false'", trueOrFalse},
	{"value.converter.schema.registry.url", "The Schema Registry for Avro or Protobuf values, as Kafka Connect reaches it.", "'http://localhost:8081'", nil},
	{"max.interval", "The most milliseconds that the datagen connector waits between two records.", "'500'", nil},
	{"iterations", "How many records each task of the datagen connector makes. Without it, there is no end.", "'1000'", nil},
	{"random.seed", "A number that makes the datagen connector's records the same each time.", "'7'", nil},
	{"schema.keyfield", "The field that the datagen connector makes the key.", "'userid'", nil},
	{"tasks.max", "How many tasks the connector may run.", "'1'", nil},
	{"topics", "The topics that a sink connector reads, with commas between them.", "'clicks'", nil},
}

var settingProperties = []property{
	{"auto.offset.reset", "Where a new query starts to read its topics.", "'earliest'", []string{"earliest", "latest"}},
	{"cache.max.bytes.buffering", "How many bytes of updates ksqlDB may hold back and merge. With 0 it emits each one.", "'0'", nil},
	{"processing.guarantee", "Whether ksqlDB may process a record twice after a failure.", "'exactly_once_v2'", []string{"at_least_once", "exactly_once_v2"}},
	{"ksql.query.pull.table.scan.enabled", "Whether a pull query may read a whole table, and not only look keys up.", "'true'", trueOrFalse},
	{"ksql.timestamp.throw.on.invalid", "Whether a row with no valid time stops the query, or is skipped.", "'true'", trueOrFalse},
}

var valueDocs = map[string]string{
	"JSON":          "Plain JSON, with no schema. List the columns in the statement.",
	"JSON_SR":       "JSON with its schema in the registry, from which the columns can come.",
	"AVRO":          "Avro with its schema in the registry, from which the columns can come.",
	"PROTOBUF":      "Protobuf with its schema in the registry, from which the columns can come.",
	"PROTOBUF_NOSR": "Protobuf with no registry. List the columns in the order of their field numbers.",
	"DELIMITED":     "Fields with a comma or another character between them, in the order of the columns.",
	"KAFKA":         "One `INT`, `BIGINT`, `DOUBLE`, `STRING` or `BYTES`, as Kafka's own serializers write it.",
	"NONE":          "For a key that is not read.",
	"earliest":      "From the oldest record that the topic still has.",
	"latest":        "From now on.",
}

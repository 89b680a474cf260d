package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/serde/registry"
)

// sample writes a seeded generator whose name is that of its topic.
func sample(topic, quickstart, converter, settings string) string {
	return fmt.Sprintf(`CREATE SOURCE CONNECTOR %s WITH ('connector.class'='%s', 'kafka.topic'='%[1]s', 'quickstart'='%[3]s', 'random.seed'=3,
		'max.interval'=0, 'value.converter'='%[4]s', 'value.converter.schemas.enable'='false', 'value.converter.schema.registry.url'='http://registry', %[5]s);`,
		topic, datagen.Class, quickstart, converter, settings)
}

const fiftyWithTextKeys = `'iterations'=50, 'key.converter'='` + datagen.StringConverter + `'`

func TestGeneratedFormatsHoldTheSameRows(t *testing.T) {
	r := newRig(t, engine.Config{})
	for quickstart, columns := range map[string]string{
		"users":     "REGISTERTIME BIGINT, USERID STRING, REGIONID STRING, GENDER STRING",
		"pageviews": "VIEWTIME BIGINT, USERID STRING, PAGEID STRING",
		"ratings":   "RATING_ID BIGINT, USER_ID INTEGER, STARS INTEGER, ROUTE_ID INTEGER, RATING_TIME BIGINT, CHANNEL STRING, MESSAGE STRING",
		"orders":    "ORDERTIME BIGINT, ORDERID INTEGER, ITEMID STRING, ORDERUNITS DOUBLE, ADDRESS STRUCT<CITY STRING, STATE STRING, ZIPCODE BIGINT>",
	} {
		r.exec(sample(quickstart, quickstart, datagen.JSONConverter, fiftyWithTextKeys) +
			fmt.Sprintf(`CREATE STREAM %s (%s) WITH (KAFKA_TOPIC='%[1]s', VALUE_FORMAT='JSON');`, quickstart, columns))
		want := r.query("SELECT * FROM " + quickstart + ";")
		if len(want) < 50 {
			t.Fatalf("%s in JSON: %q", quickstart, want)
		}
		for format, converter := range map[string]string{"AVRO": datagen.AvroConverter, "PROTOBUF": datagen.ProtobufConverter} {
			name := quickstart + "_" + format
			r.exec(sample(name, quickstart, converter, fiftyWithTextKeys) +
				fmt.Sprintf(`CREATE STREAM %s WITH (KAFKA_TOPIC='%[1]s', VALUE_FORMAT='%s');`, name, format))
			sources := r.Catalog().Sources
			if got, want := sources[strings.ToUpper(name)].Schema.String(), sources[strings.ToUpper(quickstart)].Schema.String(); got != want {
				t.Errorf("%s has the columns %s, want %s", name, got, want)
			}
			equalLines(t, r.query("SELECT * FROM "+name+";"), want...)
		}
	}
}

func TestGeneratedSchemasAreNamedAfterTheQuickstart(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(sample("a", "pageviews", datagen.AvroConverter, `'iterations'=2, 'key.converter'='`+datagen.AvroConverter+`', 'key.converter.schema.registry.url'='x'`) +
		sample("p", "orders", datagen.ProtobufConverter, fiftyWithTextKeys) + `CREATE STREAM a WITH (KAFKA_TOPIC='a', FORMAT='AVRO');`)
	for subject, want := range map[string]string{
		"a-key":   `"long"`,
		"a-value": `{"type":"record","name":"pageviews","namespace":"ksql","fields":[{"name":"viewtime","type":"long"},`,
		"p-value": "syntax = \"proto3\";\npackage ksql;\n\nmessage orders {\n  int64 ordertime = 1;\n",
	} {
		version, err := r.Schemas().Version(subject, registry.Latest)
		if r.check(err); version.Number != 1 || !strings.HasPrefix(version.Schema.Text, want) {
			t.Errorf("version %d of %s is %s", version.Number, subject, version.Schema.Text)
		}
	}
	equalLines(t, r.query("SELECT ROWKEY, viewtime FROM a;")[:2], "ROWKEY=1 VIEWTIME=1", "ROWKEY=11 VIEWTIME=11")
}

func TestGeneratorRefusesTheSubjectOfAnotherSchema(t *testing.T) {
	r := newRig(t, engine.Config{})
	r.exec(sample("taken", "users", datagen.AvroConverter, fiftyWithTextKeys) + `DROP CONNECTOR taken;`)
	_, err := r.Execute(t.Context(), r.parse(sample("taken", "orders", datagen.AvroConverter, fiftyWithTextKeys))[0])
	if refusal, ok := errors.AsType[*engine.Error](err); !ok || !strings.Contains(refusal.Msg, "taken-value") || !strings.Contains(refusal.Hint, "'kafka.topic'") {
		t.Errorf("got %v", err)
	}
	if len(r.Connectors()) != 0 || len(r.records("taken")) != 50 {
		t.Error("the refused connector ran")
	}
}

func TestRunningGeneratorBringsBackItsTopicAndSubject(t *testing.T) {
	const infer = `CREATE STREAM ratings WITH (KAFKA_TOPIC='ratings', VALUE_FORMAT='AVRO');`
	r := newRig(t, engine.Config{})
	r.exec(strings.Replace(sample("ratings", "ratings", datagen.AvroConverter, `'topic.creation.default.partitions'=3, 'key.converter'='`+datagen.StringConverter+`'`),
		"'max.interval'=0", "'max.interval'=5", 1) + infer)
	r.restart()
	r.exec(`DROP STREAM ratings DELETE TOPIC;`)
	eventually(t, "the topic is back", func() bool { _, err := r.Log().Find("ratings"); return err == nil })
	if r.exec(infer); r.topicConfig("ratings").Partitions != 3 {
		t.Errorf("the topic has %+v", r.topicConfig("ratings"))
	}
}

func TestGeneratorWarnsOfWhatItDoesNotDo(t *testing.T) {
	outcome := newRig(t, engine.Config{}).exec(sample("u", "users", datagen.AvroConverter, fiftyWithTextKeys+`, 'transforms'='mask', 'errors.tolerance'='all'`))
	equalLines(t, outcome.Warnings, "'transforms' has no effect in the embedded engine.")
}

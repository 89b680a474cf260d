package engine_test

import (
	"errors"
	"fmt"
	"testing"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

const orderSchema = `{"type":"record","name":"Order","namespace":"shop","fields":[{"name":"orderId","type":"long"},
	{"name":"to","type":{"type":"record","name":"Address","fields":[{"name":"city","type":"string"}]}},
	{"name":"note","type":["null","string"],"default":null}]}`

func clusterWithOrders(t *testing.T) *farCluster {
	c := newFarCluster(t)
	c.create("orders", 1)
	c.register("orders-value", orderSchema)
	c.produce("orders", "a="+c.avro("orders", `{"orderId":7,"to":{"city":"Oslo"}}`))
	return c
}

func asJSON(t *testing.T, schemas registry.Registry, records []topic.Record) (documents []string) {
	t.Helper()
	for _, r := range records {
		document, err := serde.Place{Registry: schemas}.ToJSON(serde.Format{Name: serde.Avro}, nil)(r.Value)
		if err != nil {
			t.Fatal(err)
		}
		documents = append(documents, string(document))
	}
	return documents
}

func TestOneIDCanMeanASchemaInEachPlace(t *testing.T) {
	c, r := clusterWithOrders(t), newRig(t, engine.Config{})
	r.exec(`CREATE STREAM old (word STRING) WITH (KAFKA_TOPIC='old', VALUE_FORMAT='AVRO', PARTITIONS=1); INSERT INTO old VALUES ('early');`)
	if r.records("old")[0].Value[4] != c.records("orders")[0].Value[4] {
		t.Fatal("the two ids were to be the same")
	}
	r.config = c.config()
	r.restart()
	r.exec(`CREATE STREAM orders WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='AVRO'); CREATE STREAM ids AS SELECT orderid FROM orders;`)

	equalLines(t, r.query("SELECT word FROM old;"), "WORD=early")
	equalLines(t, r.query(`SELECT "TO"->city FROM orders;`), "CITY=Oslo")
	equalLines(t, r.query("SELECT * FROM ids;"), "ORDERID=7")
	order := `{"orderId":7,"to":{"city":"Oslo"},"note":null}`
	equalLines(t, asJSON(t, registry.Of(r.Schemas(), "old"), r.records("old")), `{"WORD":"early"}`)
	equalLines(t, asJSON(t, registry.Of(r.Schemas(), "orders"), c.records("orders")), order)
	// What is written beside a cluster needs no topic to be told apart.
	equalLines(t, asJSON(t, r.Schemas(), append(c.records("orders"), r.records("IDS")...)), order, `{"ORDERID":7}`)
	r.exec("ASSERT SCHEMA SUBJECT 'orders-value' ID 1; ASSERT SCHEMA SUBJECT 'IDS-value';")
	if _, err := c.schemas.Version("IDS-value", registry.Latest); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("looking for the sink's schema on the cluster gave %v", err)
	}
}

func TestALocalSubjectNeverServesTheClustersTopic(t *testing.T) {
	c := newFarCluster(t)
	r := newRig(t, c.config())
	r.exec(`CREATE STREAM mine (n INT) WITH (KAFKA_TOPIC='shared', VALUE_FORMAT='AVRO', PARTITIONS=1); DROP STREAM mine;`)
	r.check(r.Topics().Delete(t.Context(), "shared")) // Its subject stays.
	c.create("shared", 1)

	place := serde.Place{Registry: r.Schemas(), Topic: "shared"}
	if _, err := place.FromJSON(serde.Format{Name: serde.Avro}, types.ValueRole, nil, []byte(`{"n":1}`)); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("encoding a record for the cluster gave %v", err)
	}
	r.refuses(`CREATE STREAM theirs WITH (KAFKA_TOPIC='shared', VALUE_FORMAT='AVRO');`, "not in the schema registry")
}

func TestALocalTopicCanTakeTheClustersSchemaAndThenNeedsNoCluster(t *testing.T) {
	c := newFarCluster(t)
	c.register("address", `{"type":"record","name":"Address","fields":[{"name":"city","type":"string"}]}`)
	id := c.register("planned-value", `{"type":"record","name":"Visit","fields":[{"name":"ts","type":"Address"}]}`,
		registry.Reference{Name: "Address", Subject: "address", Version: 1})
	r := newRig(t, c.config())
	r.exec(fmt.Sprintf(`CREATE STREAM planned WITH (KAFKA_TOPIC='planned', VALUE_FORMAT='AVRO', PARTITIONS=1);
		CREATE STREAM visits WITH (KAFKA_TOPIC='visits', VALUE_FORMAT='AVRO', VALUE_SCHEMA_ID=%d, PARTITIONS=1);`, id))

	r.config = engine.Config{}
	r.restart()
	r.exec(`INSERT INTO planned VALUES (STRUCT(city := 'Bern')); INSERT INTO visits VALUES (STRUCT("city" := 'Oslo'));`)
	equalLines(t, r.query(`SELECT ts->city FROM planned;`), "CITY=Bern")
	equalLines(t, r.query(`SELECT "ts"->"city" FROM visits;`), "city=Oslo")
}

func TestAnInsertWritesWhatTheClustersConsumersCanRead(t *testing.T) {
	c := clusterWithOrders(t)
	c.create("fresh", 1)
	r := newRig(t, c.config())
	r.exec(`CREATE STREAM orders WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='AVRO');
		CREATE STREAM part ("TO" STRUCT<city STRING>, orderid BIGINT) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='AVRO');
		CREATE STREAM wide (orderid BIGINT, extra INT) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='AVRO');
		CREATE STREAM fresh (n INT) WITH (KAFKA_TOPIC='fresh', VALUE_FORMAT='AVRO');`)
	if _, err := c.schemas.Version("fresh-value", registry.Latest); err == nil {
		t.Fatal("a CREATE registered a schema on the cluster")
	}

	r.exec(`INSERT INTO orders VALUES (8, STRUCT(city := 'Bern'), 'rush'); INSERT INTO part VALUES (STRUCT(city := 'Rome'), 9); INSERT INTO fresh VALUES (1);`)
	r.refuses("INSERT INTO wide VALUES (10, 1);", "the schema has no field EXTRA")
	r.refuses("INSERT INTO orders (note) VALUES ('no id');", "orderId")
	equalLines(t, asJSON(t, c.schemas, append(c.records("orders")[1:], c.records("fresh")...)),
		`{"orderId":8,"to":{"city":"Bern"},"note":"rush"}`, `{"orderId":9,"to":{"city":"Rome"},"note":null}`, `{"N":1}`)
	if newest, err := c.schemas.Version("orders-value", registry.Latest); err != nil || newest.Number != 1 {
		t.Errorf("the subject has version %d: %v", newest.Number, err)
	}
}

func TestARegistryFormatOnTheClusterNeedsItsRegistry(t *testing.T) {
	config := clusterWithOrders(t).config()
	config.ClusterRegistry = nil
	r := newRig(t, config)
	r.refuses(`CREATE STREAM orders WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='AVRO');`, "no schema registry")
	r.refuses(`CREATE STREAM orders (note STRING) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='AVRO');`, "no schema registry")
	r.exec(`CREATE STREAM mine (n INT) WITH (KAFKA_TOPIC='mine', VALUE_FORMAT='AVRO', PARTITIONS=1); INSERT INTO mine VALUES (1);`)
	equalLines(t, r.query("SELECT * FROM mine;"), "N=1")
}

-- The statements that made the folder "data". It has every kind of definition and of state.
CREATE TYPE place AS STRUCT<city STRING, tags ARRAY<STRING>>;
CREATE STREAM rides (van STRING KEY, km INT, fare DECIMAL(6, 2), fuel DOUBLE, dest place, began TIMESTAMP, seal BYTES)
  WITH (KAFKA_TOPIC='rides', VALUE_FORMAT='AVRO', PARTITIONS=2);
CREATE STREAM fines (van STRING KEY, amount BIGINT) WITH (KAFKA_TOPIC='fines', VALUE_FORMAT='DELIMITED', PARTITIONS=2);
CREATE TABLE vans (van STRING PRIMARY KEY, depot STRING, seats INT) WITH (KAFKA_TOPIC='vans', VALUE_FORMAT='JSON_SR', PARTITIONS=2);
CREATE TABLE plates (van STRING PRIMARY KEY, plate STRING) WITH (KAFKA_TOPIC='plates', VALUE_FORMAT='JSON', PARTITIONS=2);
CREATE SOURCE TABLE van_list (van STRING PRIMARY KEY, depot STRING) WITH (KAFKA_TOPIC='vans', VALUE_FORMAT='JSON_SR');
CREATE TABLE depots (depot STRING PRIMARY KEY, city STRING) WITH (KAFKA_TOPIC='depots', VALUE_FORMAT='PROTOBUF', PARTITIONS=2);

CREATE TABLE totals WITH (VALUE_FORMAT='JSON') AS SELECT van,
    COUNT(*), SUM(km), SUM(fare), AVG(fuel), MIN(began), MAX(seal), COUNT_DISTINCT(km), COLLECT_LIST(dest), COLLECT_SET(km),
    EARLIEST_BY_OFFSET(km), LATEST_BY_OFFSET(km, 2), HISTOGRAM(dest->city), TOPK(km, fuel, 2), TOPKDISTINCT(km, 2),
    STDDEV_SAMP(km), STDDEV_SAMPLE(fuel), CORRELATION(fuel, fuel * km), ATTR(dest->city), SUM_LIST(ARRAY[km, 1])
  FROM rides GROUP BY van;
CREATE TABLE hopped AS SELECT van, SUM(km) FROM rides WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS, GRACE PERIOD 2 SECONDS) GROUP BY van;
CREATE TABLE closed AS SELECT van, SUM(km) FROM rides WINDOW TUMBLING (SIZE 10 SECONDS, RETENTION 1 HOUR) GROUP BY van EMIT FINAL;
CREATE TABLE shifts AS SELECT van, SUM(km) FROM rides WINDOW SESSION (5 SECONDS) GROUP BY van;
CREATE TABLE ended AS SELECT van, SUM(km) FROM rides WINDOW SESSION (5 SECONDS, RETENTION 1 HOUR) GROUP BY van EMIT FINAL;
CREATE TABLE seats AS SELECT depot, SUM(seats) FROM vans WHERE seats > 0 GROUP BY depot;
CREATE TABLE plated AS SELECT v.van, depot, plate FROM vans v LEFT JOIN plates p ON v.van = p.van;
CREATE TABLE housed AS SELECT van, city FROM vans v JOIN depots d ON v.depot = d.depot;
CREATE STREAM looked_up AS SELECT r.van, km, depot FROM rides r JOIN vans v ON r.van = v.van;
CREATE STREAM fined AS SELECT r.van, km, amount FROM rides r LEFT JOIN fines f WITHIN 3 SECONDS GRACE PERIOD 1 SECOND ON r.van = f.van;
CREATE STREAM costs (van STRING KEY, amount BIGINT) WITH (KAFKA_TOPIC='costs', VALUE_FORMAT='PROTOBUF_NOSR', PARTITIONS=2);
INSERT INTO costs WITH (QUERY_ID='resting') SELECT * FROM fines;
PAUSE resting;
CREATE SOURCE CONNECTOR sampler WITH (
  'connector.class'='io.confluent.kafka.connect.datagen.DatagenConnector', 'quickstart'='users', 'kafka.topic'='sample',
  'key.converter'='org.apache.kafka.connect.storage.StringConverter', 'value.converter'='org.apache.kafka.connect.json.JsonConverter',
  'value.converter.schemas.enable'='false', 'iterations'='1', 'max.interval'='1', 'random.seed'='1');

INSERT INTO depots (ROWTIME, depot, city) VALUES (1, 'north', 'Oslo');
INSERT INTO vans (ROWTIME, van, depot, seats) VALUES (2, 'a', 'north', 3);
INSERT INTO vans (ROWTIME, van, depot, seats) VALUES (3, 'd', 'north', 5);
INSERT INTO plates (ROWTIME, van, plate) VALUES (4, 'd', 'D-1');
INSERT INTO rides (ROWTIME, van, km, fare, fuel, dest, began, seal) VALUES (1000, 'a', 7, 1.25, 0.5, STRUCT(city := 'Bergen', tags := ARRAY['x']), '2020-01-02', 'AQ==');
INSERT INTO rides (ROWTIME, van, km, fare, fuel) VALUES (2000, 'd', 2, 3.00, 1.5);
INSERT INTO fines (ROWTIME, van, amount) VALUES (12000, 'a', 40);
INSERT INTO rides (ROWTIME, van, km, fare, fuel, dest) VALUES (13000, 'a', 9, 2.50, 2.5, STRUCT(city := 'Bergen'));

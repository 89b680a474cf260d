-- Each of these depends on something that before.sql left.
RESUME resting;
INSERT INTO rides (ROWTIME, van, km, fare, fuel) VALUES (3000, 'a', 100, 9.99, 9.0);
INSERT INTO rides (ROWTIME, van, km, fare, fuel) VALUES (14000, 'a', 4, 0.75, 1.0);
INSERT INTO fines (ROWTIME, van, amount) VALUES (4000, 'd', 15);
INSERT INTO rides (ROWTIME, van, km) VALUES (40000, 'a', 1);
INSERT INTO rides (ROWTIME, van, km) VALUES (40000, 'd', 1);
INSERT INTO depots (ROWTIME, depot, city) VALUES (50000, 'north', 'Tromsø');
INSERT INTO vans (ROWTIME, van, depot, seats) VALUES (50001, 'd', 'south', 6);
INSERT INTO plates (ROWTIME, van, plate) VALUES (50002, 'a', 'A-1');
CREATE STREAM inferred WITH (KAFKA_TOPIC='rides', VALUE_FORMAT='AVRO');
CREATE STREAM typed (dest place) WITH (KAFKA_TOPIC='rides', VALUE_FORMAT='AVRO');

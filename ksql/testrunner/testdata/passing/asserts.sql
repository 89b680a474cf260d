--@test: follows a table
CREATE TABLE vans (id INT PRIMARY KEY, city STRING) WITH (KAFKA_TOPIC='vans', VALUE_FORMAT='JSON');
CREATE TABLE northern AS SELECT * FROM vans WHERE city = 'Oslo';
ASSERT TABLE northern (id INT PRIMARY KEY, city STRING) WITH (KAFKA_TOPIC='NORTHERN', VALUE_FORMAT='JSON');
INSERT INTO vans (ROWTIME, id, city) VALUES (5, 1, 'Oslo');
INSERT INTO vans (id, city) VALUES (1, 'Rome');
ASSERT VALUES northern (id, city, ROWTIME) VALUES (1, 'Oslo', 5);
ASSERT NULL VALUES northern (id) KEY (1);

--@test: refuses to drop what is not there
--@expected.error: KsqlException
--@expected.message: There is no such stream.
DROP STREAM nothing;

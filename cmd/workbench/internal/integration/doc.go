// Package integration tests the workbench against Apache Kafka itself. Its tests
// are behind the build tag of that name, and `make integration` runs them.
//
//	KSQL_KAFKA_JARS     a folder of Kafka's jars, from which a broker is started
//	KSQL_KAFKA_BROKERS  host:port,… of a plain-text cluster to use instead
//	WORKBENCH_BINARY    the program under test
//
// On a cluster that is named, they touch only topics and groups whose names begin with
// workbench-test-, and skip what needs a broker of their own: SASL and a restart.
package integration

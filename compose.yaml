# Kafka, Schema Registry, ksqlDB and the workbench, for one machine. See docs/deployment.md.
name: ksql-workbench

services:
  kafka:
    image: apache/kafka:4.3.1
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      # A broker tells each client an address to use, so containers and the host need a listener each.
      KAFKA_LISTENERS: CONTAINERS://:29092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:29092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # The defaults of these need three brokers, and ksqlDB writes its commands in transactions.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:29092"]
      interval: 10s
      start_period: 1m

  # Neither this nor ksqlDB is published: they have no sign-in, and any web page can post to a local port.
  schema-registry:
    image: confluentinc/cp-schema-registry:8.3.1
    depends_on:
      kafka: {condition: service_healthy}
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:29092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1

  ksqldb:
    image: confluentinc/cp-ksqldb-server:8.3.1
    depends_on:
      kafka: {condition: service_healthy}
      schema-registry: {condition: service_started}
    environment:
      KSQL_LISTENERS: http://0.0.0.0:8088
      KSQL_BOOTSTRAP_SERVERS: kafka:29092
      KSQL_KSQL_SCHEMA_REGISTRY_URL: http://schema-registry:8081
      # "Why no rows?" reads the processing log.
      KSQL_KSQL_LOGGING_PROCESSING_TOPIC_AUTO_CREATE: "true"
      KSQL_KSQL_LOGGING_PROCESSING_STREAM_AUTO_CREATE: "true"

  workbench:
    build: .
    # It starts without them, and shows when they are up.
    depends_on: [kafka, schema-registry, ksqldb]
    ports: ["127.0.0.1:7088:7088"]
    volumes: ["workbench:/data"]
    environment:
      WORKBENCH_KSQLDB: http://ksqldb:8088
      WORKBENCH_KAFKA: kafka:29092
      WORKBENCH_SCHEMA_REGISTRY: http://schema-registry:8081

volumes:
  kafka:
  workbench:

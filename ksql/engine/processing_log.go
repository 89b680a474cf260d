package engine

import (
	"context"

	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
)

const processingLogDDL = `CREATE STREAM KSQL_PROCESSING_LOG (LOGGER STRING, LEVEL STRING, TIME BIGINT, MESSAGE STRUCT<
  TYPE INTEGER,
  DESERIALIZATIONERROR STRUCT<TARGET STRING, ERRORMESSAGE STRING, RECORDB64 STRING, CAUSE ARRAY<STRING>, "topic" STRING>,
  RECORDPROCESSINGERROR STRUCT<ERRORMESSAGE STRING, RECORD STRING, CAUSE ARRAY<STRING>>,
  PRODUCTIONERROR STRUCT<ERRORMESSAGE STRING>,
  SERIALIZATIONERROR STRUCT<TARGET STRING, ERRORMESSAGE STRING, RECORD STRING, CAUSE ARRAY<STRING>, "topic" STRING>,
  KAFKASTREAMSTHREADERROR STRUCT<ERRORMESSAGE STRING, THREADNAME STRING, CAUSE ARRAY<STRING>>>)
WITH (KAFKA_TOPIC='` + plan.ProcessingLogTopic + `', VALUE_FORMAT='JSON', PARTITIONS=1, RETENTION_MS=604800000);`

func (e *Engine) createProcessingLog() error {
	statements, err := Parse(processingLogDDL, Session{})
	if err != nil {
		return err
	}
	d := e.newDraft(e.cluster.InquireLater(context.Background()))
	if _, err := d.apply(statements[0]); err != nil {
		return err
	}
	return e.commit(context.Background(), d)
}

// logEntry is a row of the processing log. As by default in ksqlDB, it leaves out the record itself.
type logEntry struct {
	Logger  string     `json:"logger"`
	Level   string     `json:"level"`
	Time    int64      `json:"time"`
	Message logMessage `json:"message"`
}

type logMessage struct {
	Type            int        `json:"type"` // 0 with Deserialization, 1 with Processing
	Deserialization *logDetail `json:"deserializationError"`
	Processing      *logDetail `json:"recordProcessingError"`
}

type logDetail struct {
	Target  record.Part `json:"target,omitempty"`
	Message string      `json:"errorMessage"`
	Cause   []string    `json:"cause"`
	Topic   string      `json:"topic,omitempty"`
}

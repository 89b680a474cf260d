package ksql

// QueryList answers SHOW QUERIES.
type QueryList struct {
	EntityHeader
	Queries List[RunningQuery] `json:"queries"`
}

// A RunningQuery is a persistent query or a push query.
type RunningQuery struct {
	ID          string `json:"id"`
	QueryString string `json:"queryString"`
	// QueryType is PERSISTENT or PUSH.
	QueryType  string       `json:"queryType"`
	Sinks      List[string] `json:"sinks"`
	SinkTopics List[string] `json:"sinkKafkaTopics"`
	// State is RUNNING or ERROR. A paused query reads RUNNING: see StatusCount.
	State NullString `json:"state"`
	// StatusCount counts the hosts on which the query is RUNNING, PAUSED, UNRESPONSIVE or in ERROR.
	StatusCount map[string]int `json:"statusCount"`
	// Waiting is sent only by the embedded engine: why a running query cannot read its cluster at present.
	Waiting string `json:"waiting,omitempty"`
}

// ExplainedQuery answers EXPLAIN.
type ExplainedQuery struct {
	EntityHeader
	Query QueryDescription `json:"queryDescription"`
}

// QueryDescriptionList answers SHOW QUERIES EXTENDED.
type QueryDescriptionList struct {
	EntityHeader
	Queries List[QueryDescription] `json:"queryDescriptions"`
}

// QueryDescription describes a query that runs, or that a statement would start.
type QueryDescription struct {
	ID            string `json:"id"`
	StatementText string `json:"statementText"`
	// QueryType is PERSISTENT or PUSH. A pull query is explained as PUSH.
	QueryType  string     `json:"queryType"`
	WindowType NullString `json:"windowType"`
	// Fields lists the key's columns first. A push query can list one again, as a value.
	Fields               List[Field]    `json:"fields"`
	Sources              List[string]   `json:"sources"`
	Sinks                List[string]   `json:"sinks"`
	ExecutionPlan        string         `json:"executionPlan"`
	Topology             string         `json:"topology"`
	OverriddenProperties map[string]any `json:"overriddenProperties"`
	// State is RUNNING, ERROR, or empty for a query that has not been started.
	State           NullString        `json:"state"`
	HostStatus      map[string]string `json:"ksqlHostQueryStatus"`
	Errors          List[QueryFault]  `json:"queryErrors"`
	ConsumerGroupID string            `json:"consumerGroupId"`
	Tasks           List[QueryTask]   `json:"tasksMetadata"`
	// Activity is sent only by the embedded engine, for a query that has been started.
	Activity *QueryActivity `json:"activity,omitempty"`
	// Waiting is as in [RunningQuery].
	Waiting string `json:"waiting,omitempty"`
}

// A QueryFault is an error that a persistent query ran into.
type QueryFault struct {
	// Timestamp is in milliseconds since 1970.
	Timestamp int64  `json:"timestamp"`
	Message   string `json:"errorMessage"`
	// Type is USER, SYSTEM or UNKNOWN.
	Type string `json:"type"`
}

// A QueryTask is the part of a query that handles one partition of each input.
type QueryTask struct {
	ID      string           `json:"taskId"`
	Offsets List[TaskOffset] `json:"topicOffsets"`
	// IdleSince is in milliseconds since 1970.
	IdleSince *int64 `json:"timeCurrentIdlingStarted"`
}

// TaskOffset says how far a task has read a partition. An offset of -1 is unknown.
type TaskOffset struct {
	Partition TopicPartition `json:"topicPartitionEntity"`
	// EndOffset is that of the last record, one below the log's end.
	EndOffset       int64 `json:"endOffset"`
	CommittedOffset int64 `json:"committedOffset"`
}

// TopicPartition names a partition.
type TopicPartition struct {
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
}

package ksql

// Command answers CREATE, DROP, ALTER, INSERT … SELECT, PAUSE, RESUME, and TERMINATE of a persistent query.
type Command struct {
	EntityHeader
	// ID is "<type>/<entity>/<action>". It repeats when the statement does.
	ID             string        `json:"commandId"`
	Status         CommandStatus `json:"commandStatus"`
	SequenceNumber int64         `json:"commandSequenceNumber"`
}

// CommandStatus says how far a command has got.
type CommandStatus struct {
	// Status is QUEUED, PARSING, EXECUTING, RUNNING, TERMINATED, SUCCESS or ERROR.
	Status  string `json:"status"`
	Message string `json:"message"`
	// QueryID names the persistent query that the command started, if it did.
	QueryID NullString `json:"queryId"`
}

func (s CommandStatus) unfinished() bool {
	return s.Status == "QUEUED" || s.Status == "PARSING" || s.Status == "EXECUTING"
}

// WarningEntity answers a statement that had nothing to do, such as CREATE … IF NOT EXISTS.
type WarningEntity struct {
	EntityHeader
	Message string `json:"message"`
}

// TerminatedQuery answers TERMINATE of a push query.
type TerminatedQuery struct {
	EntityHeader
	// QueryID is in upper case when it comes from ksqlDB.
	QueryID       string `json:"queryId"`
	WasTerminated bool   `json:"wasTerminated"`
}

// TopicAssertion answers an ASSERT TOPIC that holds.
type TopicAssertion struct {
	EntityHeader
	TopicName string `json:"topicName"`
	Exists    bool   `json:"exists"`
}

// SchemaAssertion answers an ASSERT SCHEMA that holds.
type SchemaAssertion struct {
	EntityHeader
	Subject NullString `json:"subject"`
	ID      *int       `json:"id"`
	Exists  bool       `json:"exists"`
}

// Package wire holds what the client and the REST API must agree on: media
// types, the bodies of requests, and the JSON form of values.
//
// Nothing in it has state, so all of it is safe for concurrent use.
package wire

// The media types by which a request's Accept chooses how rows are framed.
const (
	MediaV1        = "application/vnd.ksql.v1+json"
	MediaJSON      = "application/json"
	MediaDelimited = "application/vnd.ksqlapi.delimited.v1"
	MediaProtobuf  = "application/vnd.ksql.v1+protobuf"
)

// NoticesHeader asks the embedded engine, with the value "true", to put notices among the rows.
const NoticesHeader = "X-Workbench-Notices"

// The final messages of a query.
const (
	LimitReached   = "Limit Reached"
	QueryCompleted = "Query Completed"
)

// StatementRequest is the body for /ksql and /query.
type StatementRequest struct {
	SQL            string   `json:"ksql"`
	Properties     Settings `json:"streamsProperties,omitempty"`
	Variables      Settings `json:"sessionVariables,omitempty"`
	SequenceNumber *int64   `json:"commandSequenceNumber,omitempty"`
}

// QueryRequest is the body for /query-stream.
type QueryRequest struct {
	SQL        string   `json:"sql"`
	Properties Settings `json:"properties,omitempty"`
	Variables  Settings `json:"sessionVariables,omitempty"`
}

// CloseRequest is the body for /close-query.
type CloseRequest struct {
	QueryID string `json:"queryId"`
}

// InsertsRequest is the first line of the body for /inserts-stream.
type InsertsRequest struct {
	Target string `json:"target"`
}

// Ack answers one row sent to /inserts-stream.
type Ack struct {
	Type    string `json:"@type,omitempty"`
	Seq     int    `json:"seq"`
	Status  string `json:"status"`
	Code    int    `json:"error_code,omitempty"`
	Message string `json:"message,omitempty"`
}

// Header opens the envelope framing.
type Header struct {
	QueryID string `json:"queryId"`
	Schema  string `json:"schema"`
	// ProtoSchema is the text of a .proto file, if the rows are Protobuf messages.
	ProtoSchema string `json:"protoSchema,omitempty"`
}

// Error is the body of a refusal, and the last message of a query that failed.
type Error struct {
	Type      string     `json:"@type"`
	Code      int        `json:"error_code"`
	Message   string     `json:"message"`
	Statement *string    `json:"statementText,omitempty"`
	Entities  []struct{} `json:"entities,omitzero"`
	// Only the embedded engine sends Hint and Span.
	Hint string `json:"hint,omitempty"`
	Span *Span  `json:"span,omitempty"`
}

// Span is a range of bytes in the text that was sent.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

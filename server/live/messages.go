package live

import (
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/explain"
	"ksqlworkbench/server/rerun"
	"ksqlworkbench/server/results"
)

// Request is a text frame from the browser. One socket carries every cell of a
// tab, and Run tells them apart.
type Request struct {
	Type RequestType `json:"type"`
	// Run is chosen by the browser, afresh for every run. To run a cell again,
	// stop its last run and start a new one.
	Run string `json:"run"`

	// Ask and Answer are for RequestAnswer. Ask is that of the question.
	Ask    int    `json:"ask,omitempty"`
	Answer Answer `json:"answer,omitempty"`

	// The rest is for RequestRun only.

	// Connection is the Name of the Connection to run on.
	Connection string `json:"connection,omitempty"`
	// SQL is the cell's text. Every Span in the answers refers to it.
	SQL string `json:"sql,omitempty"`
	// Above holds the texts of the SQL cells above, in order. Only their SET,
	// UNSET, DEFINE and UNDEFINE statements are used.
	Above []string `json:"above,omitempty"`
	// Params are the notebook's parameters, with their current values.
	Params []notebooks.Param `json:"params,omitempty"`
	// From is where push queries start: "earliest", "latest", a span such as
	// "15m", or a time. If it is empty a SET decides, or else a stream starts
	// from now and a table from the beginning.
	From string `json:"from,omitempty"`
	// Confirmed says that the user said yes to this text's TypeConfirm messages.
	Confirmed bool `json:"confirmed,omitempty"`
	// Restart, if it is set, runs only that query of the text, with this request's
	// Params and From. If the query is still open, it starts again with TypeStarted
	// in the run that has it, and this run is done at once.
	Restart *QueryRef `json:"restart,omitempty"`
}

// QueryRef names a SELECT or PRINT by the run in which it first started.
type QueryRef struct {
	Run       string `json:"run"`
	Statement int    `json:"statement"`
}

func (r Request) firstStatement() int {
	if r.Restart == nil {
		return 0
	}
	return r.Restart.Statement
}

// Answer is the user's reply to a TypeAsk.
type Answer string

// The answers.
const (
	AnswerYes  Answer = "yes"
	AnswerSkip Answer = "skip" // leave things as they are, and go on
	AnswerNo   Answer = "no"   // end the run, with StatusUnconfirmed
)

// RequestType says what a Request asks for.
type RequestType string

// The requests. Stopping a run that has ended does nothing.
const (
	RequestRun    RequestType = "run"
	RequestStop   RequestType = "stop"
	RequestAnswer RequestType = "answer"
)

// Message is a text frame to the browser. Type says which other members are set.
//
// A run's statements start in order, each with TypeStarted, and then give:
//
//	a command          {waiting | ask} (result | error)
//	a query or PRINT   [waiting] [notice] (error | header {rows | notice} (ended | error))
//
// After an error or a stop, each statement that remains gets TypeSkipped.
//
// A push query or PRINT without LIMIT lets the next statement start as soon as
// it has its header, so a cell can watch a stream and then insert into it, and
// the messages of its statements interleave. One with LIMIT holds back the
// statements after it until it ends.
//
// When no statement is left to start but such queries are still open, TypeLive
// is sent. TypeDone is always the run's last message. Run all goes on at the
// first of the two, if its Status is StatusOK.
type Message struct {
	Type MessageType `json:"type"`
	Run  string      `json:"run"`
	// Statement counts the cell's statements from 0. It means nothing in
	// TypeLive, TypeDone and TypeCatalog.
	Statement int `json:"statement"`

	// Kind is the statement's kind, as syntax.Kind spells it.
	Kind string `json:"kind,omitempty"`
	Span *Span  `json:"span,omitempty"`
	// Uses names what the statement refers to as ${name}, in lower case.
	Uses []string `json:"uses,omitempty"`
	// Ask counts a run's questions from 1.
	Ask      int             `json:"ask,omitempty"`
	Plan     *rerun.Plan     `json:"plan,omitempty"`
	Repeat   *Repeat         `json:"repeat,omitempty"`
	Question string          `json:"question,omitempty"`
	Result   *results.Result `json:"result,omitempty"`
	Graph    *explain.Plan   `json:"graph,omitempty"`
	Header   *Header         `json:"header,omitempty"`
	Batch    *Batch          `json:"batch,omitempty"`
	Notice   *Notice         `json:"notice,omitempty"`
	Ending   *Ending         `json:"ending,omitempty"`
	Error    *Failure        `json:"error,omitempty"`
	Status   Status          `json:"status,omitempty"`
}

// MessageType says what a Message tells.
type MessageType string

// The messages, each with the members that it sets.
const (
	// TypeConfirm (Span, Question) asks for a yes. It comes before anything of
	// the cell has run, once for each statement that needs it, and TypeDone
	// with StatusUnconfirmed follows. On a yes, run again with Confirmed.
	TypeConfirm MessageType = "confirm"
	// TypeAsk (Ask, and Plan, Repeat or Question) holds the run until a RequestAnswer.
	TypeAsk MessageType = "ask"
	// TypeStarted (Kind, Span, Uses) opens a statement.
	TypeStarted MessageType = "started"
	// TypeWaiting says that the server is slow to answer or has queued the
	// statement. Nothing is sent again, and the run can be stopped.
	TypeWaiting MessageType = "waiting"
	// TypeResult (Result, and Graph for an EXPLAIN) is the outcome of a statement that is not a query.
	TypeResult MessageType = "result"
	// TypeHeader (Header) comes before a query's rows.
	TypeHeader MessageType = "header"
	// TypeRows (Batch) carries rows.
	TypeRows MessageType = "rows"
	// TypeNotice (Notice) replaces the statement's last notice of that kind.
	TypeNotice MessageType = "notice"
	// TypeEnded (Ending) closes a statement that ended without an error. A
	// stop gives it to any statement that was running.
	TypeEnded MessageType = "ended"
	// TypeError (Error) closes a statement that failed; its rows so far stand.
	// If the request itself is refused, it comes for statement 0 with no
	// TypeStarted before it.
	TypeError MessageType = "error"
	// TypeSkipped (Kind, Span) stands for a statement that was not run.
	TypeSkipped MessageType = "skipped"
	// TypeCatalog says that streams, tables, queries or connectors changed.
	TypeCatalog MessageType = "catalog"
	// TypeLive (Status) says that only open push queries remain.
	TypeLive MessageType = "live"
	// TypeDone (Status) says that nothing of the run remains.
	TypeDone MessageType = "done"
)

// Status is how a run has gone so far.
type Status string

// The statuses.
const (
	StatusOK          Status = "ok"
	StatusFailed      Status = "failed"
	StatusStopped     Status = "stopped"
	StatusUnconfirmed Status = "unconfirmed"
)

// Repeat asks whether to run again the INSERT … VALUES that have been run before. The answer holds for the rest of the cell.
type Repeat struct {
	Repeated int `json:"repeated"`
	// Targets are those of the repeated ones.
	Targets []string `json:"targets"`
	// New counts the others that are still to run. A skip runs them.
	New int `json:"new"`
}

// Span is a range of the cell's text in UTF-16 units, as CodeMirror counts.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Failure is an error for the user.
type Failure struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Span is the place at fault, if it is known more closely than the statement.
	Span *Span `json:"span,omitempty"`
	// Tables say what a plan has done, and what remains of it.
	Tables []results.Table `json:"tables,omitempty"`
}

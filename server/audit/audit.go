// Package audit records who changed what, as lines of JSON.
//
// A change is recorded before it is made, and is not made if it cannot be
// recorded. A second line with the same id gives its outcome.
// A Log is safe for concurrent use.
package audit

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/guard"
	"ksqlworkbench/server/results"
)

// A Change is what someone asked for. It must hold no secret.
type Change struct {
	Connection string `json:"connection"`
	// Action is "statement", or a few words such as "delete topic".
	Action    string `json:"action"`
	Statement string `json:"statement,omitempty"`
	Target    string `json:"target,omitempty"`
	Details   string `json:"details,omitempty"`
}

// An Outcome is how a change went.
type Outcome string

// The outcomes. A change that Failed may have got some way, and one that is Unknown may have been made.
const (
	Done    Outcome = "done"
	Failed  Outcome = "failed"
	Unknown Outcome = "unknown"
)

// An Actor is who makes a request.
type Actor struct {
	User    string `json:"user,omitempty"`
	Address string `json:"address,omitempty"`
}

type (
	actorKey struct{}
	bulkKey  struct{}
)

// As returns a context whose changes are recorded as an actor's.
func As(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// InBulk returns a context whose INSERT … VALUES are part of one change, which the caller records.
func InBulk(ctx context.Context) context.Context { return context.WithValue(ctx, bulkKey{}, true) }

// A Log writes each line with one call.
type Log struct {
	mu sync.Mutex
	w  io.Writer
}

// New returns a Log that writes to w.
func New(w io.Writer) *Log { return &Log{w: w} }

type line struct {
	Time time.Time `json:"time"`
	ID   string    `json:"id"`
	Actor
	*Change
	Outcome Outcome `json:"outcome,omitempty"`
	Note    string  `json:"note,omitempty"`
}

// Begin records a change that is about to be made. The caller then calls end, with a note that holds no secret.
func (l *Log) Begin(ctx context.Context, change Change) (end func(outcome Outcome, note string), err error) {
	id := rand.Text()
	actor, _ := ctx.Value(actorKey{}).(Actor)
	if err := l.write(line{ID: id, Actor: actor, Change: &change}); err != nil {
		return nil, fmt.Errorf("nothing was changed, since the audit log cannot be written: %w", err)
	}
	return func(outcome Outcome, note string) {
		if err := l.write(line{ID: id, Outcome: outcome, Note: note}); err != nil {
			slog.Error("the audit log lacks the outcome of a change", "id", id, "outcome", outcome, "error", err)
		}
	}, nil
}

func (l *Log) write(entry line) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry.Time = time.Now().UTC()
	lines := json.NewEncoder(l.w) // One that has failed stays failed, though the disk may have room again.
	lines.SetEscapeHTML(false)
	return lines.Encode(entry)
}

// Interceptor records the statements of a connection's client that write.
func (l *Log) Interceptor(connection string) ksql.Interceptor {
	return func(ctx context.Context, submission ksql.Submission, send ksql.Sender) (ksql.Entities, error) {
		kind := syntax.Classify(submission.SQL)
		if submission.Trial || !guard.Writes(kind) || kind == syntax.Insert && ctx.Value(bulkKey{}) != nil {
			return send(ctx, submission)
		}
		end, err := l.Begin(ctx, Change{Connection: connection, Action: "statement", Statement: masked(submission.SQL)})
		if err != nil {
			return nil, &ksql.Error{Message: err.Error()}
		}
		entities, err := send(ctx, submission)
		if err == nil {
			end(Done, "")
		} else {
			end(outcomeOf(err), results.Redact(submission.SQL, err.Error()))
		}
		return entities, err
	}
}

func outcomeOf(err error) Outcome {
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && !refusal.InDoubt() {
		return Failed
	}
	return Unknown
}

func masked(statement string) string { return strings.TrimSpace(results.MaskStatement(statement)) }

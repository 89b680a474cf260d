// Package explain turns the answer to EXPLAIN into a graph of steps.
//
// The steps and their columns come from the execution plan's text, and the
// repartitions and state stores from the topology's, so any ksqlDB will do.
// Neither text names a source, a condition or a kind of join or window: those
// come from the statement. Text that cannot be understood is never guessed at.
// The Plan then has less in it, and says why.
package explain

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql"
)

// Plan is what a query does with its rows.
type Plan struct {
	// Steps has inputs before the steps that they feed, and left before right.
	// It is empty if the text could not be read.
	Steps []*Step `json:"steps"`
	// Warnings say what is missing from the steps, and why.
	Warnings []string `json:"warnings,omitempty"`
	// Notes say how the steps are to be taken.
	Notes []string `json:"notes,omitempty"`
	// ExecutionPlan and Topology are as the server wrote them.
	ExecutionPlan string `json:"executionPlan"`
	Topology      string `json:"topology"`
	// QueryID is empty for a statement that has only been explained.
	QueryID string `json:"queryId,omitempty"`
}

// Kind says what a step does.
type Kind string

// The kinds of step.
const (
	Source      Kind = "source"
	Filter      Kind = "filter"
	Repartition Kind = "repartition"
	Join        Kind = "join"
	Aggregate   Kind = "aggregate"
	Suppress    Kind = "suppress"
	FlatMap     Kind = "flatMap"
	Project     Kind = "project"
	Sink        Kind = "sink"
	// Result ends a query whose rows go to its client. No text has a line for it.
	Result Kind = "result"
)

// Step is a line of the execution plan. Lines that only prepare rows for a join
// or an aggregate are left out.
type Step struct {
	Kind Kind `json:"kind"`
	// Name is the line's logger without the query's id, by which a Progress has its counts.
	Name string `json:"name,omitempty"`
	// Inputs are places in Plan.Steps.
	Inputs []int `json:"inputs,omitempty"`
	// Columns are those of the rows that leave the step.
	Columns []Column `json:"columns"`
	// Summary has a line or two that tell the step from others of its kind.
	Summary []string `json:"summary,omitempty"`
	// Caption is a few words on its formats or its manner.
	Caption string `json:"caption,omitempty"`
	Facts   []Fact `json:"facts,omitempty"`
	// Relation is the stream or table that a Source reads or a Sink writes, and Topic is its topic.
	Relation string `json:"relation,omitempty"`
	Topic    string `json:"topic,omitempty"`
	// InternalTopics are those that rows pass through in this step.
	InternalTopics []string `json:"internalTopics,omitempty"`
	State          *State   `json:"state,omitempty"`
}

// State is what a step remembers.
type State struct {
	Stores  []string `json:"stores"`
	Summary []string `json:"summary,omitempty"`
	// Lookup says that a join's right input only fills the store, in which the left one is looked up.
	Lookup bool `json:"lookup,omitempty"`
}

// Fact is one detail of a step. Either Text is words or SQL is KSQL.
type Fact struct {
	Label string `json:"label"`
	Text  string `json:"text,omitempty"`
	SQL   string `json:"sql,omitempty"`
}

// Column is one of a step's columns.
type Column struct {
	Name string `json:"name"`
	// Type is as the server spelled it.
	Type string `json:"type"`
	// Role is KEY, HEADERS, HEADER('name') or empty.
	Role string `json:"role,omitempty"`
	// Holds is the call whose result is in a column that the server has named.
	Holds string `json:"holds,omitempty"`
}

// Relations describes streams and tables, by name. One that is missing costs only details.
type Relations map[string]ksql.SourceDescription

// Of reads a query's description.
func Of(query ksql.QueryDescription, relations Relations) *Plan {
	return of(query, query.StatementText, relations)
}

// of takes the statement apart from the query, which may have been explained under another name.
func of(query ksql.QueryDescription, statement string, relations Relations) *Plan {
	p := &Plan{Steps: []*Step{}, ExecutionPlan: query.ExecutionPlan, Topology: query.Topology}
	if query.State != "" || query.Activity != nil {
		p.QueryID = query.ID
	}
	root, err := parseExecutionPlan(query.ExecutionPlan, query.ID)
	if err != nil {
		p.warn("The plan cannot be drawn, because %v.", err)
		return p
	}
	graph, err := parseTopology(query.Topology)
	if err != nil {
		p.warn("Internal topics and state stores are not marked, because %v.", err)
	}
	p.addSteps(root, graph)
	if unplaced := p.mark(graph, relations); len(unplaced) > 0 {
		p.warn("The workbench cannot tell which step has %s.", strings.Join(unplaced, " or "))
	}
	if err := p.word(statement, relations); err != nil {
		p.warn("Sources, conditions and windows are not named, because %v.", err)
	}
	return p
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// all returns the steps of one kind, in order.
func (p *Plan) all(kind Kind) (steps []*Step) {
	for _, step := range p.Steps {
		if step.Kind == kind {
			steps = append(steps, step)
		}
	}
	return steps
}

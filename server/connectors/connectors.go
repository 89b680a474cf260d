// Package connectors reads the state of a connection's connectors, with no secret in it.
package connectors

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

const (
	// MaxDescribed is how many connectors one read asks about, since each is a request to Kafka Connect.
	MaxDescribed = 50
	atOnce       = 4
	maxTrace     = 20_000
)

var javaClasses = regexp.MustCompile(`^([\w.]+Exception: )+`)

// A Report is all connectors, ordered by name.
type Report struct {
	Connectors []Connector `json:"connectors"`
	// NoConnect is what a server said that cannot reach Kafka Connect.
	NoConnect string `json:"noConnect,omitempty"`
}

// A Connector has Details unless it is past [MaxDescribed], or Unknown says why not.
type Connector struct {
	Name string `json:"name"`
	// Kind is "source" or "sink".
	Kind  string `json:"kind"`
	Class string `json:"class"`
	// State is Kafka Connect's word, or WARNING for one that runs with a task that does not.
	State   string   `json:"state"`
	Drop    string   `json:"drop"`
	Details *Details `json:"details,omitempty"`
	Unknown string   `json:"unknown,omitempty"`
}

// Details is what DESCRIBE CONNECTOR adds. A server knows the topics of few classes.
type Details struct {
	Status
	Tasks   []Task   `json:"tasks"`
	Topics  []string `json:"topics,omitempty"`
	Sources []string `json:"sources,omitempty"`
}

// A Task does part of a connector's work.
type Task struct {
	ID int `json:"id"`
	Status
}

// Status is that of a connector itself, or of one task.
type Status struct {
	State  string `json:"state"`
	Worker string `json:"worker"`
	// Error is the first line of Trace, and Cause its last "Caused by".
	Error string `json:"error,omitempty"`
	Cause string `json:"cause,omitempty"`
	Trace string `json:"trace,omitempty"`
}

// Read lists the connectors. It describes the one that is named or, with no
// name, as many as it may, and those in trouble first.
func Read(ctx context.Context, client *ksql.Client, name string) (Report, error) {
	return read(ctx, client, name, func(string) bool { return true })
}

// ReadClass is Read for the connectors of some classes, and asks about no other.
func ReadClass(ctx context.Context, client *ksql.Client, wanted func(class string) bool) (Report, error) {
	return read(ctx, client, "", wanted)
}

func read(ctx context.Context, client *ksql.Client, name string, wanted func(class string) bool) (Report, error) {
	report := Report{Connectors: []Connector{}}
	entities, err := client.Execute(ctx, "SHOW CONNECTORS;")
	if lacksConnect(err) {
		report.NoConnect = javaClasses.ReplaceAllString(firstLine(hide(err.Error())), "")
		return report, nil
	} else if err != nil {
		return report, err
	}
	if list, ok := ksql.Find[*ksql.ConnectorList](entities); ok {
		for _, c := range list.Connectors {
			if wanted(c.ClassName) {
				report.Connectors = append(report.Connectors, listed(c))
			}
		}
	}
	slices.SortFunc(report.Connectors, func(a, b Connector) int { return strings.Compare(a.Name, b.Name) })

	var requests sync.WaitGroup
	turns := make(chan struct{}, atOnce)
	for _, c := range report.toDescribe(name) {
		turns <- struct{}{}
		requests.Go(func() {
			defer func() { <-turns }()
			c.describe(ctx, client)
		})
	}
	requests.Wait()
	return report, nil
}

// lacksConnect goes by the words, since ksqlDB has no code for it.
func lacksConnect(err error) bool {
	refusal, ok := errors.AsType[*ksql.Error](err)
	return ok && refusal.Code == ksql.CodeServerError &&
		(strings.Contains(refusal.Message, "Could not connect") || strings.Contains(refusal.Message, "UnknownHostException"))
}

func listed(c ksql.Connector) Connector {
	state, _, _ := strings.Cut(c.State, " ")
	return Connector{Name: c.Name, Kind: c.Type, Class: c.ClassName, State: state, Drop: "DROP CONNECTOR " + syntax.QuoteName(c.Name) + ";"}
}

func (r Report) toDescribe(name string) []*Connector {
	var troubled, running []*Connector
	for i := range r.Connectors {
		switch c := &r.Connectors[i]; {
		case name != "" && c.Name != name:
		case c.State == "RUNNING":
			running = append(running, c)
		default:
			troubled = append(troubled, c)
		}
	}
	all := slices.Concat(troubled, running)
	return all[:min(len(all), MaxDescribed)]
}

func (c *Connector) describe(ctx context.Context, client *ksql.Client) {
	entities, err := client.Execute(ctx, "DESCRIBE CONNECTOR "+syntax.QuoteName(c.Name)+";")
	if err != nil {
		c.Unknown = hide(err.Error())
	}
	if d, ok := ksql.Find[*ksql.ConnectorDescription](entities); ok {
		c.Details = detailsOf(d)
	}
	failed := func(t Task) bool { return t.State == "FAILED" }
	if c.State == "RUNNING" && c.Details != nil && slices.ContainsFunc(c.Details.Tasks, failed) {
		c.State = "WARNING" // ksqlDB says so only once none runs.
	}
}

func detailsOf(d *ksql.ConnectorDescription) *Details {
	details := &Details{Status: statusOf(d.Status.Connector), Tasks: []Task{}, Topics: d.Topics}
	for _, task := range d.Status.Tasks {
		details.Tasks = append(details.Tasks, Task{task.ID, statusOf(task.ConnectorState)})
	}
	for _, source := range d.Sources {
		details.Sources = append(details.Sources, source.Name)
	}
	return details
}

func statusOf(s ksql.ConnectorState) Status {
	const causedBy = "\nCaused by: "
	status := Status{State: s.State, Worker: s.WorkerID, Trace: hide(s.Trace)}
	status.Error = firstLine(status.Trace)
	if at := strings.LastIndex(status.Trace, causedBy); at >= 0 {
		status.Cause = firstLine(status.Trace[at+len(causedBy):])
	}
	status.Trace = clipped(status.Trace)
	return status
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return clipped(line)
}

func clipped(text string) string {
	if len(text) <= maxTrace {
		return text
	}
	return strings.ToValidUTF8(text[:maxTrace], "") + "… (the rest is left out)"
}

func hide(text string) string { return results.Redact("", text) }

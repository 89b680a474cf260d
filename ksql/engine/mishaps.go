package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"ksqlworkbench/ksql/engine/internal/record"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/builtin"
)

// entriesPerBatch keeps a query that fails on every row from flooding the log.
const entriesPerBatch = 100

// mishaps collects what goes wrong in a query without stopping it.
type mishaps struct {
	log     *builtin.Log // nil for a query that reads the processing log, and would feed itself
	logger  string
	entries []logMessage
	omitted int

	skips    int64 // records that made no row
	lastSkip error
	loss     string // the newest that no notice has told of
}

func (e *Engine) watchMishaps(queryID string, query *plan.Query) *mishaps {
	m := &mishaps{log: e.log, logger: "processing." + queryID}
	if slices.ContainsFunc(query.Scans, func(scan *plan.Scan) bool { return scan.Source.Topic == plan.ProcessingLogTopic }) {
		m.log = nil
	}
	return m
}

func (m *mishaps) add(message logMessage) {
	if !m.full() {
		m.entries = append(m.entries, message)
	} else {
		m.omitted++
	}
}

func processingMessage(text string) logMessage {
	return logMessage{Type: 1, Processing: &logDetail{Message: fmt.Sprintf("%.1000s", text), Cause: []string{}}}
}

// failed notes an expression that gave NULL because it could not be computed.
func (m *mishaps) failed(err error) { m.add(processingMessage(err.Error())) }

func (m *mishaps) lost(cause error) {
	m.loss = "A row was lost: " + cause.Error()
	m.add(processingMessage(m.loss))
}

func (m *mishaps) skipped(topicName string, err error) {
	m.skips, m.lastSkip = m.skips+1, err
	cause, undecodable := errors.AsType[*record.DecodeError](err)
	if !undecodable {
		m.failed(err)
		return
	}
	m.add(logMessage{Deserialization: &logDetail{
		Target: cause.Part, Message: fmt.Sprintf("%.1000s", err), Cause: []string{fmt.Sprintf("%.1000s", cause.Err)}, Topic: topicName,
	}})
}

func (m *mishaps) expired(count int64) {
	m.skips, m.lastSkip = m.skips+count, fmt.Errorf("retention removed %d records before the query could read them", count)
	m.failed(m.lastSkip)
}

func (m *mishaps) shrunk(topicName string, partition int, end, next int64) {
	m.loss = fmt.Sprintf("Partition %d of %s has lost records, and now ends at offset %d. The query will not read new ones below offset %d.", partition, topicName, end, next)
	m.add(processingMessage(m.loss))
}

// restarted notes that a topic is not the one of which a query has the offsets.
func (m *mishaps) restarted(topicName string) {
	m.failed(fmt.Errorf("the topic %s is a new one of that name, so the query reads it from its beginning", topicName))
}

func (m *mishaps) full() bool { return len(m.entries) >= entriesPerBatch }

func (m *mishaps) pending() bool { return len(m.entries) > 0 }

// flush adds the entries so far to tx. They are lost if the user has deleted the log's topic.
func (m *mishaps) flush(tx *store.Tx) error {
	entries := m.entries
	if m.omitted > 0 {
		entries = append(entries, processingMessage(fmt.Sprintf("%d more errors in this batch are not listed", m.omitted)))
	}
	if m.entries, m.omitted = nil, 0; len(entries) == 0 || m.log == nil {
		return nil
	}
	destination, err := m.log.Find(plan.ProcessingLogTopic)
	if errors.Is(err, topic.ErrNotFound) {
		return nil
	}
	output, now := destination.Stage(tx), time.Now().UnixMilli()
	for _, message := range entries {
		value, err := json.Marshal(logEntry{m.logger, "ERROR", now, message})
		if err == nil {
			err = output.Add(&topic.Record{Time: now, Value: value})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

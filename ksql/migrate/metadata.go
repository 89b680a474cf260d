package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// What the metadata has in place of a version, and of a reason.
const (
	currentKey = "CURRENT"
	noVersion  = "<none>"
	noReason   = "N/A"
)

// A record is a row of the metadata, less its key. Times are epoch milliseconds.
type record struct {
	version, name, state, checksum, startedOn, completedOn, previous, errorReason string
}

var columns = []string{"version", "name", "state", "checksum", "started_on", "completed_on", "previous", "error_reason"}

func (r *record) fields() []*string {
	return []*string{&r.version, &r.name, &r.state, &r.checksum, &r.startedOn, &r.completedOn, &r.previous, &r.errorReason}
}

// history is the metadata as it was read.
type history struct {
	hasStream, hasTable bool
	records             map[string]record // by key
}

// latest returns the last version that was applied whole.
func (h history) latest() string {
	current := h.records[currentKey]
	if State(current.state) == Migrated {
		return current.version
	}
	return cmp.Or(current.previous, noVersion)
}

// readHistory reads the table and then the stream: on a server the table lags
// by seconds, and the stream forgets after its retention.
func (m *Migrator) readHistory(ctx context.Context) (history, error) {
	h, session := history{records: map[string]record{}}, m.Client.NewSession()
	streams, err := ksql.Ask[*ksql.StreamList](ctx, session, "SHOW STREAMS;")
	if err != nil {
		return h, err
	}
	tables, err := ksql.Ask[*ksql.TableList](ctx, session, "SHOW TABLES;")
	if err != nil {
		return h, err
	}
	if h.hasTable = has(tables.Tables, m.Project.table); h.hasTable {
		err = h.read(ctx, session, m.Project.table)
	}
	if h.hasStream = has(streams.Streams, m.Project.stream); h.hasStream && err == nil {
		err = h.read(ctx, session, m.Project.stream)
	}
	if current, ok := h.records[currentKey]; ok { // It is written first, and a kill may have come before the other.
		h.records[current.version] = current
	}
	return h, err
}

func has(sources []ksql.Source, name string) bool {
	return slices.ContainsFunc(sources, func(s ksql.Source) bool { return s.Name == strings.ToUpper(name) })
}

func (h history) read(ctx context.Context, session *ksql.Session, source string) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("read the metadata in %s: %w", source, err)
		}
	}()
	rows, err := session.Query(ctx, "SELECT version_key, "+strings.Join(columns, ", ")+" FROM "+source+";")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		values, err := rows.Row().Values()
		if err != nil {
			return err
		}
		var r record
		for i, field := range r.fields() {
			*field = values[i+1].Text()
		}
		h.records[values[0].Text()] = r
	}
	return rows.Err()
}

// initialize creates what is missing of the metadata.
func (m *Migrator) initialize(ctx context.Context, h history) error {
	info, err := m.Client.Info(ctx)
	if err != nil {
		return err
	}
	p, script := m.Project, ""
	topic := func(given, source string) string {
		return syntax.QuoteString(cmp.Or(given, info.ServiceID+"ksql_"+source))
	}
	if !h.hasStream {
		script = fmt.Sprintf("CREATE STREAM %s (version_key STRING KEY, %s STRING) WITH (KAFKA_TOPIC=%s, VALUE_FORMAT='JSON', PARTITIONS=1, REPLICAS=%d);",
			p.stream, strings.Join(columns, " STRING, "), topic(p.streamTopic, p.stream), p.replicas)
	}
	if !h.hasTable {
		script += fmt.Sprintf("CREATE TABLE %s WITH (KAFKA_TOPIC=%s) AS SELECT version_key", p.table, topic(p.tableTopic, p.table))
		for _, column := range columns {
			script += fmt.Sprintf(", LATEST_BY_OFFSET(%s) AS %[1]s", column)
		}
		script += " FROM " + p.stream + " GROUP BY version_key;"
	}
	session := m.Client.NewSession()
	session.Set(syntax.OffsetReset, "earliest") // Or a server's query could start after the first rows.
	if _, err := session.Execute(ctx, script); err != nil {
		return fmt.Errorf("create the metadata: %w", err)
	}
	return nil
}

func (m *Migrator) write(ctx context.Context, r record) error {
	for _, key := range []string{currentKey, r.version} {
		values := []string{syntax.QuoteString(key)}
		for _, field := range r.fields() {
			values = append(values, syntax.QuoteString(strings.ToValidUTF8(*field, "")))
		}
		insert := fmt.Sprintf("INSERT INTO %s (version_key, %s) VALUES (%s);", m.Project.stream, strings.Join(columns, ", "), strings.Join(values, ", "))
		if _, err := m.Client.Execute(ctx, insert); err != nil {
			return fmt.Errorf("record version %s as %s: %w", r.version, r.state, err)
		}
	}
	return nil
}

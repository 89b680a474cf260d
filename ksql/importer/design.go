package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/records"
	"ksqlworkbench/ksql/importer/internal/spelling"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// claimName starts the target that is to be created.
func (p *Plan) claimName(ctx context.Context, name string) error {
	p.Target = &Target{Name: name, Table: p.Options.table, topic: cmp.Or(p.Options.topic, strings.ToLower(name))}
	if name == "" {
		p.refusal.add(fault.New("the new %s needs a name", strings.ToLower(string(p.Target.kind()))))
		return nil
	}
	_, err := Describe(ctx, p.Client, name)
	if _, unwritable := errors.AsType[*Fault](err); err == nil || unwritable {
		p.refusal.add(fault.New("there already is a stream or table named %s: choose another name, or import into that one", syntax.QuoteName(name)))
	} else if !errors.Is(err, ErrNoSource) {
		return err
	}
	return nil
}

// design gives a new target the file's columns, and has the server try its CREATE.
func (p *Plan) design(ctx context.Context) error {
	renames, chosenTypes, keys, clock := p.renames(), map[*column]types.Type{}, map[*column]bool{}, p.chosenTime()
	for _, chosen := range p.Options.types {
		chosenTypes[p.columnNamed(chosen.column)] = chosen.value
	}
	for _, key := range p.Options.keys {
		keys[p.columnNamed(key)] = true
	}
	for _, c := range p.columns {
		t, chosen := chosenTypes[c]
		p.settle(c, t.Kind == types.Integer || t.Kind == types.Bigint)
		if name := p.nameFor(c, renames); name != "" {
			if !chosen {
				t = p.infer(c, c == clock)
			}
			p.add(c, types.Column{Name: name, Type: t}, keys[c])
			p.noteProofs(c, t.Kind)
		} else if keys[c] {
			p.refusal.add(fault.New("%s is left out, so it cannot be a key", fault.Quote(c.name)))
		}
	}
	p.designTime(clock)
	switch {
	case len(p.Target.Columns) == 0:
		return fault.New("the file has no columns to create %s with", p.Target)
	case p.Target.Table && len(keys) == 0:
		p.refusal.add(fault.New("a table needs a key: choose its column"))
	}
	return p.tryCreate(ctx)
}

// nameFor returns a name that needs no backticks, where letters allow. It is empty for a column that is left out.
func (p *Plan) nameFor(c *column, renames map[*column]string) string {
	if to, renamed := renames[c]; renamed {
		if name, exact := unquote(to); exact {
			return name
		}
		return strings.ToUpper(to)
	}
	if c.isRowTime() {
		return ""
	}
	name := strings.Join(spelling.Words(c.name), "_")
	if name == "" {
		name = strings.Join(spelling.Words(records.Unnamed(c.index)), "_")
	}
	return profile.FreeName(name, p.Target.Columns)
}

func (p *Plan) add(c *column, as types.Column, isKey bool) {
	if isKey {
		as.Role = types.KeyRole
	}
	c.into = len(p.from)
	p.from, p.Target.Columns = append(p.from, c), append(p.Target.Columns, as)
}

func (p *Plan) designTime(clock *column) {
	if clock == nil || clock.into == leftOut {
		p.rowTime = clock
		return
	}
	column := p.Target.Columns[clock.into]
	if p.Target.Timestamp = column.Name; column.Type.Kind != types.Timestamp && column.Type.Kind != types.Bigint {
		p.refusal.add(fault.New("%s gives each row its time, so it must be a TIMESTAMP or a BIGINT", fault.Quote(clock.name)))
	}
}

func (p *Plan) tryCreate(ctx context.Context) error {
	topics, err := ksql.Ask[*ksql.TopicList](ctx, p.Client.NewSession(), "SHOW ALL TOPICS;")
	if err != nil {
		return err
	}
	exists := slices.ContainsFunc(topics.Topics, func(t ksql.Topic) bool { return t.Name == p.Target.topic })
	p.Target.Local = slices.ContainsFunc(topics.Topics, func(t ksql.Topic) bool {
		return t.Place == ksql.Local && (t.Name == p.Target.topic || !exists)
	})
	switch p.Create = p.createSQL(exists); {
	case len(p.refusal.Faults) > 0:
		return nil
	case exists && p.Options.topic == "":
		return fault.New("there already is a topic named %s, whose records %s would have too", p.Target.topic, p.Target).
			Or("topic", "", "Another topic").Or("topic", p.Target.topic, "Add to that topic")
	}
	err = p.Client.NewSession().Check(ctx, p.Create)
	if refusal, ok := errors.AsType[*ksql.Error](err); ok && refusal.Status == http.StatusBadRequest {
		return fault.New("%s cannot be created: %s", p.Target, refusal.Message)
	}
	return err
}

func (p *Plan) createSQL(topicExists bool) string {
	t := p.Target
	var columns []string
	for _, c := range t.Columns {
		definition := "  " + types.Schema{c}.Spell(syntax.QuoteName)
		if t.Table && c.Role == types.KeyRole {
			definition = strings.TrimSuffix(definition, "KEY") + "PRIMARY KEY"
		}
		columns = append(columns, definition)
	}
	with := []string{"KAFKA_TOPIC=" + syntax.QuoteString(t.topic)}
	if keys := t.Columns.Keys(); len(keys) > 0 {
		format := serde.Kafka
		if serde.Check(serde.Format{Name: format}, keys) != nil {
			format = serde.JSON
		}
		with = append(with, "KEY_FORMAT="+syntax.QuoteString(format))
	}
	with = append(with, "VALUE_FORMAT="+syntax.QuoteString(strings.ToUpper(cmp.Or(p.Options.valueFormat, serde.JSON))))
	if !topicExists || p.Options.partitions > 0 {
		with = append(with, "PARTITIONS="+strconv.Itoa(max(p.Options.partitions, 1)))
	}
	if t.Timestamp != "" {
		with = append(with, "TIMESTAMP="+syntax.QuoteString(syntax.QuoteName(t.Timestamp)))
	}
	return fmt.Sprintf("CREATE %s %s (\n%s\n) WITH (%s);", t.kind(), syntax.QuoteName(t.Name), strings.Join(columns, ",\n"), strings.Join(with, ", "))
}

package rerun

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
)

func load(t *testing.T, name string) recording.Recording {
	return recording.Load(t, filepath.Join(recording.Folder(t), name+".json"))
}

// entityOf returns the only entity of a step's reply, if it has one.
func entityOf(step recording.Step) ksql.Entity {
	var entities ksql.Entities
	if step.Request == nil || step.Request.Path != "/ksql" || json.Unmarshal([]byte(step.Reply.Body()), &entities) != nil || len(entities) != 1 {
		return nil
	}
	return entities[0]
}

// storeAs makes the engine describe a source with the text that ksqlDB stored for it.
func (b *bench) storeAs(name, stored string) {
	b.rewrite = func(entity ksql.Entity) {
		if described, ok := entity.(*ksql.DescribedSource); ok && described.Source.Name == name {
			described.Source.Statement = stored
			for i, q := range described.Source.WriteQueries {
				if !isInsert(q) {
					described.Source.WriteQueries[i].QueryString = stored
				}
			}
		}
	}
}

// The recordings have what ksqlDB stored for each CREATE, but seldom a DESCRIBE after it. So the engine gives the rest.
func TestEveryRecordedCreateMatchesWhatKsqlDBMadeOfIt(t *testing.T) {
	compared := 0
	for _, r := range recording.LoadAll(t, recording.Folder(t)) {
		if !slices.ContainsFunc(r.Steps, func(step recording.Step) bool { _, ok := entityOf(step).(*ksql.Command); return ok }) {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			b := newBench(t, "")
			for _, sql := range r.Setup {
				_, _ = b.session.Execute(t.Context(), sql) // Some rest on what was done outside the API.
			}
			for _, step := range r.Steps {
				if command, ok := entityOf(step).(*ksql.Command); ok && b.replay(step.Request.SQL(), command.StatementText) {
					compared++
				}
			}
		})
	}
	if t.Logf("%d statements", compared); compared < 100 {
		t.Error("too few statements were compared")
	}
}

// replay runs a statement, and reports whether it was a CREATE that could then be compared.
func (b *bench) replay(sql, stored string) bool {
	b.rewrite = nil
	_, err := b.session.Execute(b.t.Context(), sql)
	tree := parse[*syntax.CreateSource](sql)
	if err != nil || tree == nil {
		return false
	}
	b.storeAs(tree.Name.Text, stored)
	if got := b.verdictOn(sql); !strings.Contains(got, "is unchanged") && !strings.Contains(got, "schema registry gave") {
		b.t.Errorf("%s\nstored as %s\ngives %s", sql, stored, got)
	}
	if tree.As != nil {
		tree.IfNotExists = false
		never, _ := syntax.ParseExpr("1 = 2")
		tree.As.Where = never
		if _, plan := b.look(syntax.Format(tree)); plan == nil {
			b.t.Errorf("with another WHERE, %s needs no plan", sql)
		}
	}
	return true
}

// recordedBench answers only with recorded replies: to the first request that is the same but for its spelling.
func recordedBench(t *testing.T, names ...string) *bench {
	var steps []recording.Step
	for _, name := range names {
		steps = append(steps, load(t, name).Steps...)
	}
	spell := func(sql string) string {
		if tree, err := syntax.ParseStatement(sql); err == nil {
			return strings.Replace(syntax.Format(tree), " EXTENDED", "", 1)
		}
		return sql
	}
	b := newBench(t, "")
	b.intercept = func(sql string) http.Handler {
		for _, step := range steps {
			if step.Request != nil && spell(step.Request.SQL()) == spell(sql) {
				return *step.Reply
			}
		}
		return recording.Reply{Status: http.StatusOK, Chunks: []string{"[]"}}
	}
	return b
}

func TestRecordedDescriptions(t *testing.T) {
	b := recordedBench(t, "catalog/describe-types", "catalog/show-properties")
	for _, sql := range load(t, "catalog/describe-types").Setup {
		if tree := parse[*syntax.CreateSource](sql); tree != nil && !strings.Contains(b.verdictOn(sql), "is unchanged") {
			t.Errorf("%s gives %s", sql, b.verdictOn(sql))
		}
		if otherKeys := strings.Replace(sql, "MAP<STRING", "MAP<INT", 1); otherKeys != sql {
			wantLines(t, []string{b.verdictOn(otherKeys)}, "plan: column M is MAP<STRING, INTEGER>, not MAP<INTEGER, INTEGER>")
		}
	}
}

func TestAPlanOnRecordedDescriptions(t *testing.T) {
	b := recordedBench(t, "catalog/describe-extended", "catalog/show-properties")
	_, plan := b.look("CREATE STREAM s (id STRING KEY, v BIGINT)" + onS)
	wantLines(t, stepsOf(plan), "Drop table WIN", "Drop table AGG", "Drop stream S",
		"Create stream S from this statement", "Create table AGG again, as it was", "Create table WIN again, as it was")
	if again := plan.Steps[4].SQL; !strings.HasPrefix(again, "CREATE TABLE AGG WITH (KAFKA_TOPIC='AGG', ") {
		t.Errorf("ksqlDB would refuse %s", again)
	}
}

func TestADefinitionIsSentBackAsKsqlDBTakesIt(t *testing.T) {
	steps := load(t, "statements/replay-statement").Steps
	for _, name := range []string{"C", "QUIET"} {
		sendable := recordedBench(t, "statements/replay-statement").source(name).sendable()
		if !slices.ContainsFunc(steps, func(step recording.Step) bool {
			return step.Request.SQL() == sendable && step.Reply.Status == http.StatusOK
		}) {
			t.Errorf("ksqlDB was not seen to take %s", sendable)
		}
	}
}

func TestWhatKsqlDBDoesNotTellIsNotCalledUnchanged(t *testing.T) {
	b := recordedBench(t, "connectors/lifecycle")
	const create = "CREATE SOURCE CONNECTOR lines WITH ('connector.class'='FileStreamSourceConnector', 'file'='lines.txt');"
	if _, plan := b.look(create); plan == nil || plan.Title != "Connector LINES exists, and may differ from this statement" {
		t.Errorf("got %v", plan)
	}
	wantLines(t, []string{b.verdictOn(strings.Replace(create, "lines", "IF NOT EXISTS lines", 1))}, "Connector LINES exists already, and was left as it is")

	b = newBench(t, "CREATE TYPE m AS MAP<INT, INT>;")
	b.rewrite = func(entity ksql.Entity) {
		types := entity.(*ksql.TypeList).Types
		types["M"] = ksql.FieldSchema{Kind: "MAP", Member: types["M"].Member}
	}
	if _, plan := b.look("CREATE TYPE m AS MAP<STRING, INT>;"); plan == nil {
		t.Error("a MAP with other keys passes for the same")
	}
}

func TestRecordedStatesOfQueries(t *testing.T) {
	var states []string
	for _, step := range load(t, "statements/pause-resume").Steps {
		if list, ok := entityOf(step).(*ksql.QueryList); ok {
			for _, q := range list.Queries {
				states = append(states, stateOf(&q))
			}
		}
	}
	if !slices.Contains(states, paused) || !slices.Contains(states, running) {
		t.Errorf("got %q", states)
	}
}

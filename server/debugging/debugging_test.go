package debugging_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/debugging"
)

// TestNotebooks has these commands:
//
//	exec                   runs a script on the server
//	tell                   has the server say the second line in place of the first
//	debug source= | query= gives the notebook, after running it on a twin
//
// With same=(…), those sources must then have the rows that they have on the server.
func TestNotebooks(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		b := newBench(t)
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			switch d.Cmd {
			case "exec":
				b.check(b.run(b.server, "SET 'auto.offset.reset' = 'earliest';"+d.Input))
				return ""
			case "tell":
				old, replacement, _ := strings.Cut(d.Input, "\n")
				b.tell(old, replacement)
				return ""
			}
			request, same := debugging.Request{HasRegistry: true}, []string{}
			d.MaybeScanArgs(t, "source", &request.Source)
			d.MaybeScanArgs(t, "query", &request.Query)
			d.MaybeScanArgs(t, "same", &same)
			markdown, err := b.notebook(request)
			b.check(err)
			twin := b.runAll(markdown)
			for _, source := range same {
				if got, want := b.rows(twin, source), b.rows(b.server, source); len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("%s: %s has the rows %v, and on the server %v", d.Pos, source, got, want)
				}
			}
			return strings.ReplaceAll(markdown, "\n\n", "\n")
		})
	})
}

// The recordings have what ksqlDB stored for each CREATE, but seldom a DESCRIBE after it. So the engine gives the rest.
func TestWhatKsqlDBMakesOfEachRecordedCreateRunsOnATwin(t *testing.T) {
	rebuilt := 0
	for _, r := range recording.LoadAll(t, recording.Folder(t)) {
		if !slices.ContainsFunc(r.Steps, func(step recording.Step) bool { sent, _ := createdIn(step); return sent != "" }) {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			b := newBench(t)
			for _, sql := range r.Setup {
				_ = b.run(b.server, sql) // Some rest on what was done outside the API.
			}
			for _, step := range r.Steps {
				if sent, stored := createdIn(step); sent != "" && b.run(b.server, sent) == nil {
					b.tell(sent, stored)
					b.rebuild(sent, stored)
					rebuilt++
				}
			}
		})
	}
	if t.Logf("rebuilt %d sources", rebuilt); rebuilt == 0 {
		t.Error("nothing was rebuilt")
	}
}

// rebuild compares the source that a statement has made with the one that its notebook makes.
func (b *bench) rebuild(sent, stored string) {
	tree, _ := syntax.ParseStatement(sent)
	name := tree.(*syntax.CreateSource).Name.Text
	described, err := ksql.Ask[*ksql.DescribedSource](b.Context(), b.client.NewSession(), "DESCRIBE "+syntax.Backquote(name))
	if b.check(err); described.Source.Statement != stored {
		b.Errorf("the server has %s, and not ksqlDB's text %s", described.Source.Statement, stored)
	}
	markdown, err := b.notebook(debugging.Request{Source: name, HasRegistry: true})
	b.check(err)
	got, want := b.runAll(markdown).Catalog().Sources[name], b.server.Catalog().Sources[name]
	if got == nil || got.Schema.String() != want.Schema.String() || got.Window != want.Window || got.Timestamp != want.Timestamp || got.Partitions != want.Partitions {
		b.Errorf("the twin has %+v, and the server %+v, from\n%s", got, want, markdown)
	}
}

// createdIn returns the CREATE that a step begins with, if it does, and ksqlDB's text for it.
func createdIn(step recording.Step) (sent, stored string) {
	var entities ksql.Entities
	if step.Request == nil || step.Request.Path != "/ksql" || json.Unmarshal([]byte(step.Reply.Body()), &entities) != nil || len(entities) == 0 {
		return "", ""
	}
	command, ran := entities[0].(*ksql.Command)
	sent = syntax.Split(step.Request.SQL())[0].Text
	tree, _ := syntax.ParseStatement(sent)
	if _, creates := tree.(*syntax.CreateSource); !ran || !creates || strings.Contains(sent, "${") {
		return "", ""
	}
	return sent, command.StatementText
}

func TestWhatTheServerNamesIsText(t *testing.T) {
	b := newBench(t)
	b.check(b.run(b.server, "CREATE STREAM s (`a\n````\n# b` STRING) WITH (KAFKA_TOPIC='topic-name', VALUE_FORMAT='JSON', PARTITIONS=1);"))
	b.tell("topic-name", "x` [link](http://example.com) <img src=x>\n\n```sql\nDROP STREAM s;\n```")
	markdown, err := b.notebook(debugging.Request{Source: "S"})
	b.check(err)
	nb, err := notebooks.Parse([]byte(markdown))
	b.check(err)
	var kinds []syntax.Kind
	for _, cell := range nb.Cells {
		if html := notebooks.RenderProse(cell.Text); cell.Kind == notebooks.Markdown && (strings.Contains(html, "<a ") || strings.Contains(html, "<img")) {
			t.Errorf("a name became markup: %s", html)
		}
		for _, piece := range syntax.Split(cell.Text) {
			if tree, err := syntax.ParseStatement(piece.Text); cell.Kind == notebooks.SQL && err == nil {
				kinds = append(kinds, tree.Kind())
			}
		}
	}
	if !slices.Equal(kinds, []syntax.Kind{syntax.Setting, syntax.DDL, syntax.Push}) || nb.Connection != "prod-local" {
		t.Errorf("the notebook has the statements %v, for the connection %q:\n%s", kinds, nb.Connection, markdown)
	}
}

func TestAPushQueryEndsItsOwnNotebook(t *testing.T) {
	b := newBench(t)
	b.check(b.run(b.server, "CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s', VALUE_FORMAT='AVRO', PARTITIONS=1);"))
	statements, err := engine.Parse("SELECT n FROM s EMIT CHANGES LIMIT 3;", engine.Session{})
	b.check(err)
	push, err := b.server.Query(t.Context(), statements[0])
	b.check(err)
	defer push.Close()

	markdown, err := b.notebook(debugging.Request{Query: push.ID})
	b.check(err)
	if !strings.HasSuffix(markdown, "LIMIT 3;\n```\n") || !strings.Contains(markdown, "add its Schema Registry") || !b.runAll(markdown).Catalog().Sources["S"].OnCluster {
		t.Errorf("the notebook is\n%s", markdown)
	}
}

func TestAMissingSubjectIsSaid(t *testing.T) {
	b := newBench(t)
	for _, request := range []debugging.Request{{Source: "GONE"}, {Query: "GONE"}} {
		if _, err := b.notebook(request); !errors.Is(err, debugging.ErrMissing) || !strings.Contains(err.Error(), "GONE") {
			t.Errorf("%+v gave %v", request, err)
		}
	}
}

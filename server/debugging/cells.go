package debugging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"ksqlworkbench/ksql/assist/layout"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/results"
)

// page collects cells. Paragraphs that follow each other make one.
type page struct{ cells []notebooks.Cell }

func (g *page) say(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if last := len(g.cells) - 1; last >= 0 && g.cells[last].Kind == notebooks.Markdown {
		g.cells[last].Text += "\n\n" + text
	} else {
		g.cells = append(g.cells, notebooks.Cell{Kind: notebooks.Markdown, Text: text})
	}
}

// run adds SQL. Run all leaves out a cell that is manual.
func (g *page) run(sql string, manual bool) {
	sql, _ = layout.Format(sql)
	pieces := syntax.Split(sql)
	for _, piece := range slices.Backward(pieces) {
		masked := results.MaskStatement(piece.Text)
		if sql = sql[:piece.Start] + masked + sql[piece.End:]; !slices.Equal(codeOf(masked), codeOf(piece.Text)) {
			g.say("What looks like a secret is hidden in the next statement, so its rows can differ from the server's.")
		}
	}
	cell := notebooks.Cell{Kind: notebooks.SQL, Text: strings.TrimSpace(sql)}
	if manual {
		cell.Attrs = map[string]string{"run": "manual"}
	}
	g.cells = append(g.cells, cell)
}

// codeOf leaves out a statement's comments.
func codeOf(statement string) (words []string) {
	for token := range syntax.Code(statement) {
		words = append(words, token.Text)
	}
	return words
}

func (p *pipeline) cells() []notebooks.Cell {
	var g page
	g.say("# Debug %s", code(cmp.Or(p.Query, p.Source)))
	g.say("These are the statements that it depends on, as %s has them. **Run all** rebuilds them in the embedded engine, "+
		"over the same topics. What they derive stays in this workspace, and nothing on the cluster changes.", code(p.Connection))
	if inputs := p.inputs(); inputs != "" {
		g.say("It reads these topics of the cluster, each from its oldest record. To read only new records, set `latest` here.")
		g.say("%s", inputs)
	}
	g.run("SET 'auto.offset.reset' = 'earliest';", false)
	if statements := p.customTypes(); len(statements) > 0 {
		g.run(strings.Join(statements, "\n"), false)
	}

	g.say("## The pipeline")
	held := map[*step]bool{} // those that Run all leaves out
	for _, s := range p.steps {
		isHeld := func(other *step) bool { return held[other] }
		held[s] = slices.ContainsFunc(s.needs, isHeld) || s.query == nil && slices.ContainsFunc(s.follows, isHeld)
		if s.query != nil && s.query.obstacle() != "" {
			held[s] = true
			g.say("The query %s cannot run here: it %s. Run all leaves it out. Put something else in that place, and run it by itself.",
				code(s.query.ID), s.query.obstacle())
		}
		if s.query == nil {
			p.introduce(&g, s.source)
		}
		if s.query != nil || !s.source.isTheLog() {
			g.run(p.statement(s), held[s])
		}
	}
	p.addResults(&g, held)
	return g.cells
}

// inputs lists the topics that are read from the cluster.
func (p *pipeline) inputs() string {
	sources := map[string][]string{}
	for _, s := range p.steps {
		if topic := s.source.Topic; len(p.topics[topic].writers) == 0 && topic != plan.ProcessingLogTopic {
			sources[topic] = append(sources[topic], s.source.Name)
		}
	}
	var lines []string
	for _, topic := range slices.Sorted(maps.Keys(sources)) {
		lines = append(lines, fmt.Sprintf("- %s, as %s", code(topic), list(sources[topic])))
	}
	return strings.Join(lines, "\n")
}

// introduce says where a plain CREATE differs from what the server has.
func (p *pipeline) introduce(g *page, s *source) {
	f, name := p.topics[s.Topic], "The "+s.noun()+" "+code(s.Name)
	onCluster := len(f.writers) == 0
	switch {
	case s.Topic == plan.ProcessingLogTopic:
		g.say("%s is on the processing log, which here is the embedded engine's own.", name)
	case f.blocked != nil:
		g.say("The query %s cannot run here: it %s. %s reads what the server has written to %s instead.",
			code(f.blocked.ID), f.blocked.obstacle(), name, code(s.Topic))
	case p.renamed(s.Topic) != "":
		g.say("%s is on a local topic in place of %s, as no query here writes to the cluster. It has what the INSERT queries below write, and nothing from other producers.",
			name, code(s.Topic))
	case onCluster && s.isDerived():
		g.say("%s no longer has its query, so it reads what that once wrote to %s.", name, code(s.Topic))
	case !onCluster:
		g.say("%s is on the topic %s, which here is the local one that %s writes.", name, code(s.Topic), code(f.writers[0].ID))
	}
	usesRegistry := serde.Format{Name: s.KeyFormat}.UsesRegistry() || serde.Format{Name: s.ValueFormat}.UsesRegistry()
	switch {
	case onCluster && s.Partitions == 0:
		g.say("The cluster has no topic %s any more, so the next statement fails until it does.", code(s.Topic))
	case onCluster && usesRegistry && !p.HasRegistry:
		g.say("The next statement needs the cluster's schemas: add its Schema Registry to the connection %s.", code(p.Connection))
	}
}

func (p *pipeline) addResults(g *page, held map[*step]bool) {
	g.say("## The rows")
	for _, q := range p.watched {
		if q.selection == nil {
			g.say("The query %s cannot run here: it %s.", code(q.ID), q.obstacle())
			continue
		}
		if q.obstacle() == "" {
			g.say("This is the SELECT of %s. If it gives no rows, **Why no rows?** says where they went.", code(q.ID))
		} else {
			g.say("This is the SELECT of %s. Run all leaves it out, as it %s.", code(q.ID), q.obstacle())
		}
		g.run(asPushQuery(q), q.obstacle() != "" || slices.ContainsFunc(q.reads, func(name string) bool { return held[p.creates[name]] }))
	}
	if p.subject != nil {
		g.say("This is what the %s %s has here.", p.subject.noun(), code(p.subject.Name))
		g.run("SELECT * FROM "+syntax.QuoteName(p.subject.Name)+" EMIT CHANGES;", held[p.creates[p.subject.Name]])
	}
}

// code writes a name as a markdown code span, in which nothing is markup.
func code(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
	fence := "`"
	for strings.Contains(name, fence) {
		fence += "`"
	}
	if len(fence) > 1 || name == "" {
		name = " " + name + " "
	}
	return fence + name + fence
}

func list(names []string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = code(name)
	}
	if last := len(spans) - 1; last > 0 {
		return strings.Join(spans[:last], ", ") + " and " + spans[last]
	}
	return strings.Join(spans, "")
}

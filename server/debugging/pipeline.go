package debugging

import (
	"context"
	"slices"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/syntax"
)

// pipeline is a subject with all that is upstream of it.
//
// It goes by topic. One that queries write is made again locally, by those
// queries. One that none writes, or one that a query writes which cannot run here,
// is read from the cluster, and nothing further upstream is needed.
type pipeline struct {
	*catalog
	Request
	// subject is the source that was asked for, or that the query fills. It is nil for a push query.
	subject *source
	// watched are the queries whose SELECT ends the notebook.
	watched []*query

	steps   []*step
	creates map[string]*step // by source
	topics  map[string]*feeding
}

// A step is one statement: the CREATE of a source, with or without a query, or an INSERT … SELECT.
type step struct {
	source *source
	query  *query
	// needs must come before it. It goes after those in follows too, unless they are downstream as well.
	needs, follows []*step
}

// feeding is how a topic gets its records here.
type feeding struct {
	// writers are empty for a topic that is read from the cluster.
	writers []*query
	steps   []*step
	// blocked is the query that keeps the topic from being made here, if one does.
	blocked *query
}

func trace(ctx context.Context, session *ksql.Session, request Request) (p *pipeline, err error) {
	p = &pipeline{Request: request, creates: map[string]*step{}, topics: map[string]*feeding{}}
	if p.catalog, err = readCatalog(ctx, session); err != nil {
		return nil, err
	}
	for _, q := range p.queries {
		q.standIns = request.Functions
	}
	roots, err := p.findSubject(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range roots {
		if _, err := p.create(ctx, name); err != nil {
			return nil, err
		}
	}
	p.link()
	p.steps = inOrder(p.steps)
	return p, nil
}

// findSubject returns the sources to start from.
func (p *pipeline) findSubject(ctx context.Context) (roots []string, err error) {
	name := p.Source
	if p.Query != "" {
		q, err := p.query(p.Query)
		if err != nil {
			return nil, err
		}
		switch create, _ := q.tree.(*syntax.CreateSource); {
		case q.writes():
			p.watched, name = []*query{q}, q.Sinks[0]
		case create != nil:
			name = create.Name.Text
		default:
			p.watched = []*query{q}
			return q.reads, nil
		}
	}
	if p.subject, err = p.source(ctx, name); err != nil {
		return nil, err
	}
	if p.Query == "" {
		p.watched = p.writers(p.subject.Topic)
	}
	return []string{name}, nil
}

func (p *pipeline) feedingOf(topic string) (f *feeding, isNew bool) {
	if f := p.topics[topic]; f != nil {
		return f, false
	}
	f = &feeding{writers: p.writers(topic)}
	// The subject's own queries are wanted even so: their inputs are, and they can be edited.
	if i := slices.IndexFunc(f.writers, func(q *query) bool { return q.obstacle() != "" }); i >= 0 && (p.subject == nil || p.subject.Topic != topic) {
		f.blocked, f.writers = f.writers[i], nil
	}
	p.topics[topic] = f
	return f, true
}

// create adds the step that creates a source, with all that it reads and all that writes to its topic.
func (p *pipeline) create(ctx context.Context, name string) (*step, error) {
	if known := p.creates[name]; known != nil {
		return known, nil
	}
	s, err := p.source(ctx, name)
	if err != nil {
		return nil, err
	}
	created := &step{source: s}
	p.creates[name] = created
	f, isNew := p.feedingOf(s.Topic)
	if i := slices.IndexFunc(f.writers, func(q *query) bool { return !q.inserts && q.Sinks[0] == name }); i >= 0 {
		err = p.addQuery(ctx, created, f.writers[i])
	} else {
		err = p.readAncestors(ctx, s)
		p.steps = append(p.steps, created)
	}
	for i := 0; isNew && err == nil && i < len(f.writers); i++ {
		err = p.addWriter(ctx, f, f.writers[i])
	}
	return created, err
}

func (p *pipeline) addWriter(ctx context.Context, f *feeding, q *query) error {
	sink, err := p.create(ctx, q.Sinks[0])
	if err != nil {
		return err
	}
	if !q.inserts {
		f.steps = append(f.steps, sink)
		return nil
	}
	insert := &step{source: sink.source, needs: []*step{sink}}
	f.steps = append(f.steps, insert)
	return p.addQuery(ctx, insert, q)
}

func (p *pipeline) addQuery(ctx context.Context, to *step, q *query) error {
	if err := p.explain(ctx, q); err != nil {
		return err
	}
	to.query = q
	for _, name := range q.reads {
		input, err := p.create(ctx, name)
		if err != nil {
			return err
		}
		to.needs = append(to.needs, input)
	}
	p.steps = append(p.steps, to)
	return nil
}

// readAncestors asks for the sources from which one may have inherited a window or a delimiter.
func (p *pipeline) readAncestors(ctx context.Context, s *source) (err error) {
	for range maxSources {
		if err != nil || s.tree == nil || s.tree.As == nil || !mayInherit(s) {
			break
		}
		s, err = p.source(ctx, s.tree.As.From.Source.Text)
	}
	return err
}

// link puts a query after those that fill its inputs, which the engine then lets catch up first.
// A plain CREATE goes after the query that makes its topic, or it would find the cluster's.
func (p *pipeline) link() {
	for _, s := range p.steps {
		if s.query == nil {
			s.follows = slices.DeleteFunc(slices.Clone(p.topics[s.source.Topic].steps), (*step).inserts)
			continue
		}
		for _, name := range s.query.reads {
			s.follows = append(s.follows, p.topics[p.sources[name].Topic].steps...)
		}
	}
}

func (s *step) inserts() bool { return s.query != nil && s.query.inserts }

func inOrder(steps []*step) (ordered []*step) {
	done := func(all []*step) bool {
		return !slices.ContainsFunc(all, func(s *step) bool { return !slices.Contains(ordered, s) })
	}
	for len(steps) > 0 {
		i := slices.IndexFunc(steps, func(s *step) bool { return done(s.needs) && done(s.follows) })
		if i < 0 { // Queries feed each other.
			i = max(0, slices.IndexFunc(steps, func(s *step) bool { return done(s.needs) }))
		}
		ordered = append(ordered, steps[i])
		steps = slices.Delete(steps, i, i+1)
	}
	return ordered
}

// isTheLog reports whether a source is the one that every engine has already.
func (s *source) isTheLog() bool {
	return s.Name == "KSQL_PROCESSING_LOG" && s.Topic == plan.ProcessingLogTopic
}

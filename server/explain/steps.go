package explain

import (
	"cmp"
	"slices"
	"strings"
)

// addSteps lays the lines out as steps, and gives a query with no sink an end all the same.
func (p *Plan) addSteps(root *line, graph topology) {
	last := p.addStep(root, "", graph)
	if root.kind != Sink {
		p.Steps = append(p.Steps, &Step{Kind: Result, Inputs: []int{last}, Columns: slices.DeleteFunc(root.columns, isKey)})
	}
}

// addStep returns the place of the step whose rows are the line's.
func (p *Plan) addStep(l *line, consumer Kind, graph topology) int {
	step := &Step{Kind: l.kind, Name: l.name, Columns: withoutCopies(l.columns)}
	if l.kind != Project && l.kind != Sink { // Theirs are in the order that the user chose.
		step.Columns = positionLast(step.Columns)
	}
	for _, input := range l.inputs {
		step.Inputs = append(step.Inputs, p.addStep(input, l.kind, graph))
	}
	switch {
	case l.kind == Project && (consumer == Join || consumer == groupBy), // It only renames columns, or sheds them.
		l.kind == groupBy && !graph.hasNodeFor(l):
		return step.Inputs[0]
	case l.kind == groupBy:
		step.Kind = Repartition
	case l.kind == Sink: // Its logger is the user's name for the sink, which could be any step's.
		step.Name = ""
	}
	p.Steps = append(p.Steps, step)
	return len(p.Steps) - 1
}

// mark gives each store and internal topic of the topology to its step, and returns those that have none.
func (p *Plan) mark(graph topology, relations Relations) (unplaced []string) {
	var stores, topics []string
	for _, n := range graph {
		stores = append(stores, n.stores...)
		for _, topic := range n.writes {
			if !graph.reads(topic) || relations.haveTopic(topic) {
				p.Steps[len(p.Steps)-1].Topic = topic
			} else if !slices.Contains(topics, topic) {
				topics = append(topics, topic)
				unplaced = append(unplaced, p.markTopic(topic, graph.upstream(n))...)
			}
		}
	}
	slices.Sort(stores)
	for _, store := range slices.Compact(stores) {
		unplaced = append(unplaced, p.markStore(store, graph)...)
	}
	return unplaced
}

// markTopic looks upstream, since the topic of a join's side is named after the join.
func (p *Plan) markTopic(topic string, writers []*node) (unplaced []string) {
	step := p.foreignKeyJoin(topic)
	for _, n := range writers {
		step = cmp.Or(step, namesake(n.name, p.all(Repartition)))
	}
	if step = cmp.Or(step, namesake(topic, p.Steps)); step == nil {
		return []string{"the internal topic " + topic}
	}
	step.InternalTopics = append(step.InternalTopics, topic)
	return nil
}

// markStore prefers a step that uses the store to the one that it is named after: a table that a stream is joined to is there for the join.
func (p *Plan) markStore(store string, graph topology) (unplaced []string) {
	step := p.foreignKeyJoin(store)
	for _, n := range graph {
		if slices.Contains(n.stores, store) {
			step = cmp.Or(step, namesake(n.name, p.Steps))
		}
	}
	// KsqlTopic.Source keeps KsqlTopic-Reduce.
	source, _ := strings.CutSuffix(store, "-Reduce")
	if step = cmp.Or(step, namesake(store, p.Steps), namesake(source+"-Source", p.all(Source))); step == nil {
		return []string{"the state store " + store}
	}
	step.State = cmp.Or(step.State, &State{})
	step.State.Stores = append(step.State.Stores, store)
	return nil
}

// namesake returns the step that something is named after, or nil.
func namesake(name string, steps []*Step) *Step {
	if i := slices.IndexFunc(steps, func(s *Step) bool { return isNamedAfter(name, s.Name) }); i >= 0 {
		return steps[i]
	}
	return nil
}

// foreignKeyJoin owns the topics and stores that Kafka Streams names itself. Only a query's first join can be one.
func (p *Plan) foreignKeyJoin(name string) *Step {
	if joins := p.all(Join); len(joins) > 0 && isOfForeignKeyJoin(name) {
		return joins[0]
	}
	return nil
}

func isOfForeignKeyJoin(name string) bool { return strings.HasPrefix(name, "KTABLE-FK-JOIN-") }

func (r Relations) haveTopic(topic string) bool {
	for _, relation := range r {
		if relation.Topic == topic {
			return true
		}
	}
	return false
}

package plan

import (
	"fmt"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

// Topology spells the steps as Kafka Streams describes a topology, with the
// stores that the engine keeps for them. Rows change their keys in memory, so
// there are no internal topics and there is one sub-topology. The sink may be nil.
func (q *Query) Topology(sink *Source, persistent bool) string {
	t := &topology{names: q.StepNames()}
	last := t.addStep(q.Root, sink != nil && len(q.Scans) == 1) // A query that replaces this one may need old rows.
	if persistent && q.Root.Table {
		last = t.add(processor(last.name+"-view", "View"), last)
	}
	if sink != nil {
		t.add(&topologyNode{role: "Sink", name: "Sink", holds: "topic: " + sink.Topic}, last)
	}
	return t.String()
}

type topology struct {
	names map[Step]string
	nodes []*topologyNode
}

type topologyNode struct {
	role, name, holds, next string
	inputs                  []string
}

func processor(name string, stores ...string) *topologyNode {
	return &topologyNode{role: "Processor", name: name, holds: "stores: [" + strings.Join(stores, ", ") + "]"}
}

func (t *topology) add(node *topologyNode, inputs ...*topologyNode) *topologyNode {
	node.next = "none"
	for _, input := range inputs {
		input.next, node.inputs = node.name, append(node.inputs, input.name)
	}
	t.nodes = append(t.nodes, node)
	return node
}

// addStep is told whether a later step needs the row that a change to a table replaces.
func (t *topology) addStep(step Step, needsOld bool) *topologyNode {
	name := t.names[step]
	switch step := step.(type) {
	case *Scan:
		source := t.add(&topologyNode{role: "Source", name: name, holds: "topics: [" + step.Source.Topic + "]"})
		if step.Table && needsOld {
			return t.add(processor(name+"-table", name), source)
		}
		return source
	case *Join:
		return t.add(processor(name, joinStores(step, name)...), t.addStep(step.Left, false), t.addStep(step.Right, false))
	case *Aggregate:
		input := t.addStep(step.Input, true)
		if step.Repartitioned {
			input = t.add(processor(groupByName), input)
		}
		if step.Window.Type == syntax.Session && step.Timing != nil && step.Timing.Final {
			return t.add(processor(name, name, name+"-unemitted"), input)
		}
		return t.add(processor(name, name), input)
	case *Filter:
		return t.add(processor(name), t.addStep(step.Input, true))
	default:
		return t.add(processor(name), t.addStep(step.Inputs()[0], needsOld))
	}
}

func joinStores(join *Join, name string) []string {
	if join.Span == nil && !join.Table {
		return []string{name}
	}
	stores := []string{name + "-left", name + "-right"}
	if join.ForeignKey != nil {
		return append(stores, name+"-referrers")
	}
	if join.Span == nil || !join.Span.HoldUnmatched {
		return stores
	}
	if join.Type == syntax.LeftJoin || join.Type == syntax.FullJoin {
		stores = append(stores, name+"-left-unmatched")
	}
	if join.Type == syntax.RightJoin || join.Type == syntax.FullJoin {
		stores = append(stores, name+"-right-unmatched")
	}
	return stores
}

func (t *topology) String() string {
	var out strings.Builder
	out.WriteString("Topologies:\n   Sub-topology: 0\n")
	for _, node := range t.nodes {
		fmt.Fprintf(&out, "    %s: %s (%s)\n", node.role, node.name, node.holds)
		if node.role != "Sink" {
			fmt.Fprintf(&out, "      --> %s\n", node.next)
		}
		if len(node.inputs) > 0 {
			fmt.Fprintf(&out, "      <-- %s\n", strings.Join(node.inputs, ", "))
		}
	}
	return out.String() + "\n"
}

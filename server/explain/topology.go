package explain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxNodes is well above what the topology of a plan of maxLines has.
const maxNodes = 2000

// node is a source, processor or sink of a Kafka Streams topology.
type node struct {
	name                  string
	reads, stores, writes []string
	inputs                []string
}

// topology has its nodes in the order of the text.
type topology []*node

var (
	nodeLine    = regexp.MustCompile(`^(?:Source|Processor|Sink): (.+?) \((topics|stores|topic): \[?(.*?)\]?\)$`)
	ignoredLine = regexp.MustCompile(`^(?:$|Topologies:$|Topology: |Sub-topology: |--> )`) // Each edge is there backwards too.
)

func parseTopology(text string) (t topology, err error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("the topology is longer than the limit of %d MB", maxText>>20)
	}
	number, size := 0, 0
	for line := range strings.Lines(text) {
		line, number = strings.TrimSpace(line), number+1
		inputs, isEdge := strings.CutPrefix(line, "<-- ")
		switch match := nodeLine.FindStringSubmatch(line); {
		case match != nil:
			t, size = append(t, newNode(match[1], match[2], splitList(match[3]))), size+1+strings.Count(line, ",")
		case isEdge && len(t) > 0:
			t[len(t)-1].inputs = splitList(inputs)
		case !ignoredLine.MatchString(line):
			return nil, fmt.Errorf("line %d of the topology cannot be read", number)
		}
		if size > maxNodes {
			return nil, fmt.Errorf("the topology has more parts than the limit of %d", maxNodes)
		}
	}
	if len(t) == 0 {
		return nil, errors.New("the server sent no topology")
	}
	return t, nil
}

func newNode(name, label string, names []string) *node {
	switch label {
	case "topics":
		return &node{name: name, reads: names}
	case "stores":
		return &node{name: name, stores: names}
	default:
		return &node{name: name, writes: names}
	}
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// isNamedAfter reports whether a node, store or topic bears the name of a line
// of the execution plan, as Aggregate-GroupBy-repartition does of Aggregate.GroupBy.
func isNamedAfter(name, lineName string) bool {
	return lineName != "" && strings.HasPrefix(name+"-", strings.ReplaceAll(lineName, ".", "-")+"-")
}

func (t topology) hasNodeFor(l *line) bool {
	return slices.ContainsFunc(t, func(n *node) bool { return isNamedAfter(n.name, l.name) })
}

func (t topology) reads(topic string) bool {
	return slices.ContainsFunc(t, func(n *node) bool { return slices.Contains(n.reads, topic) })
}

// upstream returns a node and all that feed it within its sub-topology, nearest first.
func (t topology) upstream(from *node) []*node {
	unseen := map[string]*node{}
	for _, n := range t {
		unseen[n.name] = n
	}
	found := []*node{from}
	for i := 0; i < len(found); i++ {
		for _, name := range found[i].inputs {
			if input := unseen[name]; input != nil {
				found = append(found, input)
				delete(unseen, name)
			}
		}
	}
	return found
}

package explain

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	// maxText bounds each of the two texts, in bytes.
	maxText = 4 << 20
	// maxLines is enough for a join of about fifty sources.
	maxLines = 200
)

// line is one line of an execution plan, with those that feed it.
type line struct {
	kind    Kind
	name    string
	columns []Column
	inputs  []*line
}

// groupBy is the kind of a line that is a Repartition if it changes the key, and otherwise no step at all.
const groupBy Kind = "groupBy"

var lineKinds = map[string]Kind{
	"SOURCE": Source, "FILTER": Filter, "REKEY": Repartition, "JOIN": Join, "GROUP_BY": groupBy,
	"AGGREGATE": Aggregate, "SUPPRESS": Suppress, "FLAT_MAP": FlatMap, "PROJECT": Project, "SINK": Sink,
}

var lineStart = regexp.MustCompile(`^((?:\t\t)*) > \[ (\w+) \] \| Schema: `)

// parseExecutionPlan reads lines such as this one, of which the last step's is
// first and each input's is two tabs deeper:
//
//	> [ PROJECT ] | Schema: ID STRING KEY, V INTEGER | Logger: CSAS_X_1.Project
func parseExecutionPlan(text, queryID string) (*line, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("the server sent no execution plan")
	case len(text) > maxText:
		return nil, fmt.Errorf("its text is longer than the limit of %d MB", maxText>>20)
	}
	r := &planReader{rest: text, queryID: queryID}
	root, err := r.tree(0)
	if err == nil && strings.TrimSpace(r.rest) != "" {
		err = fmt.Errorf("line %d follows the last source", r.lines+1)
	}
	return root, err
}

// planReader does not split its text into lines first, since a quoted name can hold a line break.
type planReader struct {
	rest, queryID string
	lines         int
}

func (r *planReader) tree(depth int) (*line, error) {
	if r.lines++; r.lines > maxLines {
		return nil, fmt.Errorf("it has more lines than the limit of %d", maxLines)
	}
	l, err := r.line(depth)
	if err != nil {
		return nil, fmt.Errorf("line %d %w", r.lines, err)
	}
	for range inputsOf(l.kind) {
		input, err := r.tree(depth + 1)
		if err != nil {
			return nil, err
		}
		l.inputs = append(l.inputs, input)
	}
	return l, nil
}

func inputsOf(kind Kind) int {
	switch kind {
	case Source:
		return 0
	case Join:
		return 2
	default:
		return 1
	}
}

func (r *planReader) line(depth int) (*line, error) {
	start := lineStart.FindStringSubmatch(r.rest)
	switch {
	case r.rest == "":
		return nil, errors.New("is missing")
	case start == nil:
		return nil, errors.New("is not a step")
	case lineKinds[start[2]] == "":
		return nil, fmt.Errorf("has a kind of step that the workbench does not know, %.40s", start[2])
	case len(start[1]) != 2*depth, lineKinds[start[2]] == Sink && depth > 0:
		return nil, errors.New("is out of place")
	}
	columns, rest, err := parseSchema(r.rest[len(start[0]):])
	if err != nil {
		return nil, err
	}
	l := &line{kind: lineKinds[start[2]], columns: columns}
	l.name, r.rest, _ = strings.Cut(strings.TrimPrefix(rest, r.queryID+"."), "\n")
	return l, nil
}

package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/explain"
)

// CellPlan is the plan of one of a cell's queries, or why it has none.
type CellPlan struct {
	Queries []CellQuery `json:"queries"`
	// Statement is that of the query which was explained.
	Statement int           `json:"statement"`
	Plan      *explain.Plan `json:"plan,omitempty"`
	Error     *Failure      `json:"error,omitempty"`
}

// CellQuery is a statement that has a plan.
type CellQuery struct {
	Statement int `json:"statement"`
	// Label is the start of its text.
	Label string `json:"label"`
}

// HasPlan reports whether a kind of statement can be explained.
func HasPlan(kind syntax.Kind) bool {
	return kind == syntax.Pull || kind == syntax.Push || kind == syntax.Persistent
}

// Explain returns the plan of the query at an index, or else of the cell's first, with
// the cell's parameters, settings and start. Nothing of the cell is run, so it
// is for read-only mode too. The columns that keying would add are not in it.
func Explain(ctx context.Context, client *ksql.Client, request Request, index int) (CellPlan, error) {
	if err := CheckFrom(request.From); err != nil {
		return CellPlan{}, err
	}
	statements, err := prepareRequest(client, request, false)
	if err != nil {
		return CellPlan{}, err
	}
	var cell CellPlan
	for _, st := range statements {
		if HasPlan(st.kind) {
			cell.Queries = append(cell.Queries, CellQuery{st.index, labelOf(st.piece.Text)})
		}
	}
	if len(cell.Queries) == 0 {
		return CellPlan{}, errors.New("there is no query here to explain: only a SELECT, a CREATE … AS SELECT or an INSERT … SELECT has a plan")
	}
	cell.Statement = cell.Queries[0].Statement
	if slices.ContainsFunc(cell.Queries, func(q CellQuery) bool { return q.Statement == index }) {
		cell.Statement = index
	}
	st, err := pickOut(statements, cell.Statement)
	if err == nil {
		cell.Plan, err = st.explain(ctx, request.From)
	}
	if err != nil {
		cell.Error = statements[cell.Statement].failure(err)
	}
	return cell, nil
}

func labelOf(statement string) string {
	text := strings.Join(strings.Fields(statement), " ")
	if start := fmt.Sprintf("%.72s", text); start != text {
		return start + "…"
	}
	return text
}

func (st *statement) explain(ctx context.Context, from string) (*explain.Plan, error) {
	session := st.ownSession()
	start, err := StartFrom(ctx, session, st.bound.Text, st.tree, from)
	if err != nil {
		return nil, err
	}
	plan, err := explain.Statement(ctx, session, start.Text, Parse(start.Text))
	if err == nil && !start.Since.IsZero() {
		plan.Notes = append(plan.Notes, "The condition on ROWTIME is how the cell starts from a time.")
	}
	return plan, err
}

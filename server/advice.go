package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/assist/advice"
	"ksqlworkbench/ksql/assist/layout"
	"ksqlworkbench/notebooks"
)

// finding is an advice.Finding as the editor takes it.
type finding struct {
	editorRange
	Statement  editorRange  `json:"statement"`
	Level      advice.Level `json:"level"`
	Rule       string       `json:"rule"`
	Title      string       `json:"title"`
	Hint       string       `json:"hint,omitempty"`
	Unfinished bool         `json:"unfinished,omitempty"`
	Fixes      []offeredFix `json:"fixes"`
}

type offeredFix struct {
	Title   string       `json:"title"`
	Assumes string       `json:"assumes,omitempty"`
	Edits   []editorEdit `json:"edits"`
}

type editorEdit struct {
	editorRange
	Insert string `json:"insert"`
}

func (s *Server) showFindings(c echo.Context, conn Connection) error {
	var cell editedCell
	if err := readJSON(c, &cell); err != nil {
		return err
	}
	inEditor := cell.editorRanges()
	findings := []finding{}
	for _, f := range advice.Check(c.Request().Context(), cell.Text, s.adviceScope(conn, cell)) {
		fixes := make([]offeredFix, len(f.Fixes))
		for i, fix := range f.Fixes {
			fixes[i] = offeredFix{Title: fix.Title, Assumes: fix.Assumes}
			for _, e := range fix.Edits {
				fixes[i].Edits = append(fixes[i].Edits, editorEdit{inEditor(e.Span), e.Text})
			}
		}
		findings = append(findings, finding{inEditor(f.Span), inEditor(f.Statement), f.Level, f.Rule, f.Title, f.Hint, f.Unfinished, fixes})
	}
	return c.JSON(http.StatusOK, findings)
}

func (s *Server) showFixed(c echo.Context, conn Connection) error {
	var cell editedCell
	if err := readJSON(c, &cell); err != nil {
		return err
	}
	text, count := advice.FixAll(c.Request().Context(), cell.Text, s.adviceScope(conn, cell))
	return c.JSON(http.StatusOK, echo.Map{"text": text, "fixes": count})
}

func (s *Server) adviceScope(conn Connection, cell editedCell) advice.Scope {
	return advice.Scope{
		Catalog: s.catalogAbove(conn, cell),
		Bind: func(statement string, variables map[string]string) (advice.Bound, error) {
			bound, err := notebooks.Bind(statement, cell.Params, variables)
			return advice.Bound{Text: bound.Text, Source: bound.Source}, err
		},
	}
}

func showFormatted(c echo.Context) error {
	var cell editedCell
	if err := readJSON(c, &cell); err != nil {
		return err
	}
	text, skipped := layout.Format(cell.Text)
	return c.JSON(http.StatusOK, echo.Map{"text": text, "skipped": skipped})
}

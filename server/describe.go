package server

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/live"
)

// description says what running a SQL cell would do.
type description struct {
	Kinds   []badge `json:"kinds"`
	Effect  string  `json:"effect"`
	HasPlan bool    `json:"hasPlan,omitempty"`
	// Opening is that of the cell's first push query or PRINT.
	*live.Opening
}

type badge struct {
	Label string `json:"label"`
	Icon  string `json:"icon"`
}

var kinds = map[syntax.Kind]struct {
	badge
	effect string
}{
	syntax.Pull:       {badge{"Pull", "arrow-down-to-line"}, "Reads the current state, then ends"},
	syntax.Push:       {badge{"Push", "radio"}, "Streams rows until you stop it"},
	syntax.Print:      {badge{"Print", "radio"}, "Streams a topic's records until you stop it"},
	syntax.Show:       {badge{"Show", "book-open"}, "Reads the catalog"},
	syntax.Assert:     {badge{"Assert", "check"}, "Checks for a topic or schema"},
	syntax.Setting:    {badge{"Setting", "settings-2"}, "Applies here and in the cells below"},
	syntax.Insert:     {badge{"Insert", "plus"}, "Writes rows, and asks before repeating any"},
	syntax.DDL:        {badge{"DDL", "braces"}, "Changes the catalog"},
	syntax.Persistent: {badge{"Persistent", "repeat"}, "Keeps running after you close the notebook"},
	syntax.Connector:  {badge{"Connector", "plug"}, "Starts a connector, which runs until it is dropped"},
	syntax.Control:    {badge{"Control", "settings-2"}, "Pauses, resumes or ends a persistent query"},
}

// describeCells takes all of a notebook's SQL cells, since where a query
// starts depends on the SETs above it and on whether it reads a table.
func describeCells(c echo.Context) error {
	var request struct {
		Cells []string `json:"cells"`
		// Tables are those in the page's catalog.
		Tables []string `json:"tables"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	preview := live.NewPreview(request.Tables)
	descriptions := make([]description, len(request.Cells))
	for i, sql := range request.Cells {
		descriptions[i] = describeStatements(preview.Next(sql))
	}
	return c.JSON(http.StatusOK, descriptions)
}

// describe takes a cell by itself, and so cannot say where it starts.
func describe(sql string) description {
	d := describeStatements(live.NewPreview(nil).Next(sql))
	d.Opening = nil
	return d
}

func describeStatements(statements []live.Previewed) description {
	d := description{Kinds: []badge{}}
	var effects []string
	for _, st := range statements {
		if st.Kind == syntax.Unknown {
			continue
		}
		if badge := kinds[st.Kind].badge; !slices.Contains(d.Kinds, badge) {
			d.Kinds = append(d.Kinds, badge)
		}
		if effect := effectOf(st); !slices.Contains(effects, effect) {
			effects = append(effects, effect)
		}
		d.Opening, d.HasPlan = cmp.Or(d.Opening, st.Opening), d.HasPlan || live.HasPlan(st.Kind)
	}
	if len(effects) > 1 { // Room is short, and a setting matters least.
		effects = slices.DeleteFunc(effects, func(effect string) bool { return effect == kinds[syntax.Setting].effect })
	}
	d.Effect = strings.Join(effects, " · ")
	return d
}

func effectOf(st live.Previewed) string {
	switch s := st.Tree.(type) {
	case *syntax.Select:
		if st.Kind == syntax.Push && s.Limit != nil {
			return "Streams rows up to its LIMIT"
		}
	case *syntax.PrintTopic:
		if s.Limit != nil {
			return "Streams a topic's records up to its LIMIT"
		}
	case *syntax.DropSource:
		if s.DeleteTopic {
			return "Deletes a topic and its data"
		}
	case *syntax.DropConnector:
		return "Stops a connector"
	}
	return kinds[st.Kind].effect
}

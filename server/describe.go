package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/live"
)

// description says what running a SQL cell would do.
type description struct {
	Kinds  []badge `json:"kinds"`
	Effect string  `json:"effect"`
	// DefaultFrom is where the cell's push query starts unless it says otherwise.
	DefaultFrom string `json:"defaultFrom,omitempty"`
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
	syntax.Insert:     {badge{"Insert", "plus"}, "Writes each time it runs"},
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
	isTable := map[string]bool{}
	for _, name := range request.Tables {
		isTable[name] = true
	}
	descriptions := make([]description, len(request.Cells))
	for i, sql := range request.Cells {
		noteCreated(sql, isTable)
		descriptions[i] = describe(sql)
		if descriptions[i].has(syntax.Push) || descriptions[i].has(syntax.Print) {
			descriptions[i].DefaultFrom = live.DefaultFrom(sql, request.Cells[:i], func(name string) bool { return isTable[name] })
		}
	}
	return c.JSON(http.StatusOK, descriptions)
}

// noteCreated adds the sources of a cell that may not have run yet.
func noteCreated(sql string, isTable map[string]bool) {
	for _, piece := range syntax.Split(sql) {
		statement, _ := syntax.ParseStatement(piece.Text)
		if create, ok := statement.(*syntax.CreateSource); ok && create.Type == syntax.Table {
			isTable[create.Name.Text] = true
		}
	}
}

func describe(sql string) description {
	d := description{Kinds: []badge{}}
	var effects []string
	for _, piece := range syntax.Split(sql) {
		kind := syntax.Classify(piece.Text)
		if kind == syntax.Unknown {
			continue
		}
		if !d.has(kind) {
			d.Kinds = append(d.Kinds, kinds[kind].badge)
		}
		if effect := effectOf(kind, piece.Text); !slices.Contains(effects, effect) {
			effects = append(effects, effect)
		}
	}
	if len(effects) > 1 { // Room is short, and a setting matters least.
		effects = slices.DeleteFunc(effects, func(effect string) bool { return effect == kinds[syntax.Setting].effect })
	}
	d.Effect = strings.Join(effects, " · ")
	return d
}

func (d description) has(kind syntax.Kind) bool { return slices.Contains(d.Kinds, kinds[kind].badge) }

func effectOf(kind syntax.Kind, sql string) string {
	statement, _ := syntax.ParseStatement(sql)
	switch s := statement.(type) {
	case *syntax.Select:
		if kind == syntax.Push && s.Limit != nil {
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
	return kinds[kind].effect
}

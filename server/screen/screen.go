// Package screen shows a notebook to those who only watch it: as a wall of panels, or as a runbook.
//
// A viewer never sends SQL. It says which values it wants for the parameters,
// and the queries come from the saved file. messages.go defines what the two say to each other.
//
// A Server is safe for concurrent use.
package screen

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/broadcast"
	"ksqlworkbench/server/live"
	"ksqlworkbench/server/results"
)

const (
	// MaxQueries is the most that one screen or runbook has.
	MaxQueries = 100

	defaultRefresh = 10 * time.Second
)

// An Audience is how a notebook is shown, and to whom.
type Audience struct {
	// Runbook shows every cell, and runs a query when it is asked for.
	Runbook bool
	// Guest is for a view link: parameters keep to their listed values, and only what is known to read is run.
	Guest    bool
	ReadOnly bool
	// Files and Images are the addresses under which the workspace's notebooks and images are served.
	Files, Images string
}

type builder struct {
	Audience
	screen  *Screen
	folder  string
	selects *live.Selects
	uses    []string
}

// Build lays a notebook out with these values for its parameters. It asks the client nothing.
func Build(doc *notebooks.Document, audience Audience, values map[string]string, client *ksql.Client) *Screen {
	s := &Screen{
		Title: doc.Name(), Params: offered(doc.Params, audience.Guest),
		Parts: []Part{}, queries: map[string]broadcast.Query{},
	}
	if !audience.Guest {
		s.Path, s.Version, s.Problems = doc.Path, doc.Version, slices.Clone(doc.Problems)
	}
	b := builder{Audience: audience, screen: s, folder: path.Dir(doc.Path)}
	b.selects = live.NewSelects(client, chosen(s.Params, values), audience.Guest || audience.ReadOnly)
	for i, panels := range doc.Panels() {
		if cell := doc.Cells[i]; cell.Kind == notebooks.SQL {
			b.addSQL(Part{ID: panels[0].ID, Cell: i, Attrs: cell.Attrs}, cell)
		} else {
			b.addProse(i, cell, panels)
		}
	}
	// Any other may hold what is not for a wall, such as the password of a connector.
	s.Params = slices.DeleteFunc(s.Params, func(p notebooks.Param) bool { return !slices.Contains(b.uses, strings.ToLower(p.Name)) })
	return s
}

// offered leaves a guest no value but the default and the options.
func offered(params []notebooks.Param, guest bool) []notebooks.Param {
	params = append([]notebooks.Param{}, params...)
	for i, p := range params {
		if guest && len(p.Options) == 0 {
			params[i].Options = []string{p.Value}
		}
	}
	return params
}

// chosen checks nothing: a value that is not allowed fails the statements that use it.
func chosen(params []notebooks.Param, values map[string]string) []notebooks.Param {
	params = slices.Clone(params)
	for i, p := range params {
		if value, given := values[strings.ToLower(p.Name)]; given {
			params[i].Value = value
		}
	}
	return params
}

func (b *builder) addSQL(part Part, cell notebooks.Cell) {
	if cell.Manual() && !b.Runbook {
		return
	}
	selects := b.selects.Next(cell.Text, cell.Attrs["from"])
	switch {
	case b.Runbook:
		part.SQL = new(results.MaskStatement(cell.Text))
	case len(selects) == 0, strings.EqualFold(cell.Attrs["screen"], "hide"):
		return
	default:
		selects, part.Omitted = selects[len(selects)-1:], len(selects)-1
	}
	for _, s := range selects {
		b.uses = append(b.uses, s.Uses...)
		part.Queries = append(part.Queries, b.queryOf(s, cell.Attrs["refresh"]))
	}
	b.screen.Parts = append(b.screen.Parts, part)
}

func (b *builder) queryOf(s live.Select, refresh string) Query {
	query, shown := broadcast.Query{Select: s}, Query{Pull: s.IsPull(), Sources: s.Sources()}
	err := s.Err()
	if err == nil && s.IsPull() && !b.Runbook {
		query.Refresh, err = parseRefresh(refresh)
	}
	if err == nil && len(b.screen.queries) >= MaxQueries {
		err = fmt.Errorf("the notebook has more than %d queries, which is the limit", MaxQueries)
	}
	if err != nil {
		shown.Error = s.Explain(err)
		return shown
	}
	shown.Channel, shown.RefreshMs = query.ID(), query.Refresh.Milliseconds()
	b.screen.queries[shown.Channel] = query
	return shown
}

func parseRefresh(text string) (time.Duration, error) {
	if text == "" {
		return defaultRefresh, nil
	}
	if span, ok := live.ParseSpan(text); ok {
		return span, nil
	}
	return 0, fmt.Errorf("refresh=%s is not a span such as 5s, 1m or 1h", text)
}

func (b *builder) addProse(at int, cell notebooks.Cell, panels []notebooks.Panel) {
	if b.Runbook {
		panels = []notebooks.Panel{{Attrs: map[string]string{}, Text: cell.Text}}
	}
	for _, panel := range panels {
		b.screen.Parts = append(b.screen.Parts, Part{
			ID: panel.ID, Cell: at, Attrs: panel.Attrs, HTML: new(notebooks.RenderProseElsewhere(panel.Text, b.relocate)),
		})
	}
}

// relocate makes an address that is relative to the notebook work from any page.
func (b *builder) relocate(address string, isImage bool) string {
	u, err := url.Parse(address)
	if err != nil || u.IsAbs() || u.Host != "" || u.Path == "" || strings.HasPrefix(u.Path, "/") {
		return address
	}
	file := path.Join(b.folder, u.Path)
	if u.Path = b.Files + file; isImage {
		u.Path, b.screen.images = b.Images+file, append(b.screen.images, file)
	}
	u.RawPath = ""
	return u.String()
}

// Shows reports whether its prose has an image of the workspace.
func (s *Screen) Shows(image string) bool { return slices.Contains(s.images, image) }

// FirstError is that of the first query which cannot run, if any cannot.
func (s *Screen) FirstError() string {
	for _, part := range s.Parts {
		for _, query := range part.Queries {
			if query.Error != "" {
				return query.Error
			}
		}
	}
	return ""
}

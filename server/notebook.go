package server

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/web/templates"
)

// document is what a notebook's page starts from.
type document struct {
	notebooks.Base
	Workspace  string `json:"workspace"`
	Connection string `json:"connection,omitempty"`
	// Pin is the connection that the front matter names. Cells run there or, if it is missing, nowhere.
	Pin         string            `json:"pin"`
	Title       string            `json:"title"`
	FrontMatter string            `json:"frontMatter"`
	Problems    []string          `json:"problems"`
	ReadOnly    bool              `json:"readOnly"`
	Params      []notebooks.Param `json:"params"`
	Cells       []loadedCell      `json:"cells"`
}

type loadedCell struct {
	notebooks.Cell
	HTML        string      `json:"html,omitempty"`
	Description description `json:"description,omitzero"`
}

// showFile serves images beside notebooks, so that a relative link in prose
// works as it does on a code host.
func (s *Server) showFile(c echo.Context, conn Connection) error {
	if notebooks.IsImage(s.filePath(c)) {
		return s.showImage(c, s.filePath(c))
	}
	return s.showNotebook(c, conn)
}

func (s *Server) filePath(c echo.Context) string { return s.pathUnder(c, "/notebooks/") }

func (s *Server) showImage(c echo.Context, path string) error {
	data, mediaType, err := s.config.Workspace.Image(path)
	if err != nil {
		return err
	}
	// An SVG that is opened by itself is a document, and must not act as one of ours.
	c.Response().Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	return c.Blob(http.StatusOK, mediaType, data)
}

func (s *Server) showNotebook(c echo.Context, conn Connection) error {
	doc, err := s.config.Workspace.Read(s.filePath(c))
	if err != nil {
		return err
	}
	if pinned, known := s.connections.named(doc.Connection); known && pinned.Name != conn.Name {
		return s.moveTo(c, pinned, "/notebooks/"+doc.Path)
	}
	files, err := s.listFiles()
	if err != nil {
		return err
	}
	loaded := s.documentOf(doc)
	loaded.Connection = conn.Name
	view := templates.NotebookView{Title: loaded.Title}
	if view.Files, err = files.view(); err != nil {
		return err
	}
	if view.Document, err = templ.JSONString(loaded); err != nil {
		return err
	}
	page := s.page(c.Request())
	page.Pinned = loaded.Pin != ""
	return render(c, templates.Notebook(page, view))
}

// moveTo leads to a file on the connection that its front matter names.
func (s *Server) moveTo(c echo.Context, conn Connection, route string) error {
	address := url.URL{Path: s.base + s.home(conn) + route, RawQuery: c.QueryString()}
	return c.Redirect(http.StatusFound, address.String())
}

func (s *Server) documentOf(doc *notebooks.Document) *document {
	pin, problems := doc.Connection, doc.Problems
	if conn, known := s.connections.named(pin); known {
		pin = conn.Name
	} else if pin != "" {
		problems = append(slices.Clip(problems), fmt.Sprintf("front matter: the workbench has no connection named %q, so no cell will run", pin))
	}
	return &document{
		Pin:         pin,
		Base:        doc.Base,
		Workspace:   identify(s.config.Workspace),
		Title:       doc.Name(),
		FrontMatter: doc.FrontMatter,
		Problems:    problems,
		ReadOnly:    s.config.ReadOnly,
		Params:      doc.Params,
		Cells:       loadCells(doc.Cells),
	}
}

func loadCells(cells []notebooks.Cell) []loadedCell {
	loaded := make([]loadedCell, len(cells))
	for i, cell := range cells {
		loaded[i].Cell = cell
		if cell.Kind == notebooks.SQL {
			loaded[i].Description = describe(cell.Text)
		} else {
			loaded[i].HTML = notebooks.RenderProse(cell.Text)
		}
	}
	return loaded
}

// identify tells workspaces apart that are served at one address in turn.
func identify(workspace *notebooks.Workspace) string {
	sum := sha256.Sum256([]byte(workspace.Dir()))
	return hex.EncodeToString(sum[:8])
}

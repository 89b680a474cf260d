package server

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"
)

// created tells the page which notebook to open.
type created struct {
	Path string `json:"path"`
}

func (s *Server) addTour(c echo.Context) error {
	if err := s.config.Workspace.AddExamples(); err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, created{tourPath})
}

func (s *Server) createNotebook(c echo.Context) error {
	var request struct {
		Title string `json:"title"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	title := cmp.Or(strings.TrimSuffix(strings.Join(strings.Fields(request.Title), " "), ".md"), "Untitled")
	path, err := s.config.Workspace.Create(fileNameOf(title), fmt.Appendf(nil, "# %s\n\n```sql\n```\n", title))
	if err != nil {
		return fmt.Errorf("create the notebook: %w", err)
	}
	return c.JSON(http.StatusCreated, created{path})
}

var word = regexp.MustCompile(`[\pL\pM\pN_]+`)

// fileNameOf keeps at most 50 characters, which any file system takes in any script.
func fileNameOf(title string) string {
	words := word.FindAllString(strings.ToLower(title), -1)
	return fmt.Sprintf("%.50s.md", cmp.Or(strings.Join(words, "-"), "untitled"))
}

package server

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"
)

// located names a notebook or a folder, in a request or a reply.
type located struct {
	Path string `json:"path"`
}

func (s *Server) addExample(c echo.Context) error {
	var request located
	if err := readJSON(c, &request); err != nil {
		return err
	}
	path, err := s.config.Workspace.AddExample(request.Path)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, located{path})
}

func (s *Server) createNotebook(c echo.Context) error {
	var request struct {
		Title  string `json:"title"`
		Folder string `json:"folder"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	title := titleOf(request.Title)
	path, err := s.config.Workspace.Create(inFolder(request.Folder, fileNameOf(title)), fmt.Appendf(nil, "# %s\n\n```sql\n```\n", title))
	if err != nil {
		return fmt.Errorf("create the notebook: %w", err)
	}
	return c.JSON(http.StatusCreated, located{path})
}

func (s *Server) createFolder(c echo.Context) error {
	var request located
	if err := readJSON(c, &request); err != nil {
		return err
	}
	if err := s.config.Workspace.CreateFolder(request.Path); err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, request)
}

func (s *Server) duplicateNotebook(c echo.Context) error {
	var request located
	if err := readJSON(c, &request); err != nil {
		return err
	}
	path, err := s.config.Workspace.Duplicate(request.Path)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, located{path})
}

// uploadFile takes the file's bytes as its body.
func (s *Server) uploadFile(c echo.Context) error {
	path, err := s.config.Workspace.Upload(c.QueryParam("path"), c.Request().Body)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, located{path})
}

// inFolder does not clean the path, so that the workspace refuses a .. in it.
func inFolder(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

func titleOf(typed string) string {
	return cmp.Or(strings.TrimSuffix(strings.Join(strings.Fields(typed), " "), ".md"), "Untitled")
}

var word = regexp.MustCompile(`[\pL\pM\pN_]+`)

// fileNameOf keeps at most 50 characters, which any file system takes in any script.
func fileNameOf(title string) string {
	words := word.FindAllString(strings.ToLower(title), -1)
	return fmt.Sprintf("%.50s.md", cmp.Or(strings.Join(words, "-"), "untitled"))
}

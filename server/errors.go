package server

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"runtime/debug"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
	"ksqlworkbench/web/templates"
)

var problemTitles = map[int]string{
	http.StatusUnauthorized:          "This workbench needs its token",
	http.StatusForbidden:             "That is not allowed",
	http.StatusNotFound:              "There is nothing here",
	http.StatusGone:                  "This link no longer works",
	http.StatusRequestEntityTooLarge: "That file is too large",
	http.StatusUnprocessableEntity:   "That file cannot be read",
}

// handleError answers every failed request: with a page for a browser, and
// otherwise with JSON that both our script and ksqlDB's clients can show.
func (s *Server) handleError(err error, c echo.Context) {
	status, message := statusOf(err, c.Request().Method)
	if status == http.StatusInternalServerError && c.Request().Context().Err() == nil {
		s.config.Log.Error("request failed", "method", c.Request().Method, "path", loggedPath(c), "error", err)
	}
	switch {
	case c.Response().Committed:
	case acceptsHTML(c.Request()):
		s.showProblem(c.Response(), c.Request(), status, message)
	default:
		// A failed write means that the client has gone.
		_ = c.JSON(status, map[string]any{"error_code": status * 100, "message": message})
	}
}

// loggedPath leaves out a view link's secret.
func loggedPath(c echo.Context) string {
	if c.Param("secret") != "" {
		return c.Path()
	}
	return c.Request().URL.Path
}

func statusOf(err error, method string) (status int, message string) {
	refusal, refused := errors.AsType[*echo.HTTPError](err)
	switch {
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return http.StatusNotFound, "No page or file has this address. It may have been moved or deleted."
	case refused:
		return refusal.Code, fmt.Sprint(refusal.Message)
	case errors.Is(err, notebooks.ErrBadPath) && method == http.MethodGet:
		return http.StatusNotFound, err.Error()
	case errors.Is(err, notebooks.ErrBadPath):
		return http.StatusBadRequest, err.Error()
	case errors.Is(err, notebooks.ErrTaken), errors.Is(err, notebooks.ErrTrashFull), errors.Is(err, notebooks.ErrNotOurs),
		errors.Is(err, notebooks.ErrChanged):
		return http.StatusConflict, err.Error()
	case errors.Is(err, notebooks.ErrWrongType):
		return http.StatusUnsupportedMediaType, err.Error()
	case errors.Is(err, notebooks.ErrTooLarge):
		return http.StatusRequestEntityTooLarge, err.Error()
	case errors.Is(err, notebooks.ErrNotUTF8), errors.Is(err, notebooks.ErrBadFrontMatter):
		return http.StatusUnprocessableEntity, err.Error()
	case errors.Is(err, errPanic):
		return http.StatusInternalServerError, "The workbench has a bug. Its log has the details."
	default: // Such as a full disk, which the user can only mend if told.
		return http.StatusInternalServerError, err.Error()
	}
}

func (s *Server) showProblem(w http.ResponseWriter, r *http.Request, status int, message string) {
	page := templates.Problem(s.barePage(r), status, cmp.Or(problemTitles[status], "Something went wrong"), message)
	templ.Handler(page, templ.WithStatus(status)).ServeHTTP(w, r)
}

var errPanic = errors.New("panic")

func recoverPanic(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			switch cause := recover(); cause {
			case nil:
			case http.ErrAbortHandler: // A handler's way to cut a reply off.
				panic(cause)
			default:
				err = fmt.Errorf("%w: %v\n%s", errPanic, cause, debug.Stack())
			}
		}()
		return next(c)
	}
}

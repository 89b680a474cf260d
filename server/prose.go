package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/notebooks"
)

func renderProse(c echo.Context) error {
	var request struct {
		Text string `json:"text"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]string{"html": notebooks.RenderProse(request.Text)})
}

package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/samples"
	"ksqlworkbench/web/templates"
)

// suggestionTimeout keeps a slow server from holding up the form.
const suggestionTimeout = 2 * time.Second

func showSampleForm(c echo.Context, conn Connection) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), suggestionTimeout)
	defer cancel()
	return render(c, templates.SampleDialog(samples.Registry(ctx, conn.Client), samples.MaxRate, conn.API == nil))
}

// writeSample answers a form that is still wrong with its problem, and no error, since it is asked at each key.
func writeSample(c echo.Context, _ Connection) error {
	var form samples.Form
	if err := c.Bind(&form); err != nil {
		return err
	}
	cells, err := form.Cells()
	if err != nil {
		return c.JSON(http.StatusOK, echo.Map{"problem": err.Error()})
	}
	return c.JSON(http.StatusOK, echo.Map{"cells": cells})
}

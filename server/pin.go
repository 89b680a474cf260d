package server

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/live"
)

// pinResult answers with the prose that expects a result. The page saves it as any other edit.
func pinResult(c echo.Context) error {
	var request struct {
		Columns []live.Column `json:"columns"`
		Rows    [][]*string   `json:"rows"`
		Below   string        `json:"below"`
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	var text string
	schema, err := pinnedSchema(request.Columns)
	if err == nil {
		text, err = notebooks.Pin(request.Below, schema, request.Rows)
	}
	if err != nil {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, fmt.Sprintf("The result cannot be pinned: %v.", err))
	}
	return c.JSON(http.StatusOK, map[string]string{"text": text})
}

func pinnedSchema(columns []live.Column) (types.Schema, error) {
	schema := make(types.Schema, len(columns))
	for i, column := range columns {
		t, err := syntax.ParseType(column.Type)
		if err != nil {
			return nil, fmt.Errorf("the type of column %s is not known", column.Name)
		}
		schema[i] = types.Column{Name: column.Name, Type: t}
	}
	return schema, nil
}

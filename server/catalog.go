package server

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/web/templates"
)

const catalogTimeout = 20 * time.Second

func showCatalog(c echo.Context, conn Connection) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), catalogTimeout)
	defer cancel()
	var sources []templates.Source
	for _, statement := range []string{"DESCRIBE STREAMS;", "DESCRIBE TABLES;"} {
		entities, err := conn.Client.Execute(ctx, statement)
		if err != nil {
			return echo.NewHTTPError(http.StatusBadGateway, "The catalog cannot be read: "+causeOf(err))
		}
		sources = append(sources, sourcesIn(entities)...)
	}
	return render(c, templates.Catalog(sources))
}

func sourcesIn(entities ksql.Entities) []templates.Source {
	var sources []templates.Source
	for _, entity := range entities {
		if list, ok := entity.(*ksql.SourceDescriptionList); ok {
			for _, s := range list.Sources {
				sources = append(sources, templates.Source{Name: s.Name, Kind: strings.ToLower(s.Type), Columns: s.Schema()})
			}
		}
	}
	slices.SortFunc(sources, func(a, b templates.Source) int { return strings.Compare(a.Name, b.Name) })
	return sources
}

// catalogs remembers what each connection has. Its zero value is ready to use.
type catalogs struct{}

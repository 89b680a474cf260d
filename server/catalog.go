package server

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/web/templates"
)

// showCatalog answers the sidebar, which asks after each change. So it also
// keeps the editor's catalog fresh.
func (s *Server) showCatalog(c echo.Context, conn Connection) error {
	catalog, err := s.catalogs.refresh(c.Request().Context(), conn)
	if err != nil {
		return badGateway(err)
	}
	var sources []templates.Source
	for source := range maps.Values(catalog.Sources) {
		sources = append(sources, templates.Source{
			Name: source.Name, Kind: strings.ToLower(string(source.Type)), Place: string(catalog.Places[source.Name]), Columns: source.Schema,
		})
	}
	slices.SortFunc(sources, func(a, b templates.Source) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return render(c, templates.Catalog(s.page(c.Request()), sources))
}

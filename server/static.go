package server

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"ksqlworkbench/web/static"
)

// staticFiles lets a browser keep each file for as long as its content stays
// the same, so that a new release never meets an old script.
func (s *Server) staticFiles() echo.HandlerFunc {
	// The default, a quick zstd, makes the script a tenth larger than its budget allows for. These options are valid.
	compress, _ := gzhttp.NewWrapper(gzhttp.EnableZstd(false), gzhttp.CompressionLevel(7))
	files := compress(http.StripPrefix(s.base+"/static", http.FileServerFS(static.Files)))
	return func(c echo.Context) error {
		content, err := fs.ReadFile(static.Files, c.Param("*"))
		if err != nil {
			return echo.ErrNotFound
		}
		c.Response().Header().Set("Cache-Control", "no-cache")
		c.Response().Header().Set("ETag", fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content)))
		files.ServeHTTP(c.Response(), c.Request())
		return nil
	}
}

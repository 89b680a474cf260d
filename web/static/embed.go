// Package static holds the files that the browser loads: the bundle that
// "npm run build" makes from ../src, the fonts and their licences. They are
// committed, so that building the workbench needs only Go.
package static

import (
	"embed"
	"io/fs"
)

//go:embed assets
var embedded embed.FS

// Files has the assets at its root. Sub fails only for a malformed name.
var Files, _ = fs.Sub(embedded, "assets")

// Icons is the SVG sprite that every page includes, so that an icon can be
// drawn while the server is away.
//
//go:embed assets/icons.svg
var Icons string

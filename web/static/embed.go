// Package static holds the files that the browser loads: the bundle that
// "npm run build" makes from ../src, the fonts and their licences. They are
// committed, so that building the workbench needs only Go.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"sync"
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

// Build identifies the script, so that a screen which outlasts an upgrade can load the new one.
var Build = sync.OnceValue(func() string {
	script, _ := fs.ReadFile(Files, "app.js") // It is embedded.
	return fmt.Sprintf("%.8x", sha256.Sum256(script))
})

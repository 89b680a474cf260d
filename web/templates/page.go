// Package templates renders the workbench's pages. The server loads what a
// page shows and passes it in; the custom elements of ../src add what is live.
//
// No template has an inline script or a style attribute, since the content
// security policy allows neither, and every URL comes from Page.URL.
package templates

import (
	"net/url"
	"strings"
	"time"

	"ksqlworkbench/ksql/words"
)

// Page is what every page knows.
type Page struct {
	// Base is the base path, with no slash at its end.
	Base string
	// Nonce lets the editor add its style element.
	Nonce      string
	Connection string
	Color      string
	// Home begins the routes of the connection's notebooks and screens. It is empty for the first connection.
	Home string
	// Pinned says that the page's notebook names its connection.
	Pinned bool
	// ReadOnly is for the whole workbench, and DataReadOnly for the connection.
	ReadOnly, DataReadOnly bool
	// ClusterReadOnly says that the Kafka cluster behind the connection cannot be changed, whatever else can.
	ClusterReadOnly bool
	// Debuggable offers "Debug here": the connection is a ksqlDB server, and a notebook can be written.
	Debuggable bool
	// Choices are all connections. CanAdd says that the home page's form adds more.
	Choices []Choice
	CanAdd  bool
}

// A Choice is a connection in the picker.
type Choice struct {
	Name  string `json:"name"`
	Color string `json:"color"`
	Kind  string `json:"kind"`
	Home  string `json:"home"`
}

// URL returns the address of a route, such as /notebooks/tour.md.
func (p Page) URL(route string) string {
	return (&url.URL{Path: p.Base + route}).EscapedPath()
}

func (p Page) notebookURL(path string) string { return p.URL(p.Home + "/notebooks/" + path) }

// connectionRoute is for scripts, which add the base path themselves.
func (p Page) connectionRoute(action string) string {
	return "/connections/" + url.PathEscape(p.Connection) + "/" + action
}

// connectionURL is the address of one of the connection's pages, such as topics, NAME.
func (p Page) connectionURL(parts ...string) string {
	steps := []string{p.URL("/connections/" + p.Connection)}
	for _, part := range parts {
		steps = append(steps, url.PathEscape(part))
	}
	return strings.Join(steps, "/")
}

// ago needs no time zone, which the server does not know for the reader.
func ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return words.Counted(int(age.Minutes()), "minute") + " ago"
	case age < 24*time.Hour:
		return words.Counted(int(age.Hours()), "hour") + " ago"
	default:
		return words.Counted(int(age.Hours()/24), "day") + " ago"
	}
}

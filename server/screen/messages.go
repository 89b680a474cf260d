package screen

import (
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/broadcast"
)

// A Wish is a text frame from the browser. Each says all that the viewer wants, and nothing is sent before the first.
type Wish struct {
	// Params has values by the lower-case names of parameters.
	Params map[string]string `json:"params"`
	// Running has the channels of a runbook that are to run, each with a number that changes to run it again.
	// A screen runs all of its channels.
	Running map[string]int `json:"running"`
}

// A Message is a text frame to the browser. One with nothing to tell keeps the socket alive.
type Message struct {
	// Now is the workbench's clock, in epoch milliseconds.
	Now int64 `json:"now"`
	// Build is in the first message. If it is not the page's, the page is from another release.
	Build string `json:"build,omitempty"`
	// Screen comes first, and again whenever the file or the parameters have changed it.
	Screen *Screen `json:"screen,omitempty"`
	// Gone says why there is no longer a notebook to show. A Screen follows if it comes back.
	Gone    string             `json:"gone,omitempty"`
	Updates []broadcast.Update `json:"updates,omitempty"`
}

// A Screen is a notebook as one viewer sees it.
type Screen struct {
	Title string `json:"title"`
	// Params are those that its queries use, with their defaults.
	Params []notebooks.Param `json:"params"`
	Parts  []Part            `json:"parts"`

	// Path, Version and Problems are the notebook's, and not for a guest.
	Path     string   `json:"path,omitempty"`
	Version  string   `json:"version,omitempty"`
	Problems []string `json:"problems,omitempty"`

	queries map[string]broadcast.Query // by channel
	images  []string
}

// A Part is a panel, or a runbook's cell.
type Part struct {
	// ID is that of its notebooks.Panel, and Cell counts the notebook's cells from 0.
	ID    string            `json:"id"`
	Cell  int               `json:"cell"`
	Attrs map[string]string `json:"attrs"`
	// HTML is set for prose, and SQL for a runbook's other cells.
	HTML *string `json:"html,omitempty"`
	SQL  *string `json:"sql,omitempty"`
	// Queries has a runbook cell's SELECTs. A panel has the last of its cell's, and Omitted counts the others.
	Queries []Query `json:"queries,omitempty"`
	Omitted int     `json:"omitted,omitempty"`
}

// A Query has a Channel, or an Error that says why it cannot run.
type Query struct {
	Channel   string   `json:"channel,omitempty"`
	Error     string   `json:"error,omitempty"`
	Sources   []string `json:"sources,omitempty"`
	Pull      bool     `json:"pull,omitempty"`
	RefreshMs int64    `json:"refreshMs,omitempty"`
}

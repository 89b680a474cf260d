// Package results words what ksqlDB answers to a statement for people: a
// sentence for a command, and tables for SHOW, DESCRIBE and EXPLAIN. The page
// and the command line show the same results. Secrets are masked.
package results

// Result is the outcome of one statement that is not a query.
type Result struct {
	// Message says what happened, such as "Stream PAGEVIEWS created".
	Message  string   `json:"message,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Tables   []Table  `json:"tables,omitempty"`
}

// Table is either columns and rows of text, or preformatted Text.
type Table struct {
	Title   string     `json:"title,omitempty"`
	Columns []string   `json:"columns,omitempty"`
	Rows    [][]string `json:"rows,omitempty"`
	Text    string     `json:"text,omitempty"`
}

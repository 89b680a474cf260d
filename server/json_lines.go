package server

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"
)

const jsonLines = "application/jsonl"

// beginLines starts a reply of JSON lines, and asks a proxy not to hold them back.
func beginLines(reply *echo.Response) {
	reply.Header().Set("Content-Type", jsonLines)
	reply.Header().Set("X-Accel-Buffering", "no")
	reply.WriteHeader(http.StatusOK)
	reply.Flush()
}

// sendLine sends a value at once. Until the first, a handler can still answer with an error.
func sendLine(reply *echo.Response, value any) error {
	if !reply.Committed {
		beginLines(reply)
	}
	defer reply.Flush()
	return json.NewEncoder(reply).Encode(value)
}

package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/guard"
)

// maxRequest is more than the engine takes.
const maxRequest = 16 << 20

// ChangeIn reads what a request to ksqlDB's REST API would change, and leaves the
// body to be read again. It reports false for one that writes nothing or that the engine will refuse unread.
func ChangeIn(r *http.Request, route string) (change Change, writes bool) {
	switch r.Method + " " + strings.TrimRight(route, "/") {
	case "POST /ksql":
		var request struct {
			KSQL      string         `json:"ksql"`
			Variables map[string]any `json:"sessionVariables"`
		}
		peek(r, &request)
		statements := writesOf(request.KSQL, request.Variables)
		return Change{Action: "statement", Statement: strings.Join(statements, "\n")}, len(statements) > 0
	case "POST /inserts-stream":
		var request struct {
			Target string `json:"target"`
		}
		peek(r, &request)
		return Change{Action: "insert rows", Target: request.Target}, request.Target != ""
	default:
		return Change{}, false
	}
}

// peek decodes a body's first value, as far as it can.
func peek(r *http.Request, into any) {
	var read bytes.Buffer
	decoder := json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, maxRequest), &read))
	decoder.UseNumber()
	_ = decoder.Decode(into) // It is the engine's to refuse.
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(&read, r.Body), r.Body}
}

// writesOf fills in variables, so that a statement names its real target and its secrets can be told.
func writesOf(script string, given map[string]any) (statements []string) {
	variables := syntax.Definitions{}
	for name, value := range given {
		variables[strings.ToUpper(name)] = fmt.Sprint(value)
	}
	for _, piece := range syntax.Split(script) {
		text, err := syntax.Substitute(piece.Text, variables)
		if err != nil {
			text = piece.Text
		}
		if tree, _ := syntax.ParseStatement(text); !variables.Apply(tree) && guard.Writes(syntax.Classify(text)) {
			statements = append(statements, masked(text))
		}
	}
	return statements
}

package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

const maxAPIRequestSize = 1 << 20

// ReadOnlyAPI lets through to a handler of ksqlDB's REST API only the requests
// that read. Paths must come without the base path.
//
// Statements are judged before their variables are filled in, so the handler
// must fill them as syntax.Substitute does, which cannot change what a statement is.
func ReadOnlyAPI(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch route := r.Method + " " + r.URL.Path; {
		case route == "POST /ksql", route == "POST /query", route == "POST /query-stream":
			serveStatements(api, w, r)
		case route == "POST /close-query": // It ends only push queries, which write nothing.
			api.ServeHTTP(w, r)
		case onlyReads(r) && !strings.HasPrefix(r.URL.Path, "/ws/"):
			api.ServeHTTP(w, r)
		default:
			writeAPIError(w, http.StatusForbidden, "the workbench is read-only, so it does not serve "+route)
		}
	})
}

// statementRequest is the body of /ksql, /query or /query-stream.
type statementRequest struct {
	KSQL              string                     `json:"ksql,omitempty"`
	SQL               string                     `json:"sql,omitempty"`
	Properties        map[string]json.RawMessage `json:"properties,omitempty"`
	StreamsProperties map[string]json.RawMessage `json:"streamsProperties,omitempty"`
	RequestProperties map[string]json.RawMessage `json:"requestProperties,omitempty"`
	Variables         json.RawMessage            `json:"sessionVariables,omitempty"`
	SequenceNumber    json.RawMessage            `json:"commandSequenceNumber,omitempty"`
}

func serveStatements(api http.Handler, w http.ResponseWriter, r *http.Request) {
	request, err := readStatementRequest(w, r)
	if err != nil {
		writeAPIError(w, http.StatusBadRequest, fmt.Sprintf("the request cannot be read: %v", err))
		return
	}
	if err := request.check(); err != nil {
		writeAPIError(w, http.StatusForbidden, err.Error())
		return
	}
	// The handler gets what was checked, not the bytes that came: with a member
	// repeated or in another case, two readers of JSON may disagree.
	checked, _ := json.Marshal(request) // It has just been read as JSON.
	r = r.Clone(r.Context())
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(checked)), int64(len(checked))
	api.ServeHTTP(w, r)
}

// readStatementRequest reads to the end, or the server would not notice a client that hangs up.
func readStatementRequest(w http.ResponseWriter, r *http.Request) (request statementRequest, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxAPIRequestSize))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return request, fmt.Errorf("it is larger than %d MiB", maxAPIRequestSize>>20)
	}
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	return request, err
}

func (r statementRequest) check() error {
	for _, piece := range append(syntax.Split(r.KSQL), syntax.Split(r.SQL)...) {
		if err := CheckReadOnly(piece.Text); err != nil {
			return err
		}
	}
	for _, properties := range []map[string]json.RawMessage{r.Properties, r.StreamsProperties, r.RequestProperties} {
		for name := range properties {
			if err := checkProperty(name, syntax.Span{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Package recording reads exchanges that were captured from a real ksqlDB, and
// replays them: the replies to a client, or the requests to a server.
//
// It is for this module's tests, and its API may change in any release.
package recording

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FolderVariable names the environment variable that holds the folder of the full set of recordings.
const FolderVariable = "KSQL_RECORDINGS"

// A Recording is a series of exchanges that starts from an empty catalog.
type Recording struct {
	// Name is the file's folder and base name, such as "push/envelope".
	Name  string
	About string
	// Portable means that any engine should answer alike.
	Portable bool
	// Setup holds statements that were run first, from the earliest offset and with no cache.
	Setup []string
	Steps []Step
}

// A Step is an exchange, the end of one that was held, a pause, or else something done outside the API.
type Step struct {
	Request *Request
	Reply   *Reply
	// Hold names an exchange whose reply stays open until a later step has that name as its End.
	Hold, End string
	// Pause is in seconds.
	Pause float64
}

// A Request is what the client sent.
type Request struct {
	// Protocol is "HTTP/1.1", "h2c" or "websocket".
	Protocol     string
	Method, Path string
	Headers      map[string]string
	Body         string
}

// H2C is the Protocol of HTTP/2 in clear text, with prior knowledge.
const H2C = "h2c"

// Post returns a request over HTTP/1.1 with no headers.
func Post(path, body string) Request { return Request{Method: http.MethodPost, Path: path, Body: body} }

// A Reply is what came back.
type Reply struct {
	// Status is 0 if nothing came.
	Status  int
	Headers map[string]string
	Chunks  []string
	End     End
}

// End is the way a reply ended.
type End string

// The ways.
const (
	Clean End = "clean"
	Cut   End = "cut"   // The client hung up while it was open.
	Reset End = "reset" // The server broke the connection.
)

// SQL returns the statements in the request, or nothing if its body is not one that holds any.
func (r Request) SQL() string {
	var body struct{ KSQL, SQL string }
	if json.Unmarshal([]byte(r.Body), &body) != nil {
		return ""
	}
	return body.KSQL + body.SQL
}

// Body returns the whole of the reply's body.
func (r Reply) Body() string { return strings.Join(r.Chunks, "") }

// Load reads the recording in a file.
func Load(tb testing.TB, path string) Recording {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	r := Recording{Name: filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".json")}
	if err := json.Unmarshal(data, &r); err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	return r
}

// Folder returns the folder of the full set, and skips the test if [FolderVariable] is not set.
func Folder(tb testing.TB) string {
	tb.Helper()
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		tb.Skipf("set %s to a folder of recordings", FolderVariable)
	}
	return folder
}

// LoadAll reads the recordings in the folders under folder.
func LoadAll(tb testing.TB, folder string) []Recording {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*", "*.json"))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no recordings under %s", folder)
	}
	recordings := make([]Recording, len(paths))
	for i, path := range paths {
		recordings[i] = Load(tb, path)
	}
	return recordings
}

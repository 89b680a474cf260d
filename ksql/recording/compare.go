package recording

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// free lists the members that must be there, but whose values two servers need not agree on.
var free = set(
	"message", "warnings", // wording
	"statementText", "statement", "queryString", // rewritten statements
	"executionPlan", "topology",
	"description", "author", "path", // help text
	"statistics", "errorStats", "clusterStatistics", "clusterErrorStats", "consumerCount", "consumerGroupCount", // metrics
	"queryOffsetSummaries", "tasksMetadata", "consumerGroupId", // offsets of consumer groups
	"ksqlHostQueryStatus", "version", "kafkaClusterId", "kafka-cluster",
	"commandStatuses", "overriddenProperties", "commandSequenceNumber",
)

// unordered lists the members whose items may come in any order.
var unordered = set(
	"streams", "tables", "topics", "queries", "sourceDescriptions", "queryDescriptions", "readQueries", "writeQueries",
	"sources", "sourceConstraints", "functions",
)

func set(names ...string) map[string]bool {
	members := map[string]bool{}
	for _, name := range names {
		members[name] = true
	}
	return members
}

var (
	queryID = regexp.MustCompile(`\b((?:CSAS|CTAS|CST|transient)_[\w-]+|INSERTQUERY|query)_\d+\b`)
	// The recordings give their own rows times before 2025, so a later one was read from a clock.
	clockTime = regexp.MustCompile(`\b(1[89]\d{11}|17[5-9]\d{10}|20(2[6-9]|[3-9]\d)[-/]\d\d[-/]\d\d[T ][\d:.]+)`)
)

func blur(text string) string {
	return clockTime.ReplaceAllString(queryID.ReplaceAllString(text, "${1}_N"), "CLOCK")
}

// compareReplies says how a reply differs from the recorded one, in ways that a client could notice.
func compareReplies(request Request, want, got Reply) error {
	switch {
	case isMistake(want):
		if got.Status != http.StatusBadRequest || !isMistake(got) || errorOf(got).Message == "" {
			return fmt.Errorf("got %d %.300s, want a 400 like %.300s", got.Status, got.Body(), want.Body())
		}
		return compareMembers(want.Body(), got.Body())
	case got.Status != want.Status:
		return fmt.Errorf("got status %d with %.300s, want %d", got.Status, got.Body(), want.Status)
	case got.End != want.End:
		return fmt.Errorf("the reply ended %q, want %q: %.600s", got.End, want.End, got.Body())
	case want.Status == http.StatusOK && got.Headers["content-type"] != want.Headers["content-type"]:
		return fmt.Errorf("got media type %q, want %q", got.Headers["content-type"], want.Headers["content-type"])
	case request.Protocol == H2C && isUnbatched(want) && len(got.Chunks) != len(want.Chunks):
		return fmt.Errorf("got the data frames %.600q, want them like %.600q", got.Chunks, want.Chunks)
	}
	return compareBodies(request, want.Body(), got.Body())
}

// isUnbatched reports whether a reply has a framing in which some clients take each data frame for one message.
func isUnbatched(reply Reply) bool {
	body := reply.Body()
	return reply.Status == http.StatusOK && (strings.Contains(body, `"columnNames":`) || strings.Contains(body, `"seq":`))
}

// compareMembers wants each member of a recorded error, with any value of its type.
func compareMembers(wantBody, gotBody string) error {
	var want, got map[string]any
	errs := []error{json.Unmarshal([]byte(wantBody), &want), json.Unmarshal([]byte(gotBody), &got)}
	for name := range want {
		errs = append(errs, compareTypes(name, want[name], got[name]))
	}
	return errors.Join(errs...)
}

// compareTypes is for a value that is free. A client that binds it to a field still needs its type.
func compareTypes(path string, want, got any) error {
	if want != nil && reflect.TypeOf(got) != reflect.TypeOf(want) {
		return fmt.Errorf("%s: got %.200s, want a value like %.200s", path, spell(got), spell(want))
	}
	return nil
}

func errorOf(reply Reply) (body struct {
	Code    int `json:"error_code"`
	Message string
},
) {
	_ = json.Unmarshal([]byte(reply.Body()), &body) // Any other body has no code.
	return body
}

// isMistake reports whether a reply is one of those that ksqlDB gives, by no rule, for a user's mistake.
func isMistake(reply Reply) bool {
	return reply.Status != http.StatusOK && slices.Contains([]int{40000, 40001, 50000}, errorOf(reply).Code)
}

func compareBodies(request Request, wantBody, gotBody string) error {
	want, wantFrame, err := splitBody(wantBody)
	if err != nil {
		if blur(gotBody) != blur(wantBody) {
			return fmt.Errorf("got text\n%s\nwant\n%s", gotBody, wantBody)
		}
		return nil
	}
	got, gotFrame, err := splitBody(gotBody)
	switch {
	case err != nil || len(got) != len(want):
		return fmt.Errorf("got\n%.1500s\nwant\n%.1500s", gotBody, wantBody)
	case gotFrame != wantFrame:
		return fmt.Errorf("got framing %q, want %q", gotFrame, wantFrame)
	case request.Path == "/inserts-stream":
		return compareUnordered("", want, got)
	case strings.Contains(wantBody, `"queryId":"query_`): // A table's rows, after their header.
		return errors.Join(compareInOrder("", want[:1], got[:1]), compareUnordered("", want[1:], got[1:]))
	default:
		return compareInOrder("", want, got)
	}
}

// splitBody returns a body's JSON messages, and its framing: the text with a dot for each message.
// It also reads a body that is still open.
func splitBody(body string) (messages []any, frame string, err error) {
	if strings.HasPrefix(body, "[{") || body == "[]" {
		frame, body = "[", body[1:]
	}
	for {
		rest := strings.TrimLeft(body, ",\n]")
		frame += body[:len(body)-len(rest)]
		decoder := json.NewDecoder(strings.NewReader(rest))
		decoder.UseNumber()
		var message any
		if err := decoder.Decode(&message); errors.Is(err, io.EOF) {
			return messages, frame, nil
		} else if err != nil {
			return messages, frame, err
		}
		messages, frame, body = append(messages, message), frame+".", rest[decoder.InputOffset():]
	}
}

func compareJSON(path string, want, got any) error {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			return compareObjects(path, want, got)
		}
	case []any:
		// A message that is an array is a row, in which nothing is free or extra.
		if got, ok := got.([]any); ok && len(got) == len(want) && (strings.Contains(path, ".") || spell(got) == spell(want)) {
			return compareInOrder(path, want, got)
		}
	default:
		if spell(got) == spell(want) {
			return nil
		}
	}
	return fmt.Errorf("%s: got %.700s, want %.700s", path, spell(got), spell(want))
}

func spell(value any) string {
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return blur(string(text))
}

func compareObjects(path string, want, got map[string]any) error {
	if columns, isRow := want["columns"]; isRow && (spell(columns) != spell(got["columns"]) || want["tombstone"] != got["tombstone"]) {
		return fmt.Errorf("%s: got %s, want %s", path, spell(got), spell(want))
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(want)) {
		wantList, isList := want[name].([]any)
		gotList, _ := got[name].([]any)
		switch _, present := got[name]; {
		case !present:
			errs = append(errs, fmt.Errorf("%s.%s is missing", path, name))
		case free[name]:
			errs = append(errs, compareTypes(path+"."+name, want[name], got[name]))
		case isList && gotList != nil && unordered[name]:
			errs = append(errs, compareUnordered(path+"."+name, wantList, gotList))
		default:
			errs = append(errs, compareJSON(path+"."+name, want[name], got[name]))
		}
	}
	return errors.Join(errs...)
}

func compareInOrder(path string, want, got []any) error {
	for i := range want {
		if err := compareJSON(fmt.Sprintf("%s[%d]", path, i), want[i], got[i]); err != nil {
			return err
		}
	}
	return nil
}

func compareUnordered(path string, want, got []any) error {
	var missing []any
	got = slices.Clone(got)
	for _, item := range want {
		if i := slices.IndexFunc(got, func(other any) bool { return compareJSON(path, item, other) == nil }); i >= 0 {
			got = slices.Delete(got, i, i+1)
		} else {
			missing = append(missing, item)
		}
	}
	switch {
	case len(missing) == len(got):
		return compareInOrder(path, missing, got)
	default:
		return fmt.Errorf("%s: lacks %.400s, and has besides %.400s", path, spell(missing), spell(got))
	}
}

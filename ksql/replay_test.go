package ksql_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/recording"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

func TestReplayOfTestdata(t *testing.T) { replay(t, "testdata/recordings") }

func TestReplayOfAllRecordings(t *testing.T) { replay(t, recording.Folder(t)) }

// replay gives each recorded reply to the call that would have got it. What the
// client makes of it is compared with what encoding/json reads in the same bytes.
func replay(t *testing.T, folder string) {
	replayed := 0
	for _, r := range recording.LoadAll(t, folder) {
		for i, step := range r.Steps {
			call := callFor(step)
			if call == nil {
				continue
			}
			replayed++
			t.Run(fmt.Sprintf("%s/%d", r.Name, i), func(t *testing.T) {
				x := exchange{recording: r.Name, request: *step.Request, reply: *step.Reply}
				call(x, t, x.reply)
				call(x, t, x.reply.ByteByByte())
				x.cutOff(t)
			})
		}
	}
	t.Logf("replayed %d exchanges", replayed)
}

type exchange struct {
	recording string
	request   recording.Request
	reply     recording.Reply
}

// callFor returns nil for endpoints and framings that the client does not use, and where no reply came.
func callFor(step recording.Step) func(exchange, *testing.T, recording.Reply) {
	if step.Request == nil || step.Reply.Status == 0 {
		return nil
	}
	path, body := step.Request.Path, step.Reply.Body()
	switch {
	case path == "/info":
		return exchange.info
	case path == "/healthcheck":
		return exchange.health
	case path == "/ksql":
		return exchange.execute
	case path == "/inserts-stream" && !strings.HasPrefix(body, "["):
		return exchange.insert
	case path != "/query" && path != "/query-stream":
		return nil
	case syntax.Classify(step.Request.SQL()) == syntax.Print:
		return exchange.print
	case step.Reply.Status != http.StatusOK, isEnvelope(body):
		return exchange.query
	}
	return nil
}

func isEnvelope(body string) bool {
	return strings.HasPrefix(body, `[{"header"`) && !strings.Contains(body, `"protoSchema"`)
}

func (x exchange) info(t *testing.T, reply recording.Reply) {
	info, err := connect(t, reply).Info(t.Context())
	if x.succeeded(t, err) {
		sameJSON(t, map[string]any{"KsqlServerInfo": info}, reply.Body())
	}
}

func (x exchange) health(t *testing.T, reply recording.Reply) {
	health, err := connect(t, reply).Health(t.Context())
	if x.succeeded(t, err) {
		sameJSON(t, health, reply.Body())
	}
}

func (x exchange) execute(t *testing.T, reply recording.Reply) {
	// The recorded text is not sent, as a session would split it or answer it itself.
	entities, err := connect(t, reply).Execute(t.Context(), "SHOW STREAMS;")
	if !x.succeeded(t, err) {
		return
	}
	for _, entity := range entities {
		if _, unknown := entity.(*ksql.UnknownEntity); unknown {
			t.Errorf("no type for entity %s", entity.Header().EntityType)
		}
	}
	sameJSON(t, entities, reply.Body())
}

// selectText returns the recorded query if it is one, and else any query.
func (x exchange) selectText() string {
	if sql := x.request.SQL(); len(syntax.Split(sql)) == 1 {
		return sql
	}
	return pullQuery
}

// An element is a message of the envelope.
type element struct {
	Header struct{ QueryID, Schema string }
	Row    *struct {
		Columns   json.RawMessage
		Tombstone bool
	}
	FinalMessage string
	ErrorMessage *struct{ Message string }
}

func (x exchange) elements(t *testing.T) (elements []element, rows []string) {
	check(t, json.Unmarshal([]byte(strings.TrimRight(x.reply.Body(), "],\n")+"]"), &elements))
	for _, e := range elements {
		switch {
		case e.Row != nil && e.Row.Tombstone:
			rows = append(rows, "deleted "+string(e.Row.Columns))
		case e.Row != nil:
			rows = append(rows, string(e.Row.Columns))
		}
	}
	return elements, rows
}

func (x exchange) query(t *testing.T, reply recording.Reply) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client, _ := fake(t, always(reply))
	rows, err := client.Query(ctx, x.selectText())
	if !x.succeeded(t, err) {
		return
	}
	defer rows.Close()
	elements, want := x.elements(t)
	equal(t, "query id", rows.QueryID(), elements[0].Header.QueryID)
	equal(t, "schema", rows.Schema().String(), elements[0].Header.Schema)
	for i := range want {
		if !rows.Next() {
			t.Fatalf("row %d is missing: %v", i, rows.Err())
		}
		equal(t, "row", spell(rows.Row()), want[i])
		x.checkValues(t, rows)
	}
	if reply.End == recording.Cut {
		cancel()
	}
	equal(t, "further rows", drain(rows), nil)
	x.checkEnd(t, rows, elements[len(elements)-1])
}

// checkValues decodes a row and writes it again, which must give the server's spelling.
func (x exchange) checkValues(t *testing.T, rows *ksql.Rows) {
	values, err := rows.Row().Values()
	if x.recording == "push/tombstone-key-quirks" && rows.Row().Tombstone && rows.Schema()[0].Type.Kind == types.Integer {
		// ksqlDB puts the STRING key into any column that bears its name.
		wantError(t, err, nil, "is not a valid INTEGER")
		return
	}
	check(t, err)
	// ksqlDB sends a DECIMAL in a STRUCT as a double. It has a test of its own.
	for i, column := range rows.Schema() {
		if !column.Type.Contains(types.Struct) || !column.Type.Contains(types.Decimal) {
			again := wire.AppendRow(nil, types.Schema{column}, values[i:i+1])
			equal(t, column.Name, parseExactly(t, string(again)), parseExactly(t, "["+string(rows.Row().Columns[i])+"]"))
		}
	}
}

func (x exchange) checkEnd(t *testing.T, rows *ksql.Rows, last element) {
	want := ksql.EndFailed
	switch {
	case x.reply.End == recording.Cut:
		want = ksql.EndCancelled
		wantError(t, rows.Err(), context.Canceled, "")
	case last.ErrorMessage != nil:
		equal(t, "message", asRefusal(t, rows.Err()).Message, last.ErrorMessage.Message)
	case last.FinalMessage == "Limit Reached":
		want = ksql.EndLimit
		check(t, rows.Err())
	case strings.Contains(strings.ToUpper(x.selectText()), " EMIT "):
		wantError(t, rows.Err(), ksql.ErrQueryLost, "")
	default:
		want = ksql.EndCompleted
		check(t, rows.Err())
	}
	equal(t, "end", rows.End(), want)
}

func (x exchange) print(t *testing.T, reply recording.Reply) {
	result, err := connect(t, reply).NewSession().Run(t.Context(), x.request.SQL())
	if !x.succeeded(t, err) {
		return
	}
	defer result.Close()
	want := strings.FieldsFunc(reply.Body(), func(r rune) bool { return r == '\n' })
	var got []string
	for len(got) < len(want) && result.Lines.Next() {
		got = append(got, strings.Split(result.Lines.Line(), "\n")...)
	}
	equal(t, "lines", strings.Join(got, "\n"), strings.Join(want, "\n"))
	if reply.End == recording.Clean {
		equal(t, "further lines", drainLines(result.Lines), nil)
		equal(t, "reached its limit", result.Lines.End() == ksql.EndLimit, x.printReachedLimit())
	}
}

func (x exchange) printReachedLimit() bool {
	var limit int
	_, clause, _ := strings.Cut(x.request.SQL(), "LIMIT ")
	_, err := fmt.Sscan(strings.TrimSuffix(clause, ";"), &limit)
	return err == nil && strings.Count(x.reply.Body(), "rowtime: ") >= limit
}

func (x exchange) insert(t *testing.T, reply recording.Reply) {
	inserter, err := connect(t, afterRows(reply)).Insert(t.Context(), "S", insertColumns)
	if !x.succeeded(t, err) {
		return
	}
	stored, failure := 0, wire.Ack{}
	for line := range strings.Lines(reply.Body()) {
		var ack wire.Ack
		check(t, json.Unmarshal([]byte(line), &ack))
		if ack.Status == "ok" {
			stored++
		} else {
			failure = ack
		}
		check(t, inserter.Write(insertRow("a", 1)))
	}
	if err := inserter.Close(); failure.Status == "" {
		check(t, err)
	} else {
		wantError(t, err, nil, fmt.Sprintf("row %d: %s", failure.Seq+1, failure.Message))
		equal(t, "code", asRefusal(t, err).Code, failure.Code)
	}
	equal(t, "acknowledged", inserter.Acknowledged(), stored)
}

// afterRows sends a reply's status at once, and its acks when rows have come.
func afterRows(reply recording.Reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if reply.Status != http.StatusOK {
			reply.ServeHTTP(w, r)
			return
		}
		ok().ServeHTTP(w, r)
		for decoder, i := json.NewDecoder(r.Body), 0; i < 2; i++ {
			_ = decoder.Decode(new(any)) // The target, and a row if there are any.
		}
		for _, chunk := range reply.Chunks {
			_, _ = io.WriteString(w, chunk)
			w.(http.Flusher).Flush()
		}
	}
}

var digits = regexp.MustCompile(`\d+`)

// succeeded reports whether the recorded status is 200, and checks that err agrees with the recording.
func (x exchange) succeeded(t *testing.T, err error) bool {
	t.Helper()
	if x.reply.Status == http.StatusOK {
		check(t, err)
		return true
	}
	var want struct {
		Code                   int `json:"error_code"`
		Message, StatementText string
	}
	_ = json.Unmarshal([]byte(x.reply.Body()), &want) // Some bodies are text, or empty.
	want.Message = cmp.Or(want.Message, fmt.Sprintf("the server answered HTTP %d %s", x.reply.Status, http.StatusText(x.reply.Status)))
	got := asRefusal(t, err)
	equal(t, "status", got.Status, x.reply.Status)
	equal(t, "code", got.Code, want.Code)
	equal(t, "statement", got.Statement, want.StatementText)
	if got.Span != nil {
		// A position is moved into the text that was given here.
		got.Message, want.Message = digits.ReplaceAllString(got.Message, ""), digits.ReplaceAllString(want.Message, "")
	}
	equal(t, "message", got.Message, want.Message)
	return false
}

// cutOff ends the reply in its last row, record or entity, both cleanly and with a broken connection.
func (x exchange) cutOff(t *testing.T) {
	body := x.reply.Body()
	for _, end := range []recording.End{recording.Clean, recording.Reset} {
		if at := strings.LastIndex(body, `{"row":`); at >= 0 && isEnvelope(body) {
			_, want := x.elements(t)
			rows := query(t, x.reply.CutOff(at+len(`{"row":{"columns":[`)+1, end), x.selectText())
			equal(t, "rows before the cut", strings.Join(drain(rows), "\n"), strings.Join(want[:len(want)-1], "\n"))
			wantError(t, rows.Err(), ksql.ErrQueryLost, "incomplete")
		} else if at := strings.LastIndex(body, ", partition: "); at >= 0 && syntax.Classify(x.request.SQL()) == syntax.Print {
			result, err := connect(t, x.reply.CutOff(at, end)).NewSession().Run(t.Context(), x.request.SQL())
			check(t, err)
			equal(t, "records before the cut", strings.Count(strings.Join(drainLines(result.Lines), "\n"), "rowtime: "), strings.Count(body, "rowtime: ")-1)
			wantError(t, result.Lines.Err(), ksql.ErrQueryLost, "incomplete")
		} else if x.request.Path == "/ksql" {
			_, err := connect(t, x.reply.CutOff(len(body)/2, end)).Execute(t.Context(), "SHOW STREAMS;")
			wantError(t, err, nil, "")
		}
	}
}

// sameJSON checks that a value holds all that the recorded text does, and no more.
func sameJSON(t *testing.T, value any, recorded string) {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	var got, want any
	check(t, json.Unmarshal(data, &got))
	check(t, json.Unmarshal([]byte(recorded), &want))
	equal(t, "as JSON", got, want)
}

// parseExactly keeps the spelling of numbers.
func parseExactly(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	check(t, decoder.Decode(&value))
	return value
}

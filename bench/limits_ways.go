//go:build linux

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/gorilla/websocket"

	"ksqlworkbench/server/live"
)

// A way takes input into the product. It returns the answer, or what the user is told of a refusal as an error.
type way struct {
	name  string
	enter func(context.Context, *visit) (string, error)
}

// A visit is one try of a strain.
type visit struct {
	*workbench
	dir, setup, input string
	began             time.Time
	commandPeak       int // in megabytes
}

var (
	byAPI    = way{"API", throughAPI}
	byCell   = way{"cell", throughCell}
	byEditor = way{"editor", throughEditor}
	byRun    = way{"run", throughRun}
	byUpload = way{"upload", func(ctx context.Context, v *visit) (string, error) {
		_, err := v.reply(ctx, "/files/upload?path=script.sql", "text/plain", strings.NewReader(v.input))
		return done, err
	}}
)

const connection = "/connections/embedded"

func (w *workbench) post(ctx context.Context, path, media string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {media}}
	return http.DefaultClient.Do(request)
}

// reply returns the body of an answer, or the message of a refusal as an error.
func (w *workbench) reply(ctx context.Context, path, media string, body io.Reader) (string, error) {
	response, err := w.post(ctx, path, media, body)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = refusalIn(data)
	}
	return string(data), err
}

func refusalIn(data []byte) error {
	var refusal struct{ Message string }
	return cmp.Or(json.Unmarshal(data, &refusal), errors.New(refusal.Message))
}

// encoded restarts the clock, since the time to encode a request is not the product's.
func (v *visit) encoded(request any) *bytes.Reader {
	data, _ := json.Marshal(request) // It holds only text and numbers.
	v.began = time.Now()
	return bytes.NewReader(data)
}

// throughAPI does without the client, which would refuse some input by itself.
func throughAPI(ctx context.Context, v *visit) (string, error) {
	if !strings.HasPrefix(v.input, "SELECT") {
		_, err := v.reply(ctx, "/ksql", "application/json", v.encoded(map[string]string{"ksql": v.input}))
		return done, err
	}
	response, err := v.post(ctx, "/query-stream", "application/json", v.encoded(fromEarliest(v.input)))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		data, err := io.ReadAll(response.Body)
		return "", cmp.Or(err, refusalIn(data))
	}
	lines, count, first := bufio.NewScanner(response.Body), 0, ""
	for lines.Buffer(nil, memoryCap); lines.Scan(); {
		switch line := lines.Bytes(); {
		case bytes.HasPrefix(line, []byte(`{"@type"`)):
			return "", refusalIn(line)
		case bytes.HasPrefix(line, []byte("[")):
			if count++; count == 1 {
				first = string(line)
			}
		}
	}
	return rows(count, first), lines.Err()
}

func fromEarliest(sql string) any {
	return map[string]any{"sql": sql, "properties": map[string]string{"auto.offset.reset": "earliest"}}
}

// throughCell runs the input as a notebook's page does.
func throughCell(ctx context.Context, v *visit) (string, error) {
	socket, response, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(v.url, "http")+"/live", http.Header{"Authorization": {"Bearer " + token}})
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	defer socket.Close()
	request, _ := io.ReadAll(v.encoded(live.Request{Type: live.RequestRun, Run: "1", Connection: "embedded", SQL: v.input, From: "earliest"}))
	if err := socket.WriteMessage(websocket.TextMessage, request); err != nil {
		return "", err
	}
	for count, first := 0, ""; ; {
		var m live.Message
		switch err := socket.ReadJSON(&m); {
		case err != nil:
			return "", err
		case m.Error != nil:
			return "", errors.New(m.Error.Message)
		case m.Batch != nil && len(m.Batch.Rows) > 0:
			if count += len(m.Batch.Rows) + m.Batch.Skipped + m.Batch.Merged; first == "" {
				first = m.Batch.Rows[0].Values.String()
			}
		case m.Type == live.TypeDone:
			return rows(count, first), nil
		}
	}
}

// throughEditor asks for each kind of help, with the caret near the end, and takes the first error that is underlined for a refusal.
func throughEditor(ctx context.Context, v *visit) (string, error) {
	request, _ := io.ReadAll(v.encoded(map[string]any{"text": v.input, "above": []string{v.setup}, "at": len(v.input) - 2}))
	var reply string
	for _, path := range []string{"/formatted", connection + "/complete", connection + "/help/name", connection + "/help/call", connection + "/fixed", connection + "/findings"} {
		var err error
		if reply, err = v.reply(ctx, path, "application/json", bytes.NewReader(request)); err != nil {
			return "", err
		}
	}
	var findings []struct{ Level, Title string }
	err := json.Unmarshal([]byte(reply), &findings)
	for _, f := range findings {
		if f.Level == "error" {
			return "", errors.New(f.Title)
		}
	}
	return noFault, err
}

// throughRun gives the setup too, since the command has an engine of its own.
func throughRun(ctx context.Context, v *visit) (string, error) {
	output, err := v.command(ctx, memoryCap, strings.NewReader(v.setup+v.input), "run", "--format", "json", "-")
	if err != nil || output == "" {
		return done, err
	}
	var values []string
	err = jx.DecodeStr(output).ObjBytes(func(d *jx.Decoder, _ []byte) error {
		value, err := d.Raw()
		values = append(values, value.String())
		return err
	})
	return rows(strings.Count(output, "\n"), "["+strings.Join(values, ",")+"]"), err
}

// command runs the binary under a cap, and returns its output or, if it fails, its messages as an error.
func (v *visit) command(ctx context.Context, limit uint64, input io.Reader, args ...string) (string, error) {
	var output, messages strings.Builder
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"HOME=" + v.dir, "TMPDIR=" + v.dir}, &output, &messages
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	if err := capMemory(cmd.Process.Pid, limit); err != nil {
		return "", errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	go func() {
		_, _ = io.Copy(stdin, input) // A command that refuses its input stops reading it.
		stdin.Close()
	}()
	// What wait says of a child's peak includes its parent's.
	for ; err == nil; time.Sleep(2 * time.Millisecond) {
		var peak int
		peak, err = megabytes(cmd.Process.Pid, residentPeak)
		v.commandPeak = max(v.commandPeak, peak)
	}
	if err := cmd.Wait(); err != nil {
		return "", errors.New(cmp.Or(messages.String(), err.Error()))
	}
	return output.String(), nil
}

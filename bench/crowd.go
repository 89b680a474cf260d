//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"
)

const (
	crowdViewers = 1000
	crowdRate    = 5000 // rows a second
	crowdTime    = 10 * time.Second
	// A seed becomes so many events, so that making them takes little from what is measured.
	eventsPerSeed = 100
	crowdSeeds    = crowdRate * int(crowdTime/time.Second) / eventsPerSeed
)

const (
	crowdPipeline = `
CREATE STREAM seeds (serial BIGINT) WITH (KAFKA_TOPIC='seeds', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM events AS SELECT serial * %[1]d + EXPLODE(GENERATE_SERIES(1, %[1]d)) AS id FROM seeds;`
	crowdScreen = "```sql {from=latest}\nSELECT id, 'User_' + CAST(id % 10000 AS STRING) AS userid, id % 997 AS amount FROM events EMIT CHANGES;\n```\n"
)

// measureCrowd shows one screen to many sockets, each of which checks that it gets every row, in order.
func measureCrowd(ctx context.Context, dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "wall.md"), []byte(crowdScreen), 0o600); err != nil {
		return err
	}
	ids := make([][]byte, crowdSeeds*eventsPerSeed)
	for i := range ids {
		ids[i] = fmt.Appendf(nil, "%d\x7f", i+1) // With what ends a value in live.Values.
	}
	var server *exec.Cmd
	peak, err := withWorkbench(ctx, dir, nil, func(w *workbench) error {
		server = w.process
		if _, err := w.Execute(ctx, fmt.Sprintf(crowdPipeline, eventsPerSeed)); err != nil {
			return err
		}
		all, ctx := errgroup.WithContext(ctx)
		for range crowdViewers {
			v, err := w.join(ctx)
			if err != nil {
				return err
			}
			all.Go(func() error { return v.expect(ids) })
		}
		began := time.Now()
		all.Go(func() error { return w.sow(ctx) })
		if err := all.Wait(); err != nil {
			return err
		}
		fmt.Printf("%d viewers each got all %d rows, offered at %d a second for %v. The last had them after %v\n",
			crowdViewers, len(ids), crowdRate, crowdTime, time.Since(began).Round(10*time.Millisecond))
		return nil
	})
	if err == nil {
		fmt.Printf("peak memory %d MB, processor time %.1f s\n", peak, (server.ProcessState.UserTime() + server.ProcessState.SystemTime()).Seconds())
	}
	return err
}

// sow keeps to the rate by the clock, so a slow insert is made up for.
func (w *workbench) sow(ctx context.Context) error {
	began := time.Now()
	for serial := range crowdSeeds {
		time.Sleep(time.Until(began.Add(crowdTime * time.Duration(serial) / time.Duration(crowdSeeds))))
		if _, err := w.Execute(ctx, fmt.Sprintf("INSERT INTO seeds VALUES (%d);", serial)); err != nil {
			return err
		}
	}
	return nil
}

// A viewer is a screen's socket. It searches messages and does not decode them, since a crowd is sent millions of rows a second.
type viewer struct {
	conn    *websocket.Conn
	message bytes.Buffer
}

// join returns once the viewer has been told that the query is live. Its socket closes when ctx ends.
func (w *workbench) join(ctx context.Context) (*viewer, error) {
	url := strings.Replace(w.url, "http", "ws", 1) + "/connections/embedded/watch/wall.md"
	dialer := websocket.Dialer{ReadBufferSize: 64 << 10}
	conn, reply, err := dialer.DialContext(ctx, url, http.Header{"Authorization": {"Bearer " + token}})
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	context.AfterFunc(ctx, func() { conn.Close() })
	v := &viewer{conn: conn}
	err = conn.WriteJSON(struct{}{})
	for err == nil && !bytes.Contains(v.message.Bytes(), []byte(`"phase":"live"`)) {
		err = v.receive()
	}
	return v, err
}

func (v *viewer) receive() error {
	_, message, err := v.conn.NextReader()
	if err == nil {
		v.message.Reset()
		_, err = v.message.ReadFrom(message)
	}
	return err
}

// expect reads rows that begin with these values.
func (v *viewer) expect(ids [][]byte) error {
	if err := v.conn.SetReadDeadline(time.Now().Add(crowdTime + time.Minute)); err != nil {
		return err
	}
	for len(ids) > 0 {
		if err := v.receive(); err != nil {
			return fmt.Errorf("a viewer was waiting for row %q: %w", ids[0], err)
		}
		for rest := v.message.Bytes(); len(ids) > 0; {
			brace := bytes.IndexByte(rest, '{')
			if brace < 0 {
				break
			}
			var isRow bool
			if rest, isRow = bytes.CutPrefix(rest[brace+1:], []byte(`"values":"`)); !isRow {
				continue
			}
			if !bytes.HasPrefix(rest, ids[0]) {
				return fmt.Errorf("a viewer was waiting for row %q, and got %.20q", ids[0], rest)
			}
			ids = ids[1:]
		}
	}
	return nil
}

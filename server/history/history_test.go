package history

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func open(t *testing.T, path string) *History {
	t.Helper()
	h, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func add(t *testing.T, h *History, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		if err := h.Add(Entry{Connection: "embedded", SQL: sql}); err != nil {
			t.Fatal(err)
		}
	}
}

func wantFound(t *testing.T, h *History, query string, want ...string) {
	t.Helper()
	found, _ := h.Search(query, MaxEntries)
	var got []string
	for _, entry := range found {
		got = append(got, entry.SQL)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q finds %q, want %q", query, got, want)
	}
}

func stored(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history.jsonl")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSearchFindsEveryWordNewestFirst(t *testing.T) {
	h := new(History)
	add(t, h, "SELECT a FROM clicks;", "SHOW STREAMS;", "select b from Clicks;", "SELECT a FROM clicks;")
	wantFound(t, h, "", "SELECT a FROM clicks;", "select b from Clicks;", "SHOW STREAMS;")
	wantFound(t, h, "CLICKS  sel", "SELECT a FROM clicks;", "select b from Clicks;")
	wantFound(t, h, "clicks show")
	if found, total := h.Search("", 1); len(found) != 1 || total != 3 {
		t.Errorf("got %d of %d, want 1 of 3", len(found), total)
	}
}

func TestHistoryOutlivesARestartUntilItIsCleared(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.jsonl")
	add(t, open(t, path), "SHOW STREAMS;", "SHOW\nTABLES;")
	h := open(t, path)
	wantFound(t, h, "", "SHOW\nTABLES;", "SHOW STREAMS;")
	if err := h.Clear(); err != nil {
		t.Fatal(err)
	}
	wantFound(t, h, "")
	wantFound(t, open(t, path), "")
}

func TestFormatVersion1Opens(t *testing.T) {
	got, _ := open(t, "testdata/format-v1.jsonl").Search("", 10)
	at := func(minute int) time.Time { return time.Date(2026, 10, 14, 14, minute, 0, 0, time.UTC) }
	want := []Entry{
		{At: at(33), Connection: "embedded", SQL: "SHOW STREAMS;"},
		{At: at(32), Connection: "embedded", SQL: "INSERT INTO clicks VALUES ('a very", Cut: true, insert: true},
		{At: at(31), Connection: "ksqldb", SQL: "SELECT oops\nFROM clicks;", Failed: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	if _, err := Open(stored(t, []byte(`{"format":2}`+"\n"))); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}

func TestAWriteThatWasCutOffLosesOnlyItself(t *testing.T) {
	const before = `{"format":1}` + "\n" + `{"sql":"SHOW STREAMS;"}` + "\n"
	const last = `{"sql":"SHOW TOPICS;"}`
	for n := range len(last) {
		path := stored(t, []byte(before+last[:n]))
		add(t, open(t, path), "SHOW TABLES;")
		wantFound(t, open(t, path), "", "SHOW TABLES;", "SHOW STREAMS;")
	}
}

func TestInsertsDoNotPushOtherStatementsOut(t *testing.T) {
	h := new(History)
	add(t, h, "SHOW STREAMS;")
	for n := range MaxEntries {
		add(t, h, fmt.Sprintf("INSERT INTO s VALUES (%d);", n))
	}
	wantFound(t, h, "show", "SHOW STREAMS;")
	if _, total := h.Search("insert", 0); total != maxInserts {
		t.Errorf("%d inserts are kept, want %d", total, maxInserts)
	}
}

func TestTheFileStaysBounded(t *testing.T) {
	var full bytes.Buffer
	fmt.Fprintln(&full, `{"format":1}`)
	for n := range 2 * MaxEntries {
		fmt.Fprintf(&full, `{"sql":"DESCRIBE s%d;"}`+"\n", n)
	}
	path := stored(t, full.Bytes())
	h := open(t, path)
	add(t, h, "SELECT '"+strings.Repeat("語", maxLength)+"';")

	content, _ := os.ReadFile(path)
	if lines := bytes.Count(content, []byte("\n")); lines != 1+MaxEntries {
		t.Errorf("the file has %d lines, want %d", lines, 1+MaxEntries)
	}
	wantFound(t, h, "s0;")
	if found, _ := h.Search("語", 1); !found[0].Cut || len(found[0].SQL) > maxLength || !utf8.ValidString(found[0].SQL) {
		t.Errorf("a long statement is kept as %d bytes, with Cut %t", len(found[0].SQL), found[0].Cut)
	}
}

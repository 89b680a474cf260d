package store_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ksqlworkbench/ksql/store"
)

const holdVariable = "STORE_TEST_HOLD"

// holdFolderIfAsked makes the test binary play another process with a store open.
func holdFolderIfAsked() {
	if dir := os.Getenv(holdVariable); dir != "" {
		s, err := store.Open(dir)
		if err == nil {
			err = put(s, store.Catalog, "acknowledged")
		}
		fmt.Println(err)
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}
}

func wantLocked(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[*store.LockedError](err); !ok {
		t.Errorf("got %v, want a LockedError", err)
	}
}

func TestFolderOfAnotherProcessIsRefusedUntilItDies(t *testing.T) {
	dir := t.TempDir()
	other := exec.CommandContext(t.Context(), os.Args[0])
	other.Env = append(os.Environ(), holdVariable+"="+dir)
	_, inErr := other.StdinPipe()
	out, outErr := other.StdoutPipe()
	must(t, errors.Join(inErr, outErr, other.Start()))
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the other process said %q", line)
	}
	_, err := store.Open(dir)
	wantLocked(t, err)

	must(t, other.Process.Kill())
	_ = other.Wait()
	s, err := store.Open(dir)
	must(t, err)
	defer s.Close()
	wantKeys(t, s, store.Catalog, "acknowledged")
}

func TestFolderOfThisProcessIsRefusedUnderAnyName(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(dir, link))
	s, err := store.Open(dir)
	must(t, err)
	for _, name := range []string{dir, link} {
		_, err = store.Open(name)
		wantLocked(t, err)
		_, err = store.Lock(name)
		wantLocked(t, err)
	}
	must(t, s.Close())
	lock, err := store.Lock(link)
	must(t, err)
	must(t, lock.Close())
}

func TestUnknownFormatIsRefusedAndLeftAlone(t *testing.T) {
	for format, want := range map[string]string{"2\n": "use a newer release", "two": "is damaged"} {
		dir := t.TempDir()
		s, err := store.Open(dir)
		must(t, err)
		must(t, errors.Join(put(s, store.Catalog, "kept"), s.Close()))
		path := filepath.Join(dir, "FORMAT")
		if text, _ := os.ReadFile(path); string(text) != "1\n" {
			t.Fatalf("a new folder has format %q", text)
		}

		must(t, os.WriteFile(path, []byte(format), 0o600))
		if _, err := store.Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("format %q gave %v, want %q", format, err, want)
		}

		must(t, os.WriteFile(path, []byte("1\n"), 0o600))
		s, err = store.Open(dir)
		must(t, err)
		wantKeys(t, s, store.Catalog, "kept")
		must(t, s.Close())
	}
}

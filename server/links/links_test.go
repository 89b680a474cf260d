package links

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestALinkOutlastsARestartAndItsSecretIsNotKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "links", "workspace.json")
	store, err := Open(file)
	must(t, err)
	kept, secret, err := store.Create(Link{Kind: Screen, Path: "ops/wall.md"})
	must(t, err)
	revoked, revokedSecret, err := store.Create(Link{Kind: Runbook, Path: "ops/wall.md"})
	must(t, err)
	must(t, store.Revoke(revoked.ID))
	must(t, store.Move("op", "elsewhere"))
	must(t, store.Move("ops", "team/ops"))

	store, err = Open(file)
	must(t, err)
	if found, err := store.Find(secret); err != nil || found.ID != kept.ID || found.Path != "team/ops/wall.md" {
		t.Errorf("found %+v, %v", found, err)
	}
	for _, wrong := range []string{revokedSecret, "", kept.ID, digest(secret), secret[1:]} {
		if _, err := store.Find(wrong); !errors.Is(err, ErrUnknown) {
			t.Errorf("%q gave %v", wrong, err)
		}
	}
	data, err := os.ReadFile(file)
	must(t, err)
	info, err := os.Stat(file)
	must(t, err)
	if strings.Contains(string(data), secret) || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file, of mode %v, holds %s", info.Mode(), data)
	}
}

func TestExpiryAndRevocationEndWhatIsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var store Store
		lasting, lastingSecret, err := store.Create(Link{})
		must(t, err)
		brief, briefSecret, err := store.Create(Link{Expires: time.Now().Add(time.Hour)})
		must(t, err)
		whileLasting, cancel := store.While(t.Context(), lasting)
		defer cancel()
		whileBrief, cancel := store.While(t.Context(), brief)
		defer cancel()

		time.Sleep(time.Hour - time.Second)
		if _, err := store.Find(briefSecret); err != nil || whileBrief.Err() != nil {
			t.Errorf("before its time: %v, %v", err, whileBrief.Err())
		}
		time.Sleep(1000 * 24 * time.Hour)
		if _, err := store.Find(briefSecret); !errors.Is(err, ErrExpired) || whileBrief.Err() == nil {
			t.Errorf("after its time: %v, %v", err, whileBrief.Err())
		}
		if _, err := store.Find(lastingSecret); err != nil || whileLasting.Err() != nil {
			t.Errorf("one with no time: %v, %v", err, whileLasting.Err())
		}

		must(t, store.Revoke(lasting.ID))
		tooLate, cancel := store.While(t.Context(), lasting)
		defer cancel()
		if synctest.Wait(); whileLasting.Err() == nil || tooLate.Err() == nil {
			t.Errorf("once revoked: %v, %v", whileLasting.Err(), tooLate.Err())
		}
	})
}

func TestStoredLinks(t *testing.T) {
	file := filepath.Join(t.TempDir(), "links.json")
	must(t, os.WriteFile(file, []byte(`{"version": 1, "links": [{
		"id": "K3QF7AK3QF7A", "kind": "runbook", "path": "wall.md", "connection": "ksqldb http://localhost:8088", "label": "Lobby",
		"created": "2026-10-14T14:31:58Z", "expires": "2999-01-01T00:00:00Z",
		"sha256": "2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b"}]}`), 0o600))
	store, err := Open(file)
	must(t, err)
	want := Link{
		ID: "K3QF7AK3QF7A", Kind: Runbook, Path: "wall.md", Connection: "ksqldb http://localhost:8088", Label: "Lobby",
		Created: time.Date(2026, 10, 14, 14, 31, 58, 0, time.UTC), Expires: time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	if got, err := store.Find("secret"); err != nil || got != want {
		t.Errorf("found %+v, %v", got, err)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for _, content := range []string{`{"version": 1, "links": [`, `{"version": 2, "links": []}`} {
		file := filepath.Join(t.TempDir(), "links.json")
		must(t, os.WriteFile(file, []byte(content), 0o600))
		store, openErr := Open(file)
		_, _, err := store.Create(Link{})
		if data, _ := os.ReadFile(file); openErr == nil || err == nil || string(data) != content {
			t.Errorf("%s: opening gave %v, creating gave %v, and the file holds %s", content, openErr, err, data)
		}
	}
}

func TestTheNumberOfLinksIsLimited(t *testing.T) {
	var store Store
	for range MaxLinks {
		_, _, err := store.Create(Link{})
		must(t, err)
	}
	if _, _, err := store.Create(Link{}); !errors.Is(err, ErrTooMany) {
		t.Errorf("one more gave %v", err)
	}
}

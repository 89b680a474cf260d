package cluster

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestSavedConnectionsArePrivateAndNeverOverwritten(t *testing.T) {
	saved := Saved(t.TempDir() + "/connections")
	if err := saved.Add("Prod", Values{"ksqldb": "https://h", "ksqldb-token": "t", "ksqldb-ca": string(authority.PEM)}); err != nil {
		t.Fatal(err)
	}
	if err := saved.Add("prod", Values{"kafka": "h"}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second one of that name: %v", err)
	}
	if info, err := os.Stat(saved.path("prod")); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("its file is %v, %v", info, err)
	}
	if all, err := saved.All(); err != nil || !strings.Contains(spell(all), "https://h :t (Bearer token, TLS with a private CA)") {
		t.Errorf("got %s, %v", spell(all), err)
	}
	removed := saved.Remove("PROD")
	if all, err := saved.All(); removed != nil || err != nil || len(all) != 0 {
		t.Errorf("after removing it: %v, %s, %v", removed, spell(all), err)
	}
}

func TestFormatOneOpensBesideFilesThatDoNot(t *testing.T) {
	saved := Saved(t.TempDir())
	for name, text := range map[string]string{
		"a": `{"format":1,"name":"a","values":{"kafka":"h:1","read-only":"on","color":"red"}}`,
		"b": `{"format":2,"name":"b","values":{"kafka":"h:1"}}`,
		"c": `{"format":1,"name":"c","values":{"ksqldb-password":"hunter2`,
	} {
		if err := os.WriteFile(saved.path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	all, err := saved.All()
	if want := "a \"red\" read-only=true map[]\n  h:1 : (No sign-in, not encrypted)"; spell(all) != want {
		t.Errorf("got %s", spell(all))
	}
	if err == nil || strings.Count(err.Error(), "damaged, or from a newer") != 2 {
		t.Errorf("got the error %v", err)
	}
}

func TestTheFormNamesAConnectionForItsHost(t *testing.T) {
	for want, values := range map[string]Values{
		"pksqlc-1a2b":    {"ksqldb": "https://key:secret@PKSQLC-1a2b.example.com:443", "kafka": "other:9092"},
		"10-0-0-7":       {"kafka": "10.0.0.7:9092,10.0.0.8:9092"},
		"ksqldb-cluster": {"ksqldb": "http://ksqldb:8088"},
		"Mine":           {"kafka": "h", "name": " Mine "},
	} {
		if s, err := FromForm(values); err != nil || s.Name != want {
			t.Errorf("got %q (%v), want %q", s.Name, err, want)
		}
	}
}

package registry_test

import (
	"errors"
	"strings"
	"testing"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/store"
)

func openStore(t testing.TB) *store.Store {
	t.Helper()
	s, err := store.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func avro(fields string) registry.Schema {
	return registry.Schema{Type: registry.Avro, Text: `{"type":"record","name":"R","fields":[` + fields + `]}`}
}

func proto(fields string) registry.Schema {
	return registry.Schema{Type: registry.Protobuf, Text: `syntax = "proto3"; message M { ` + fields + ` }`}
}

func object(members string) registry.Schema {
	return registry.Schema{Type: registry.JSON, Text: `{"type":"object",` + members + `}`}
}

func TestIDsAndVersions(t *testing.T) {
	s := openStore(t)
	a, b := avro(`{"name":"a","type":"int"}`), avro(`{"name":"a","type":"long"}`)
	register := func(subject string, schema registry.Schema, number, id int) {
		t.Helper()
		// A new registry each time shows that all it knows is in the store.
		if v, err := registry.NewBuiltin(s).Register(subject, schema); err != nil || v.Number != number || v.ID != id {
			t.Errorf("%s: got version %d, id %d, %v; want %d, %d", subject, v.Number, v.ID, err, number, id)
		}
	}
	r := registry.NewBuiltin(s)
	if _, err := r.RegisterAs("copied", proto(""), 2); err != nil {
		t.Fatal(err)
	}
	register("s", a, 1, 1)
	register("s", b, 2, 3)
	register("s", avro(` {"name": "a", "type": "int"} `), 1, 1)
	register("other", b, 1, 3)
	if _, err := r.RegisterAs("third", a, 2); err == nil {
		t.Error("an id was given to two schemas")
	}

	if err := r.Delete("s"); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Version("s", registry.Latest); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("a deleted subject gave %v", err)
	}
	if kept, err := r.Schema(1); err != nil || kept.Text != a.Text {
		t.Errorf("the schema of a deleted subject is %v, %v", kept, err)
	}
	register("s", a, 3, 1)
}

func TestCompatibility(t *testing.T) {
	const aInt = `{"name":"a","type":"int"}`
	for _, test := range []struct {
		previous, next registry.Schema
		refusal        string
	}{
		{avro(aInt), avro(``), ""},
		{avro(aInt), avro(`{"name":"a","type":["null","double"]}`), ""},
		{avro(``), avro(`{"name":"a","type":"int","default":1}`), ""},
		{avro(``), avro(aInt), "has no default"},
		{avro(`{"name":"a","type":"long"}`), avro(aInt), "from BIGINT to INTEGER"},
		{avro(`{"name":"a","type":["null","int"]}`), avro(aInt), "no longer optional"},
		{avro(`{"name":"a","type":{"type":"enum","name":"E","symbols":["X"]}}`), avro(`{"name":"a","type":"string"}`), "enum"},
		{avro(aInt), proto("int32 a = 1;"), "PROTOBUF, not AVRO"},
		{proto("int32 a = 1;"), proto("int64 renamed = 1; string b = 2;"), ""},
		{proto("int32 a = 1;"), proto("string a = 1;"), "from INTEGER to STRING"},
		{object(`"properties":{"a":{"type":"integer"}}`), object(`"properties":{"a":{"type":"number"}}`), ""},
		{object(`"properties":{"a":{"type":"integer"}}`), object(`"properties":{"a":{"type":"integer"}},"required":["a"]`), "no longer optional"},
	} {
		r := registry.NewBuiltin(openStore(t))
		if _, err := r.Register("s", test.previous); err != nil {
			t.Fatal(err)
		}
		_, err := r.Register("s", test.next)
		if (err == nil) != (test.refusal == "") || err != nil && (!errors.Is(err, registry.ErrIncompatible) || !strings.Contains(err.Error(), test.refusal)) {
			t.Errorf("%s after %s: got %v, want %q", test.next.Text, test.previous.Text, err, test.refusal)
		}
	}
}

func TestReferences(t *testing.T) {
	r := registry.NewBuiltin(openStore(t))
	user := registry.Schema{Type: registry.Protobuf, Text: `syntax = "proto3"; import "m.proto"; message User { M m = 1; }`}
	if err := r.Check("user", user); err == nil || !strings.Contains(err.Error(), "no reference") {
		t.Errorf("without the reference: %v", err)
	}
	user.References = []registry.Reference{{Name: "m.proto", Subject: "m", Version: 1}}
	if err := r.Check("user", user); !errors.Is(err, registry.ErrNotFound) {
		t.Errorf("before the import is registered: %v", err)
	}
	if _, err := r.Register("m", proto("int32 a = 1;")); err != nil {
		t.Fatal(err)
	}
	if err := r.Check("user", user); err != nil {
		t.Error(err)
	}
}

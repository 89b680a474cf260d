package rerun

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestInsertsOutliveARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "inserts")
	kept, deleted := Topic(digest("kept")), Topic(digest("deleted"))
	before, err := OpenInserts(path)
	must(t, err)
	before.Add(kept, "a secret")
	before.Add(deleted, "b")
	before.Forget(deleted)
	must(t, before.Save())

	after, err := OpenInserts(path)
	must(t, err)
	if !after.Has(kept, "a secret") || after.Has(kept, "b") || after.Has(deleted, "b") || after.Has(deleted, "a secret") {
		t.Errorf("got %v", after.order)
	}
	if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("secret")) {
		t.Error("the file holds a statement's text")
	}
}

func TestTheOldestInsertsAreForgottenAtTheLimit(t *testing.T) {
	var m Inserts
	for i := range MaxInserts + 1 {
		if forgot := m.Add(Topic{}, strconv.Itoa(i)); forgot != (i == MaxInserts) {
			t.Fatalf("insert %d: forgot is %v", i, forgot)
		}
	}
	if m.Has(Topic{}, "0") || !m.Has(Topic{}, strconv.Itoa(MaxInserts/2)) || len(m.known) != MaxInserts/2+1 {
		t.Errorf("%d are remembered", len(m.known))
	}
}

func TestATopicIsAnotherOnceItHasBeenDeleted(t *testing.T) {
	const create = "CREATE STREAM s (v INT)" + onS
	b := newBench(t, create)
	topicNow := func() Topic {
		topic, err := TopicOf(t.Context(), b.client, "S")
		must(t, err)
		return topic
	}
	first := topicNow()
	b.execute("DROP STREAM s;" + create)
	kept := topicNow()
	must(t, b.engine.Reset(t.Context()))
	b.execute(create)
	if kept != first || topicNow() == first {
		t.Errorf("got %x, then %x with the topic kept, and %x after a reset", first, kept, topicNow())
	}
}

// The sample is format 1: 12 bytes of the SHA-256 of a topic's identity, then as many of the statement's.
func TestStoredInserts(t *testing.T) {
	stored, err := OpenInserts("testdata/inserts.v1")
	must(t, err)
	if !stored.Has(digest("topic"), "INSERT INTO S VALUES (1);") || stored.Has(digest("topic"), "INSERT INTO S VALUES (2);") {
		t.Errorf("got %v", stored.order)
	}
}

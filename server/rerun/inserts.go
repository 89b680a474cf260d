package rerun

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/natefinch/atomic"

	"ksqlworkbench/ksql"
)

// MaxInserts is how many INSERT … VALUES are remembered. Past it, the oldest half are forgotten.
const MaxInserts = 100_000

const digestSize = 12

// Topic identifies the topic behind a stream or table. The zero value is none.
type Topic [digestSize]byte

// insert is a Topic, and then the digest of a statement.
type insert [2 * digestSize]byte

func digest(text string) [digestSize]byte {
	sum := sha256.Sum256([]byte(text))
	return [digestSize]byte(sum[:])
}

// TopicOf finds the topic of a stream or table, if that exists. With the embedded
// engine, a topic that is deleted and made again is another, whoever did that.
func TopicOf(ctx context.Context, client *ksql.Client, name string) (Topic, error) {
	s, err := catalog{client.NewSession()}.source(ctx, name)
	switch {
	case s == nil:
		return Topic{}, err
	case s.Log != nil:
		return digest(s.Log.ID), nil
	default:
		return digest(client.URL() + " " + s.Topic), nil
	}
}

func (t Topic) insert(statement string) insert {
	text := digest(statement)
	return insert(append(t[:], text[:]...))
}

// Inserts remembers which INSERT … VALUES have written to which topic. It holds
// digests, and so none of their values.
//
// Its zero value remembers in memory only. It is safe for concurrent use.
type Inserts struct {
	path string

	mu      sync.Mutex
	order   []insert // oldest first
	known   map[insert]bool
	unsaved bool
}

// OpenInserts returns the Inserts that were saved in a file, which need not exist.
func OpenInserts(path string) (*Inserts, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	m := &Inserts{path: path}
	for ; len(data) >= len(insert{}); data = data[len(insert{}):] {
		m.add(insert(data))
	}
	return m, nil
}

// Has reports whether a statement has written to a topic.
func (m *Inserts) Has(topic Topic, statement string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.known[topic.insert(statement)]
}

// Add remembers a statement, and reports whether older ones were forgotten to make room.
func (m *Inserts) Add(topic Topic, statement string) (forgot bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unsaved = true
	return m.add(topic.insert(statement))
}

func (m *Inserts) add(entry insert) (forgot bool) {
	if m.known[entry] {
		return false
	}
	if forgot = len(m.order) == MaxInserts; forgot {
		m.keep(m.order[MaxInserts/2:])
	}
	if m.known == nil {
		m.known = map[insert]bool{}
	}
	m.order, m.known[entry] = append(m.order, entry), true
	return forgot
}

// Forget is for a topic that has been deleted.
func (m *Inserts) Forget(topic Topic) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keep(slices.DeleteFunc(m.order, func(entry insert) bool { return Topic(entry[:]) == topic }))
	m.unsaved = true
}

func (m *Inserts) keep(entries []insert) {
	m.order = entries
	clear(m.known)
	for _, entry := range entries {
		m.known[entry] = true
	}
}

// Save writes the file, if there is one and anything has changed.
func (m *Inserts) Save() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.path == "" || !m.unsaved {
		return nil
	}
	var data bytes.Buffer
	for _, entry := range m.order {
		data.Write(entry[:])
	}
	err := atomic.WriteFile(m.path, &data)
	m.unsaved = err != nil
	return err
}

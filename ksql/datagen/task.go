package datagen

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/serde/registry"
)

const longestWaitMillis = math.MaxInt64 / int64(time.Millisecond)

// ErrFinished is wrapped by the error that ends a task after its iterations.
// Connect shows such a task as FAILED.
var ErrFinished = errors.New("the task has made all its records")

// A Record is a generated key and value, and the time to wait before writing them.
type Record struct {
	Wait       time.Duration
	Key, Value []byte
}

// A Task is one sequence of records. It belongs to one goroutine.
type Task struct {
	config *Config
	index  int
	count  int64
	source rand.PCG

	key, value encoder
}

// Task returns the task with an index below c.Tasks, placed after count
// records. With a random.seed, its records are the same wherever it resumes.
// It registers the converters' schemas, if they have any.
func (c *Config) Task(schemas registry.Registry, index int, count int64) (*Task, error) {
	place := serde.Place{Registry: schemas, Topic: c.Topic}
	key, keyErr := c.key.encoder(place)
	value, valueErr := c.value.encoder(place)
	if err := errors.Join(keyErr, valueErr); err != nil {
		return nil, err
	}
	return &Task{config: c, index: index, count: count, key: key, value: value}, nil
}

// Count returns how many records the task has made. Save it with them.
func (t *Task) Count() int64 { return t.count }

// Next makes a record, whose bytes are the caller's to keep.
func (t *Task) Next() (Record, error) {
	c := t.config
	if c.iterations >= 1 && t.count >= c.iterations {
		return Record{}, fmt.Errorf("%w: 'iterations' is %d", ErrFinished, c.iterations)
	}
	// Seeding each record by its number makes resuming free. The odd
	// multipliers spread neighbouring numbers over all the bits.
	t.source.Seed(c.seed+uint64(t.index)*0xbf58476d1ce4e5b9, uint64(t.count+1)*0x9e3779b97f4a7c15)
	random := rand.New(&t.source)
	generated := c.quickstart.generate(random, t.count)
	key, keyErr := t.key(generated.Fields()[c.keyField])
	value, valueErr := t.value(generated)
	if err := errors.Join(keyErr, valueErr); err != nil {
		return Record{}, err
	}
	t.count++
	r := Record{Key: key, Value: value}
	if c.maxInterval > 0 {
		r.Wait = time.Duration(random.Int64N(c.maxInterval)) * time.Millisecond
	}
	return r, nil
}

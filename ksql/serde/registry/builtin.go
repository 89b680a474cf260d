package registry

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"ksqlworkbench/ksql/store"
)

// The keys of [store.Schemas]. Their values are JSON.
const (
	schemaPrefix  = "i" // + id in decimal: a Schema
	digestPrefix  = "h" // + the SHA-256 of a Schema: its id
	subjectPrefix = "s" // + name: a history
	lastIDKey     = "n" // the last id that the registry chose
)

// A history is a subject. It outlives a deletion, so that no number is used twice.
type history struct {
	Deleted int   `json:"deleted"` // how many of the first versions are gone
	IDs     []int `json:"ids"`     // of versions 1, 2, 3 and so on
}

// A Builtin is a registry in a store. A change is on disk when its call
// returns. It remembers nothing itself, so wiping the store empties it.
type Builtin struct {
	store    *store.Store
	changing sync.Mutex
	firstID  int
}

// NewBuiltin returns the registry in s. A store can have only one.
func NewBuiltin(s *store.Store) *Builtin { return &Builtin{store: s} }

// StartIDsAt has new schemas take ids from first up, out of the way of another
// registry's. It comes before any other call.
func (b *Builtin) StartIDsAt(first int) { b.firstID = first }

// Schema implements [Registry].
func (b *Builtin) Schema(id int) (schema Schema, err error) {
	found, err := b.get(schemaKey(id), &schema)
	if err == nil && !found {
		err = fmt.Errorf("schema id %d is %w", id, ErrNotFound)
	}
	return schema, err
}

// Version implements [Registry].
func (b *Builtin) Version(subject string, number int) (Version, error) {
	h, err := b.liveHistory(subject)
	if err != nil {
		return Version{}, err
	}
	if number == Latest {
		number = len(h.IDs)
	}
	if number <= h.Deleted || number > len(h.IDs) {
		return Version{}, fmt.Errorf("version %d of subject %q is %w", number, subject, ErrNotFound)
	}
	return b.version(h, number)
}

// Register implements [Registry].
func (b *Builtin) Register(subject string, schema Schema) (Version, error) {
	return b.register(subject, schema, 0)
}

// RegisterAs is Register with the id that the schema must get, as when it is
// copied from another registry.
func (b *Builtin) RegisterAs(subject string, schema Schema, id int) (Version, error) {
	if id < 1 || id > math.MaxInt32 {
		return Version{}, fmt.Errorf("a schema id is between 1 and %d, so it cannot be %d", math.MaxInt32, id)
	}
	return b.register(subject, schema, id)
}

// Check implements [Registry].
func (b *Builtin) Check(subject string, schema Schema) error {
	_, _, err := b.admit(subject, schema)
	return err
}

// Delete implements [Registry].
func (b *Builtin) Delete(subject string) error {
	b.changing.Lock()
	defer b.changing.Unlock()
	h, err := b.liveHistory(subject)
	if err != nil {
		return err
	}
	h.Deleted = len(h.IDs)
	return b.put(map[string]any{subjectPrefix + subject: h})
}

// register chooses the id if it is zero.
func (b *Builtin) register(subject string, schema Schema, id int) (Version, error) {
	b.changing.Lock()
	defer b.changing.Unlock()
	h, v, err := b.admit(subject, schema)
	if err != nil || v.ID != 0 && (id == 0 || id == v.ID) {
		return v, err
	}
	writes := map[string]any{}
	if id, err = b.assignID(v.Schema, id, writes); err != nil {
		return Version{}, err
	}
	h.IDs = append(h.IDs, id)
	writes[subjectPrefix+subject] = h
	return Version{Number: len(h.IDs), ID: id, Schema: v.Schema}, b.put(writes)
}

// admit returns the version that schema is already or, if it may become the
// next, one with only the schema in the form that is stored.
func (b *Builtin) admit(subject string, schema Schema) (h history, v Version, err error) {
	if schema, err = normalize(b, schema); err != nil {
		return h, v, err
	}
	if _, err := b.get(subjectPrefix+subject, &h); err != nil {
		return h, v, err
	}
	for number := len(h.IDs); number > h.Deleted; number-- {
		if v, err = b.version(h, number); err != nil || v.Schema.equal(schema) {
			return h, v, err
		}
	}
	if len(h.IDs) > h.Deleted {
		latest, err := b.version(h, len(h.IDs))
		if err != nil {
			return h, v, err
		}
		if err := checkBackward(b, schema, latest.Schema); err != nil {
			return h, v, fmt.Errorf("%w with version %d of subject %q: %w", ErrIncompatible, latest.Number, subject, err)
		}
	}
	return h, Version{Schema: schema}, nil
}

// assignID adds to writes what it takes for schema to have an id: wanted, if that is not zero.
func (b *Builtin) assignID(schema Schema, wanted int, writes map[string]any) (id int, err error) {
	digest := digestKey(schema)
	known, err := b.get(digest, &id)
	switch {
	case err != nil || known && (wanted == 0 || wanted == id):
		return id, err
	case wanted == 0:
		id, err = b.freeID()
		writes[lastIDKey] = id
	default:
		id, err = wanted, b.checkFree(wanted, schema)
	}
	writes[schemaKey(id)] = schema
	if !known {
		writes[digest] = id
	}
	return id, err
}

func (b *Builtin) freeID() (id int, err error) {
	_, err = b.get(lastIDKey, &id)
	id = max(id, b.firstID-1)
	for taken := true; taken && err == nil; {
		id++
		taken, err = b.get(schemaKey(id), new(Schema))
	}
	return id, err
}

func (b *Builtin) checkFree(id int, schema Schema) error {
	var holder Schema
	taken, err := b.get(schemaKey(id), &holder)
	if err == nil && taken && !holder.equal(schema) {
		err = fmt.Errorf("schema id %d belongs to another schema", id)
	}
	return err
}

func (b *Builtin) liveHistory(subject string) (h history, err error) {
	if _, err = b.get(subjectPrefix+subject, &h); err == nil && h.Deleted == len(h.IDs) {
		err = fmt.Errorf("subject %q is %w", subject, ErrNotFound)
	}
	return h, err
}

func (b *Builtin) version(h history, number int) (Version, error) {
	id := h.IDs[number-1]
	schema, err := b.Schema(id)
	return Version{Number: number, ID: id, Schema: schema}, err
}

func (b *Builtin) get(key string, into any) (found bool, err error) {
	data, found, err := b.store.Get(store.Schemas, []byte(key))
	if err == nil && found {
		err = json.Unmarshal(data, into)
	}
	return found, unavailable(err)
}

func (b *Builtin) put(writes map[string]any) error {
	tx := b.store.Begin()
	for key, value := range writes {
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		tx.Set(store.Schemas, []byte(key), data)
	}
	return unavailable(tx.Commit())
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func schemaKey(id int) string { return schemaPrefix + strconv.Itoa(id) }

func digestKey(s Schema) string {
	text := fmt.Appendf(nil, "%s %q", s.Type, s.Text)
	for _, r := range s.References {
		text = fmt.Appendf(text, " %q %q %d", r.Name, r.Subject, r.Version)
	}
	sum := sha256.Sum256(text)
	return digestPrefix + string(sum[:])
}

func (s Schema) equal(t Schema) bool {
	return s.Type == t.Type && s.Text == t.Text && slices.Equal(s.References, t.References)
}

package catalog

import (
	"encoding/json"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/datagen"
	"ksqlworkbench/ksql/functions"
	"ksqlworkbench/ksql/store"
)

// The first byte of a key.
const (
	sourceKey    = 's'
	typeKey      = 't'
	queryKey     = 'q'
	connectorKey = 'c'
	sequenceKey  = 'n'
)

// Load reads the stored catalog and plans its queries.
func Load(s *store.Store, library *functions.Library) (*Catalog, error) {
	c := New()
	c.Functions = library
	err := s.Scan(store.Catalog, store.Range{}, func(key, value []byte) error {
		switch name := string(key[1:]); key[0] {
		case sourceKey:
			return load(c.Sources, name, value)
		case typeKey:
			return load(c.Types, name, value)
		case queryKey:
			return load(c.Queries, name, value)
		case connectorKey:
			return load(c.Connectors, name, value)
		default:
			return json.Unmarshal(value, &c.Sequence)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("read the catalog: %w", err)
	}
	for _, q := range c.Queries {
		q.link(library)
		if err := q.replan(); err != nil {
			return nil, fmt.Errorf("plan the stored query %s: %w", q.ID, err)
		}
	}
	for _, connector := range c.Connectors {
		if connector.Generates, err = datagen.Parse(connector.Config); err != nil {
			return nil, fmt.Errorf("read the stored connector %s: %w", connector.Name, err)
		}
	}
	return c, nil
}

func load[T any](entries map[string]*T, name string, value []byte) error {
	entries[name] = new(T)
	return json.Unmarshal(value, entries[name])
}

// Save adds to tx where the catalog differs from the stored one.
func (c *Catalog) Save(tx *store.Tx, stored *Catalog) error {
	return errors.Join(
		save(tx, sourceKey, stored.Sources, c.Sources),
		save(tx, typeKey, stored.Types, c.Types),
		save(tx, queryKey, stored.Queries, c.Queries),
		save(tx, connectorKey, stored.Connectors, c.Connectors),
		put(tx, []byte{sequenceKey}, c.Sequence),
	)
}

func save[T any](tx *store.Tx, kind byte, before, after map[string]*T) error {
	for name := range before {
		if after[name] == nil {
			tx.Delete(store.Catalog, append([]byte{kind}, name...))
		}
	}
	for name, entry := range after {
		if entry == before[name] {
			continue
		}
		if err := put(tx, append([]byte{kind}, name...), entry); err != nil {
			return err
		}
	}
	return nil
}

func put(tx *store.Tx, key []byte, value any) error {
	data, err := json.Marshal(value)
	tx.Set(store.Catalog, key, data)
	return err
}

package store_test

import (
	"errors"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"ksqlworkbench/ksql/store"
)

func TestMain(m *testing.M) {
	holdFolderIfAsked()
	goleak.VerifyTestMain(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openMemory(t *testing.T) *store.Store {
	t.Helper()
	s, err := store.OpenMemory()
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// put commits the keys, each with itself as its value.
func put(s *store.Store, space store.Space, keys ...string) error {
	tx := s.Begin()
	for _, key := range keys {
		tx.Set(space, []byte(key), []byte(key))
	}
	return tx.Commit()
}

func keysIn(t *testing.T, from *store.Store, space store.Space, r store.Range) (keys []string) {
	t.Helper()
	must(t, from.Scan(space, r, func(key, _ []byte) error {
		keys = append(keys, string(key))
		return nil
	}))
	return keys
}

func wantKeys(t *testing.T, from *store.Store, space store.Space, want ...string) {
	t.Helper()
	if got := keysIn(t, from, space, store.Range{}); !slices.Equal(got, want) {
		t.Errorf("space %c has keys %q, want %q", space, got, want)
	}
}

func TestGetTellsEmptyFromMissing(t *testing.T) {
	s := openMemory(t)
	must(t, put(s, store.State, "", "a"))
	for key, want := range map[string]bool{"": true, "a": true, "b": false} {
		value, found, err := s.Get(store.State, []byte(key))
		if err != nil || found != want || found && string(value) != key {
			t.Errorf("Get(%q) = %q, %v, %v", key, value, found, err)
		}
	}
}

func TestScanKeepsToItsRangeAndSpace(t *testing.T) {
	s := openMemory(t)
	must(t, put(s, store.Offsets, "b", "a\xff", "a\xff\x00", "a", "\xff\xff"))
	must(t, put(s, store.Log, "a"))
	must(t, put(s, store.State, "a"))
	for name, test := range map[string]struct {
		r    store.Range
		want []string
	}{
		"all":                {store.Range{}, []string{"a", "a\xff", "a\xff\x00", "b", "\xff\xff"}},
		"end is left out":    {store.Range{From: []byte("a\x00"), To: []byte("b")}, []string{"a\xff", "a\xff\x00"}},
		"prefix ending high": {store.Prefix([]byte("a\xff")), []string{"a\xff", "a\xff\x00"}},
		"highest prefix":     {store.Prefix([]byte("\xff")), []string{"\xff\xff"}},
		"backwards":          {store.Range{From: []byte("b"), To: []byte("a")}, nil},
	} {
		if got := keysIn(t, s, store.Offsets, test.r); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestVisitorEndsAScan(t *testing.T) {
	s := openMemory(t)
	must(t, put(s, store.State, "a", "b"))
	failure := errors.New("failure")
	for returned, want := range map[error]error{store.ErrStop: nil, failure: failure} {
		visits := 0
		err := s.Scan(store.State, store.Range{}, func(_, _ []byte) error {
			visits++
			return returned
		})
		if visits != 1 || !errors.Is(err, want) {
			t.Errorf("after %q: %d visits and error %v", returned, visits, err)
		}
	}
}

func TestWritesApplyInOrderAndOnlyAtCommit(t *testing.T) {
	s := openMemory(t)
	must(t, put(s, store.State, "a1", "a2", "b", "c"))
	tx := s.Begin()
	tx.DeleteRange(store.State, store.Prefix([]byte("a")))
	tx.Set(store.State, []byte("a3"), nil)
	tx.Delete(store.State, []byte("c"))
	wantKeys(t, s, store.State, "a1", "a2", "b", "c")
	must(t, tx.Commit())
	wantKeys(t, s, store.State, "a3", "b")
	if tx.Commit() == nil {
		t.Error("a transaction committed twice")
	}
}

func TestWipeEmptiesEverySpace(t *testing.T) {
	s := openMemory(t)
	spaces := []store.Space{store.Catalog, store.Log, store.Offsets, store.State}
	for _, space := range spaces {
		must(t, put(s, space, "", "\xff"))
	}
	must(t, s.Wipe(t.Context()))
	for _, space := range spaces {
		must(t, put(s, space, "new"))
		wantKeys(t, s, space, "new")
	}
}

func TestClosedStoreGivesErrors(t *testing.T) {
	s := openMemory(t)
	must(t, s.Close())
	_, _, getErr := s.Get(store.State, nil)
	for _, err := range []error{getErr, s.Scan(store.State, store.Range{}, nil), put(s, store.State, "a"), s.Wipe(t.Context())} {
		if !errors.Is(err, store.ErrClosed) {
			t.Errorf("got %v, want ErrClosed", err)
		}
	}
}

package state_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ksqlworkbench/ksql/engine/internal/state"
	"ksqlworkbench/ksql/store"
	"ksqlworkbench/ksql/types"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed overrides it.
	os.Exit(m.Run())
}

// testingT is what *testing.T and *rapid.T share.
type testingT interface {
	Fatal(args ...any)
	Cleanup(func())
}

func openStore(t testingT) *store.Store {
	s, err := store.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func flush(t testingT, s *store.Store, scope *state.Scope) {
	tx := s.Begin()
	scope.Flush(tx)
	if err := tx.Commit(); err != nil || scope.Err() != nil {
		t.Fatal(err, scope.Err())
	}
}

func TestTableActsAsASortedMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, model := openStore(t), map[string]string{}
		cache, partitions := rapid.SampledFrom([]int{1, 600, 1 << 20, 32 << 20}).Draw(t, "cache"), rapid.IntRange(0, 3).Draw(t, "partitions")
		open := func() (*state.Scope, *state.Table) {
			scope := new(state.Budget).Open(s, 1)
			if scope.LimitCache(cache); partitions > 0 {
				return scope, scope.Table("t").ByPartition()
			}
			return scope, scope.Table("t")
		}
		scope, table := open()
		scope.Table("t2").Put([]byte("a"), state.Entry{Time: -1})
		keys := rapid.Custom(func(t *rapid.T) (key string) {
			if partitions > 0 {
				key = string(state.AppendPartition(nil, rapid.IntRange(0, partitions-1).Draw(t, "partition")))
			}
			return key + rapid.StringOfN(rapid.SampledFrom([]rune("ab\x00")), 1, 2, -1).Draw(t, "rest")
		})
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				key, size := keys.Draw(t, "key"), rapid.SampledFrom([]int{0, 1, 5, 130, 500, 300_000}).Draw(t, "size")
				model[key] = strings.Repeat(rapid.StringN(1, 1, 1).Draw(t, "letter"), size)
				put := table.Put
				if rapid.Bool().Draw(t, "hold") {
					put = table.Update
				}
				put([]byte(key), state.Entry{Values: []types.Value{types.NewString(model[key])}})
			},
			"delete": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				delete(model, key)
				table.Delete([]byte(key))
			},
			"get": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				want, exists := model[key]
				if got, found := table.Get([]byte(key)); found != exists || found && got.Values[0].Text() != want {
					t.Fatalf("got %.20v, %v", got, found)
				}
			},
			"flush": func(t *rapid.T) { flush(t, s, scope) },
			"reopen": func(t *rapid.T) {
				flush(t, s, scope)
				scope, table = open()
			},
			"page": func(t *rapid.T) {
				var got []string
				for cursor, more := []byte(nil), true; more; more = cursor != nil {
					var items []state.Item
					items, cursor = table.Page(cursor, 2)
					for _, item := range items {
						if got = append(got, string(item.Key)); item.Values[0].Text() != model[string(item.Key)] {
							t.Fatalf("got %.20v", item)
						}
					}
				}
				if want := slices.Sorted(maps.Keys(model)); !slices.Equal(got, want) {
					t.Fatalf("got %q, want %q", got, want)
				}
			},
		})
	})
}

// counting is a store that counts its reads.
type counting struct {
	*store.Store
	reads int
}

func (c *counting) Get(space store.Space, key []byte) ([]byte, bool, error) {
	c.reads++
	return c.Store.Get(space, key)
}

func TestCacheStaysWithinItsLimit(t *testing.T) {
	const limit = 100_000
	for name, expiring := range map[string]bool{"what has expired makes room": true, "the rest is read back": false} {
		t.Run(name, func(t *testing.T) {
			s := &counting{Store: openStore(t)}
			scope := new(state.Budget).Open(s, 1)
			scope.LimitCache(limit)
			table := scope.Table("t")
			for n := range int64(20_000) {
				table.Put(state.AppendTime(nil, n), state.Entry{Time: n})
				wanted := n / 2
				if expiring {
					wanted = max(0, n-500)
					table.Expire(state.AppendTime(nil, 0), state.AppendTime(nil, wanted))
				}
				if entry, found := table.Get(state.AppendTime(nil, wanted)); !found || entry.Time != wanted {
					t.Fatalf("at %d: got %v, %v", n, entry, found)
				}
				if n%100 != 0 {
					continue
				}
				if flush(t, s.Store, scope); table.Size() > limit {
					t.Fatalf("at %d: the cache has %d bytes", n, table.Size())
				}
			}
			if expiring != (s.reads == 0) {
				t.Errorf("there were %d reads of the store", s.reads)
			}
		})
	}
}

func TestANewKeyThatIsTheGreatestCostsNoRead(t *testing.T) {
	s := &counting{Store: openStore(t)}
	keyOf := func(n int64) []byte { return state.AppendTime(state.AppendPartition(nil, int(n%3)), n) }
	for _, first := range []int64{0, 1000} { // The second scope finds more than it can load.
		scope := new(state.Budget).Open(s, 1)
		scope.LimitCache(4000)
		table := scope.Table("t").ByPartition()
		s.reads = 0
		for n := first; n < first+1000; n++ {
			if _, found := table.Get(keyOf(n)); found {
				t.Fatalf("%d was there before it was put", n)
			}
			if table.Put(keyOf(n), state.Entry{Time: n}); scope.Oversized() {
				flush(t, s.Store, scope)
			}
		}
		if entry, _ := table.Get(keyOf(500)); entry.Time != 500 || s.reads != 1 {
			t.Errorf("from %d: an old key gave %v, after %d reads in all", first, entry, s.reads)
		}
		flush(t, s.Store, scope)
	}
}

func TestCachesShareABudget(t *testing.T) {
	s, budget := openStore(t), new(state.Budget)
	entry := state.Entry{Values: []types.Value{types.NewString(strings.Repeat("x", 100_000))}}
	fill := func() (*state.Scope, int) {
		scope := budget.Open(s, 1)
		table := scope.Table("t")
		for n := int64(0); !table.OverShare(); n++ {
			table.Put(state.AppendTime(nil, n), entry)
		}
		return scope, table.Size()
	}
	first, alone := fill()
	total, last := alone, 0
	for range 19 {
		_, last = fill()
		total += last
	}
	if alone < 128<<20 || total > 204<<20 {
		t.Errorf("one table took %d bytes, and twenty %d", alone, total)
	}
	first.Close()
	if _, next := fill(); next < 10*last {
		t.Errorf("a table got %d bytes before the first was closed, and one got %d after", last, next)
	}
}

func TestTimelineKeepsExactlyItsRetention(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, retention := openStore(t), rapid.Int64Range(1, 400).Draw(t, "seconds")*1000
		scope := new(state.Budget).Open(s, 1)
		timeline, now := scope.Timeline("t", retention), int64(0)
		var times []int64
		for tie := range int64(30) {
			time := max(0, now+1000*rapid.Int64Range(-200, 100).Draw(t, "step"))
			timeline.Put(state.Spot{Key: []byte("k"), Time: time, Tie: tie}, state.Entry{})
			if now, times = max(now, time), append(times, time); tie%4 == 0 {
				flush(t, s, scope)
			}
		}
		var got []int64
		for event := range timeline.Between(0, []byte("k"), 0, math.MaxInt64) {
			got = append(got, event.At)
		}
		want := slices.Sorted(slices.Values(slices.DeleteFunc(times, func(time int64) bool { return time <= now-retention })))
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestNoKeyIsTheStartOfAnother(t *testing.T) {
	texts := rapid.StringOfN(rapid.SampledFrom([]rune("a\x00\x06")), 0, 3, -1)
	key := func(t *rapid.T) (string, []byte) {
		a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
		return fmt.Sprintf("%q %q", a, b), state.AppendKey(nil, []types.Value{types.NewString(a), types.NewString(b)})
	}
	rapid.Check(t, func(t *rapid.T) {
		name, first := key(t)
		if other, second := key(t); other != name && bytes.HasPrefix(first, second) {
			t.Fatalf("%s starts with %s", name, other)
		}
	})
}

func everyKind(t testing.TB) []types.Value {
	decimal, err := types.ParseDecimal("-12.50")
	if err != nil {
		t.Fatal(err)
	}
	scalars := []types.Value{
		{}, types.NewBoolean(true), types.NewInteger(-1), types.NewBigint(math.MinInt64), types.NewDecimal(decimal), types.NewDouble(math.NaN()),
		types.NewString("é"), types.NewBytes(nil), types.NewTime(1), types.NewDate(-2), types.NewTimestamp(3),
	}
	return append(scalars, types.NewArray(nil), types.NewStruct(scalars), types.NewMap([]types.Entry{{Key: scalars[6], Value: scalars[4]}}))
}

func TestValuesComeBack(t *testing.T) {
	want := everyKind(t)
	got, err := new(state.ValueReader).Read(nil, state.AppendValues(nil, want))
	if err != nil || !slices.EqualFunc(got, want, types.Equal) || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzReadValues(f *testing.F) {
	f.Add(state.AppendValues(nil, everyKind(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		values, err := new(state.ValueReader).Read(nil, data)
		if err != nil {
			return
		}
		written := state.AppendValues(nil, values)
		if again, err := new(state.ValueReader).Read(nil, written); err != nil || !bytes.Equal(state.AppendValues(nil, again), written) {
			t.Errorf("%v came back as %v, %v", values, again, err)
		}
	})
}

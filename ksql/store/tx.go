package store

import (
	"errors"

	"github.com/cockroachdb/pebble/v2"
)

var errFinished = errors.New("the transaction was already committed")

// largeBatch is a size from which it pays to make room first, rather than let a batch double.
const largeBatch = 1 << 20

// A Tx collects writes, which take effect together and in order when it
// commits. Filling it takes no lock, and reads do not see it. It belongs to
// one goroutine and commits once; to abandon it, just drop it.
//
// Its methods copy their arguments.
type Tx struct {
	store *Store
	batch *pebble.Batch
	// state has the writes to the State space, which go at the end. A query makes them in key order,
	// so the whole is then in order too, and Pebble need not sort a large one.
	state        *pebble.Batch
	deleted      map[string][]byte // ranges, as a reclaimer takes them
	participants []Participant
	err          error
}

// A Participant adds writes that depend on the order of commits, as a log's
// offsets do. Check and Write run while no other commit does, so they must be
// quick and must not commit.
type Participant interface {
	// Check can refuse the commit. Nothing has then been written.
	Check() error
	// Size is about how many bytes Write will add.
	Size() int
	// Write is called once every Check has passed.
	Write(tx *Tx)
	// Synced is called once the transaction is on disk, and so are all those
	// that were written before it.
	Synced()
}

// Begin starts a transaction.
func (s *Store) Begin() *Tx {
	return &Tx{store: s, batch: s.db.NewBatch()}
}

func (tx *Tx) batchOf(space Space) *pebble.Batch {
	if space != State {
		return tx.batch
	}
	if tx.state == nil {
		tx.state = tx.store.db.NewBatch()
	}
	return tx.state
}

// ReserveState is told about how many bytes of keys and values will be set in the State space, before any is.
func (tx *Tx) ReserveState(size int) {
	if tx.state == nil && size > largeBatch {
		tx.state = tx.store.db.NewBatchWithSize(size + size/4)
	}
}

// Set puts value at key.
func (tx *Tx) Set(space Space, key, value []byte) {
	op := tx.batchOf(space).SetDeferred(1+len(key), len(value))
	op.Key[0] = byte(space)
	copy(op.Key[1:], key)
	copy(op.Value, value)
	tx.note(op.Finish())
}

// Delete removes key, if it is there.
func (tx *Tx) Delete(space Space, key []byte) {
	op := tx.batchOf(space).DeleteDeferred(1 + len(key))
	op.Key[0] = byte(space)
	copy(op.Key[1:], key)
	tx.note(op.Finish())
}

// DeleteRange removes the keys of r, at a cost that does not grow with their number.
func (tx *Tx) DeleteRange(space Space, r Range) {
	if !r.empty() {
		lower, upper := space.bounds(r)
		tx.note(tx.batchOf(space).DeleteRange(lower, upper, nil))
		if tx.deleted == nil {
			tx.deleted = map[string][]byte{}
		}
		tx.deleted[string(lower)] = upper
	}
}

// Join makes p take part in the commit.
func (tx *Tx) Join(p Participant) {
	tx.participants = append(tx.participants, p)
}

// Commit applies the transaction and waits until it is on disk.
func (tx *Tx) Commit() error {
	if tx.batch == nil {
		return errFinished
	}
	defer func() { tx.batch = nil }()
	if err := tx.store.enter(); err != nil {
		return err
	}
	defer tx.store.users.Done()
	tx.makeRoom()
	if err := tx.apply(); err != nil {
		return err
	}
	if err := tx.batch.SyncWait(); err != nil {
		tx.store.fail(err)
	}
	if err := tx.store.failed(); err != nil {
		return err
	}
	for _, p := range tx.participants {
		p.Synced()
	}
	if tx.deleted != nil {
		tx.store.reclaimLater(tx.deleted)
	}
	return tx.batch.Close()
}

// makeRoom spares a large batch from being copied each time that it doubles.
func (tx *Tx) makeRoom() {
	size := 0
	for _, p := range tx.participants {
		size += p.Size()
	}
	if tx.state != nil {
		size += tx.state.Len()
	}
	if size > largeBatch {
		small := tx.batch
		tx.batch = tx.store.db.NewBatchWithSize(small.Len() + size)
		tx.absorb(small)
	}
}

func (tx *Tx) absorb(other *pebble.Batch) {
	tx.note(tx.batch.Apply(other, nil))
	tx.note(other.Close())
}

// apply gives the transaction its place in the write-ahead log.
func (tx *Tx) apply() error {
	s := tx.store
	s.order.Lock()
	defer s.order.Unlock()
	if err := errors.Join(s.failed(), tx.err); err != nil {
		return err
	}
	for _, p := range tx.participants {
		if err := p.Check(); err != nil {
			return err
		}
	}
	for _, p := range tx.participants {
		p.Write(tx)
	}
	if tx.state != nil {
		tx.absorb(tx.state)
	}
	if tx.err == nil {
		tx.err = s.db.ApplyNoSyncWait(tx.batch, pebble.Sync)
	}
	if tx.err != nil {
		s.fail(tx.err) // The participants have counted on it.
	}
	return tx.err
}

func (tx *Tx) note(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

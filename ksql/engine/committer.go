package engine

import "ksqlworkbench/ksql/store"

// A committer lets a query fill its next transaction while the last is on its way to the disk. Only
// one is ever on its way, and none follows one that failed. It belongs to one goroutine.
//
// It is also how the query reads the store, since what it reads must have all that it has committed.
type committer struct {
	store  *store.Store
	result chan error // of the commit on its way, if there is one
	err    error
}

// start begins a commit. It must follow a wait that did not fail.
func (c *committer) start(tx *store.Tx) {
	result := make(chan error, 1)
	c.result = result
	go func() { result <- commitContained(tx) }()
}

func commitContained(tx *store.Tx) (err error) {
	defer contain(&err)
	return tx.Commit()
}

// wait returns once all that was started is on disk.
func (c *committer) wait() error {
	if c.result != nil {
		c.err, c.result = <-c.result, nil
	}
	return c.err
}

func (c *committer) Get(space store.Space, key []byte) (value []byte, found bool, err error) {
	if err := c.wait(); err != nil {
		return nil, false, err
	}
	return c.store.Get(space, key)
}

func (c *committer) Scan(space store.Space, r store.Range, visit store.Visitor) error {
	if err := c.wait(); err != nil {
		return err
	}
	return c.store.Scan(space, r, visit)
}

func (c *committer) Last(space store.Space, r store.Range) (key []byte, found bool, err error) {
	if err := c.wait(); err != nil {
		return nil, false, err
	}
	return c.store.Last(space, r)
}

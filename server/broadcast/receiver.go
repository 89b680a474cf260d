package broadcast

// A Receiver is one viewer's place in a channel.
type Receiver struct {
	channel *channel
	where   string

	// reading is the one that place and joined are in. The viewer holds no row that had gone by joined.
	reading       string
	place, joined int64
	// told is the channel's count of statuses when the viewer last got one.
	told int
}

// Next returns the viewer's next Update, or nil if it is up to date. The bytes are shared, and must not be changed.
func (r *Receiver) Next() []byte {
	c := r.channel
	c.mu.Lock()
	defer c.mu.Unlock()
	j := c.journal
	if j != nil && (r.reading != j.start.Reading || j.forgotten > max(r.place, r.joined)) {
		r.reading, r.place, r.joined, r.told = j.start.Reading, nowhere, j.head, 0
	}
	switch {
	case r.told != c.statuses && (j == nil || r.place >= max(r.joined, c.caughtUpAt)):
		r.told = c.statuses
		return c.statusJSON
	case j != nil && r.place < j.head:
		b := c.batchFrom(r.place)
		r.place = b.to
		return b.json
	default:
		return nil
	}
}

// Close leaves the channel. Its query ends soon after its last Receiver has.
func (r *Receiver) Close() { r.channel.hub.leave(r.channel, r.where) }

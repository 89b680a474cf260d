package broadcast

import "encoding/json"

const (
	// maxBatches bounds the batches that a channel keeps for other viewers until its next tick.
	maxBatches = 128
	// rowOverhead is about what a row's JSON has beside its text.
	rowOverhead = 56

	// nowhere is the place of a viewer who holds nothing.
	nowhere = -1
)

// A batch is an encoded Update, which takes a viewer from one place in a journal to another.
type batch struct {
	json []byte
	to   int64
}

// batchFrom encodes a batch only for the first viewer who needs it.
func (c *channel) batchFrom(place int64) batch {
	b, encoded := c.batches[place]
	if !encoded {
		b = c.encodeBatch(place)
		if len(c.batches) < maxBatches {
			c.batches[place] = b
		}
	}
	return b
}

func (c *channel) encodeBatch(place int64) batch {
	j := c.journal
	update := Update{Channel: c.id, Oldest: j.oldest, ExpireBefore: j.expireBefore, Evicted: j.evicted, LastAt: c.lastAt}
	if place == nowhere {
		update.Start = &j.start
	} else if !j.keyed {
		update.Skipped = max(0, j.oldest-1-place)
	}
	to, size := j.head, 0
	for _, e := range j.after(place) {
		if size >= j.limits.batchBytes {
			to = e.N - 1
			break
		}
		if !e.undone {
			update.Rows, size = append(update.Rows, e.Row), size+e.Size()+rowOverhead
		}
	}
	return batch{json: encode(update), to: to}
}

func encode(update Update) []byte {
	data, _ := json.Marshal(update) // It has only text and numbers.
	return data
}

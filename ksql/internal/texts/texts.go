// Package texts makes many short strings with few allocations.
package texts

import "strings"

// A string that is kept holds on to its block, so blocks are small.
const blockSize, longest = 1024, 128

// A Maker copies strings into shared blocks. Its zero value is ready, and belongs to one goroutine.
type Maker struct {
	block *strings.Builder
	made  int
}

// String is string(data).
func (m *Maker) String(data []byte) string {
	// Whoever makes only a few does not pay for a block.
	if m.made++; len(data) > longest || m.made <= 16 {
		return string(data)
	}
	if m.block == nil || m.block.Len()+len(data) > m.block.Cap() {
		m.block = new(strings.Builder)
		m.block.Grow(blockSize)
	}
	start := m.block.Len()
	m.block.Write(data)
	return m.block.String()[start:]
}

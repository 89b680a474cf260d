package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, and so takes no memory. It makes a small heap be collected no more often than by default.
var ballast []byte //nolint:unused // Its size is its use.

// tuneCollector lets a large heap grow by a quarter between collections, where Go lets it double.
// Such a heap is mostly bytes, which cost next to nothing to collect.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 64<<20)
		debug.SetGCPercent(25)
	}
}

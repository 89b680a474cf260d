package spelling

import (
	"strings"

	"ksqlworkbench/ksql/profile"
)

// A sieve is a profile.Shape that is spared the short numbers that can teach it nothing.
type sieve struct {
	profile.Shape
	// whole and fraction are the most digits that it has seen on each side of the point.
	whole, fraction int
}

// add takes valid JSON, or nothing.
func (s *sieve) add(raw string) {
	const exactInDouble = 15
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(raw, "-"), ".")
	if len(raw) <= exactInDouble && isDigits(whole) && (!pointed || isDigits(fraction)) {
		if len(whole) <= s.whole && len(fraction) <= s.fraction {
			return
		}
		s.whole, s.fraction = max(s.whole, len(whole)), max(s.fraction, len(fraction))
	}
	_ = s.AddJSON([]byte(raw)) // It refuses only the empty text.
}

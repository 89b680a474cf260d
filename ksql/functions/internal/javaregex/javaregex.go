// Package javaregex matches text by the regular expressions of Java 17.
//
// It lacks \X, \N{name}, \b{g} and Unicode's blocks, which it refuses. Matching
// backtracks, as Java's does, so each search of a text has a time limit. A
// [Pattern] is safe for concurrent use.
package javaregex

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// TimeLimit is how long the search of one text may take.
const TimeLimit = 2 * time.Second

const (
	maxPatternBytes    = 1 << 16
	maxTranslatedBytes = 4 << 20
	maxDepth           = 200
	// maxLoopedText bounds memory, since each turn of a group leaves some hundred bytes by which to go back.
	maxLoopedText = 500_000
)

var errTimeLimit = fmt.Errorf("matching took over %v; nested repeats such as (a+)+ are the usual cause", TimeLimit)

// Pattern is a compiled regular expression.
type Pattern struct {
	compiled *regexp2.Regexp
	groups   int
	names    map[string]int
	loops    bool
}

// Compile reads a pattern.
func Compile(pattern string) (*Pattern, error) {
	if len(pattern) > maxPatternBytes {
		return nil, fmt.Errorf("the pattern has %d bytes, and the limit is %d", len(pattern), maxPatternBytes)
	}
	t := translator{rest: pattern, names: map[string]int{}}
	translated, err := t.translate()
	if err != nil {
		return nil, fmt.Errorf("bad pattern %.80q: %w", pattern, err)
	}
	compiled, err := regexp2.Compile(translated, regexp2.None)
	if err != nil { // The translator has checked all else.
		return nil, fmt.Errorf("bad pattern %.80q: a count in braces is too large, or its range runs backwards", pattern)
	}
	compiled.MatchTimeout = TimeLimit
	return &Pattern{compiled, t.groups, t.names, t.loops}, nil
}

// Groups counts the capturing groups.
func (p *Pattern) Groups() int { return p.groups }

// Match is a place where a pattern fits. It counts in characters.
type Match struct {
	Start, End int
	found      *regexp2.Match
}

// Group returns what a group has captured, if it took part. Group 0 is the whole match.
func (m Match) Group(n int) (string, bool) {
	group := m.found.GroupByNumber(n)
	if group == nil || len(group.Captures) == 0 {
		return "", false
	}
	return group.String(), true
}

// Matches yields the matches from left to right. An error is the last thing it yields.
func (p *Pattern) Matches(text []rune) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		if p.loops && len(text) > maxLoopedText {
			yield(Match{}, fmt.Errorf("the text has %d characters, and for a pattern in which a group repeats the limit is %d", len(text), maxLoopedText))
			return
		}
		start := time.Now()
		found, err := p.compiled.FindRunesMatch(text)
		for ; found != nil; found, err = p.compiled.FindNextMatch(found) {
			if time.Since(start) > TimeLimit {
				err = errTimeLimit
				break
			}
			if !yield(Match{found.Index, found.Index + found.Length, found}, nil) {
				return
			}
		}
		if err != nil {
			yield(Match{}, errTimeLimit)
		}
	}
}

// Expand appends a replacement for a match, in which $1 and ${name} stand for
// groups, and a backslash makes the next character plain. It stops early once dst is longer than a limit.
func (p *Pattern) Expand(dst []byte, replacement string, m Match, limit int) (_ []byte, err error) {
	for len(dst) <= limit {
		i := strings.IndexAny(replacement, `\$`)
		switch {
		case i < 0:
			return append(dst, replacement...), nil
		case i == len(replacement)-1:
			return nil, fmt.Errorf(`the replacement ends in %[1]c; write \%[1]c for the character itself`, replacement[i])
		case replacement[i] == '\\':
			dst, replacement = append(append(dst, replacement[:i]...), replacement[i+1]), replacement[i+2:]
		default:
			var n int
			dst = append(dst, replacement[:i]...)
			if n, replacement, err = p.cutGroup(replacement[i+1:]); err != nil {
				return nil, err
			}
			captured, _ := m.Group(n)
			dst = append(dst, captured...)
		}
	}
	return dst, nil
}

// cutGroup reads what follows a $ in a replacement.
func (p *Pattern) cutGroup(text string) (n int, rest string, _ error) {
	if '0' <= text[0] && text[0] <= '9' {
		if n, rest = cutGroupNumber(text, p.groups); n <= p.groups {
			return n, rest, nil
		}
	} else if name, rest, ok := strings.Cut(text[1:], "}"); ok && text[0] == '{' && p.names[name] != 0 {
		return p.names[name], rest, nil
	}
	return 0, "", errors.New(`a $ in the replacement names no group of the pattern; write \$ for the character itself`)
}

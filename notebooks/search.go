package notebooks

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"
)

// The most that a search returns.
const (
	maxHits     = 50
	maxLines    = 5
	runesBefore = 30
	runesAfter  = 120
)

// Found is the outcome of a search.
type Found struct {
	// Hits has the first notebooks, those that match by name before the others.
	Hits []Hit `json:"hits"`
	// Total counts all that match.
	Total int `json:"total"`
	// Unread counts those whose text could not be searched.
	Unread int `json:"unread"`
}

// Hit is a notebook that matches.
type Hit struct {
	Path string `json:"path"`
	// Lines has the first lines that match, and More counts the rest.
	Lines []Excerpt `json:"lines"`
	More  int       `json:"more"`
}

// Excerpt is the part of a line around a match.
type Excerpt struct {
	// Line is counted in the file, from 1.
	Line   int    `json:"line"`
	Before string `json:"before"`
	Match  string `json:"match"`
	After  string `json:"after"`
}

// Search finds a phrase, in any letter case, in the notebooks' paths and text.
func (w *Workspace) Search(ctx context.Context, phrase string) (Found, error) {
	found := Found{Hits: []Hit{}}
	if phrase = strings.ToLower(strings.TrimSpace(phrase)); phrase == "" {
		return found, nil
	}
	tree, err := w.Tree()
	if err != nil {
		return Found{}, err
	}
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), phrase) }
	named := slices.DeleteFunc(slices.Clone(tree.Notebooks), func(name string) bool { return !matches(name) })
	for _, name := range slices.Concat(named, slices.DeleteFunc(tree.Notebooks, matches)) {
		if err := ctx.Err(); err != nil {
			return Found{}, err
		}
		src, err := w.readNotebook(name)
		text := string(src)
		if err != nil || isNotText(text) {
			found.Unread, text = found.Unread+1, ""
		}
		if !matches(name) && !matches(text) {
			continue
		}
		if found.Total++; len(found.Hits) < maxHits {
			found.Hits = append(found.Hits, hitIn(name, text, phrase))
		}
	}
	return found, nil
}

func hitIn(name, text, phrase string) Hit {
	hit := Hit{Path: name, Lines: []Excerpt{}}
	for i, line := range splitLines(strings.TrimPrefix(text, byteOrderMark)) {
		line = strings.TrimSpace(line)
		switch before, _, found := strings.Cut(strings.ToLower(line), phrase); {
		case !found:
		case len(hit.Lines) == maxLines:
			hit.More++
		default: // Lower case has as many runes, though not always as many bytes.
			hit.Lines = append(hit.Lines, excerpt(i+1, []rune(line), utf8.RuneCountInString(before), utf8.RuneCountInString(phrase)))
		}
	}
	return hit
}

func excerpt(number int, line []rune, start, length int) Excerpt {
	before, after := line[:start], line[start+length:]
	e := Excerpt{Line: number, Before: string(before), Match: string(line[start : start+length]), After: string(after)}
	if len(before) > runesBefore {
		e.Before = "…" + string(before[len(before)-runesBefore:])
	}
	if len(after) > runesAfter {
		e.After = string(after[:runesAfter]) + "…"
	}
	return e
}

package funnel

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/words"
)

// A Sentence is text in parts, so that a page can set code apart, link to a query and spell a time.
type Sentence []Part

// A Part has one member set.
type Part struct {
	Text  string `json:"text,omitempty"`
	Code  string `json:"code,omitempty"`
	Query string `json:"query,omitempty"`
	// Time and Span are in milliseconds.
	Time *int64 `json:"time,omitempty"`
	Span *int64 `json:"span,omitempty"`
}

func code(text string) Part  { return Part{Code: text} }
func name(text string) Part  { return code(syntax.QuoteName(text)) }
func link(id string) Part    { return Part{Query: id} }
func at(millis int64) Part   { return Part{Time: &millis} }
func span(millis int64) Part { return Part{Span: &millis} }

// say joins strings, counts, Parts and Sentences.
func say(pieces ...any) (s Sentence) {
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case Sentence:
			s = append(s, piece...)
		case Part:
			s = append(s, piece)
		case int64:
			s = append(s, Part{Text: words.Grouped(piece)})
		default:
			s = append(s, Part{Text: fmt.Sprint(piece)})
		}
	}
	return s
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

// outOf words a part of a whole, as the subject of a verb that is the same for one and for many.
func outOf(n, all int64, noun string) string {
	switch {
	case n < all:
		return words.Grouped(n) + " of " + words.Counted(all, noun)
	case n == 1:
		return "the only " + noun
	case n == 2:
		return "both " + noun + "s"
	default:
		return "all " + words.Counted(n, noun)
	}
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// maxListed is how many items a sentence lists.
const maxListed = 4

// list words "a, b and c". With more, or too many items, it ends in "and others".
func list[T, Worded any](items []T, more bool, word func(T) Worded) (s Sentence) {
	more = more || len(items) > maxListed
	items = items[:min(len(items), maxListed)]
	for i, item := range items {
		if i > 0 {
			s = say(s, either(i == len(items)-1 && !more, " and ", ", "))
		}
		s = say(s, word(item))
	}
	return either(more, say(s, " and others"), s)
}

// String spells the sentence with backticks, and times in UTC.
func (s Sentence) String() string {
	var text strings.Builder
	for _, p := range s {
		switch {
		case p.Time != nil:
			text.WriteString(time.UnixMilli(*p.Time).UTC().Format("2006-01-02 15:04:05.999"))
		case p.Span != nil:
			text.WriteString((time.Duration(*p.Span) * time.Millisecond).String())
		case p.Code != "":
			text.WriteString("`" + p.Code + "`")
		default:
			text.WriteString(p.Text + p.Query)
		}
	}
	return text.String()
}

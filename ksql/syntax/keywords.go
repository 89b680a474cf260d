package syntax

// Keywords returns the offsets of the words that one statement uses as
// keywords or built-in types. Only the grammar can tell: most of them may also
// be names. Any error is an ErrorList.
func Keywords(text string) (map[int]bool, error) {
	p := newParser(text)
	p.names = map[int]bool{}
	p.whole(func() { p.soleStatement() })
	if err := p.err(); err != nil {
		return nil, err
	}
	keywords := map[int]bool{}
	for t := range Code(text) {
		if t.Kind == Word && !p.names[t.Start] {
			keywords[t.Start] = true
		}
	}
	return keywords, nil
}

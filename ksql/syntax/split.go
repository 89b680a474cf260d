package syntax

// Piece is one statement of a script, without the comments around it.
type Piece struct {
	Span        // in the script
	Text string // ends with its semicolon, unless the script left it out
}

// Terminated returns the text with the semicolon that a server insists on.
func (p Piece) Terminated() string {
	var last Token
	for t := range Code(p.Text) {
		last = t
	}
	if last.Is(";") {
		return p.Text
	}
	return p.Text + ";"
}

// Split cuts a script at the semicolons outside its strings, quoted names and
// comments. Empty statements are left out.
func Split(script string) []Piece {
	var pieces []Piece
	open := false
	for t := range Code(script) {
		if !open && t.Is(";") {
			continue
		}
		if !open {
			pieces = append(pieces, Piece{Span: t.Span})
		}
		last := &pieces[len(pieces)-1]
		last.End = t.End
		last.Text = last.In(script)
		open = !t.Is(";")
	}
	return pieces
}

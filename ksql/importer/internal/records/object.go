package records

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"ksqlworkbench/ksql/importer/internal/fault"
)

// readObject reads from a { to the brace that matches it, without checking the JSON between them.
func (t *text) readObject() (string, error) {
	var braces braces
	for t.buffer = t.buffer[:0]; ; {
		chunk, err := t.chunk()
		if errors.Is(err, io.EOF) {
			return "", notJSON(string(t.buffer), t.line)
		}
		if err != nil {
			return "", err
		}
		n, closed := braces.scan(chunk)
		t.buffer = append(t.buffer, chunk[:n]...)
		t.discard(n)
		if len(t.buffer) > MaxSize {
			if err := syntaxFault(string(t.buffer), t.line); err != nil {
				return "", err
			}
			return "", tooLong(t.line)
		}
		if closed {
			object, line := string(t.buffer), t.line
			t.line += countLines(object)
			return object, t.check(object, line)
		}
	}
}

type braces struct {
	depth             int
	inString, escaped bool
}

// scan returns how much of a chunk belongs to the object.
func (b *braces) scan(chunk []byte) (n int, closed bool) {
	for i, c := range chunk {
		switch {
		case b.escaped:
			b.escaped = false
		case c == '"':
			b.inString = !b.inString
		case b.inString:
			b.escaped = c == '\\'
		case c == '{':
			b.depth++
		case c == '}':
			if b.depth--; b.depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(chunk), false
}

// notJSON explains a text that starts on a line, and is known not to be a whole object.
func notJSON(text string, line int) error {
	if err := syntaxFault(text, line); err != nil {
		return err
	}
	return fault.At(line, "the file ends inside the row that starts here")
}

// syntaxFault returns nil for text that is valid as far as it goes.
func syntaxFault(text string, line int) error {
	broken, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage)))
	if !ok {
		return nil
	}
	at := line + countLines(text[:max(broken.Offset-1, 0)])
	if at == line {
		return fault.At(at, "this is not JSON: %v", broken)
	}
	return fault.At(at, "this is not JSON: %v, in the row that starts on line %d", broken, line)
}

package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ksqlworkbench/ksql/importer/internal/fault"
)

// errCut ends the start of a file, where io.EOF would end the whole.
var errCut = errors.New("the rest of the file is not here")

// notText has the first bytes of files that are often mistaken for CSV.
var notText = map[string]string{
	"PK\x03\x04":       "a workbook or a ZIP archive: save or unpack it as CSV",
	"\xd0\xcf\x11\xe0": "a workbook: save it as CSV",
	"\x1f\x8b":         "compressed with gzip: unpack it",
	"PAR1\x15":         "Parquet: convert it to CSV or JSON Lines",
}

// text is a file in UTF-8. Its lines end with LF, CRLF or CR.
type text struct {
	file *io.SectionReader
	in   *bufio.Reader
	cut  bool
	// decoded says that a decoder is at work, which writes U+FFFD for what it cannot read.
	decoded bool
	line    int // of the next byte
	buffer  []byte
}

func openText(file File, chosen encoding.Encoding) *text {
	t := &text{file: io.NewSectionReader(file.Data, 0, file.Size), cut: file.Cut, line: 1}
	var first [1]byte
	_, _ = t.file.ReadAt(first[:], 0) // The next read reports a failure.
	t.decoded = chosen != nil || first[0] >= 0xfe
	decoder := unicode.BOMOverride(cmp.Or(chosen, encoding.Nop).NewDecoder())
	t.in = bufio.NewReaderSize(transform.NewReader(bufio.NewReaderSize(t.file, 64<<10), decoder), MaxSize)
	return t
}

// head returns the start of the text, and leaves it unread.
func (t *text) head() (string, error) {
	peeked, err := t.in.Peek(t.in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	head := string(peeked)
	for start, what := range notText {
		if strings.HasPrefix(head, start) {
			return "", fault.New("the file is not text, but %s", what)
		}
	}
	switch {
	case strings.TrimSpace(head) == "" && err != nil:
		return "", fault.New("the file is empty")
	case strings.Contains(head[:min(len(head), 4)], "\x00"):
		return "", fault.At(1, "the text has zero bytes, as UTF-16 does, but no byte-order mark: pick its encoding").
			Or("encoding", "utf-16le", "UTF-16")
	}
	return head, nil
}

// check refuses bytes that are not text, in a part that starts on a line.
func (t *text) check(part string, line int) error {
	if utf8.ValidString(part) && (!t.decoded || !strings.Contains(part, "\uFFFD")) {
		return nil
	}
	line += countLines(part[:strings.IndexRune(part, utf8.RuneError)])
	if t.decoded {
		return fault.At(line, "there are bytes that are not text in this encoding: pick the file's encoding").Or("encoding", "", "Another encoding")
	}
	return fault.At(line, "the text is not UTF-8: pick the file's encoding").
		Or("encoding", "windows-1252", "Western European, from Windows").Or("encoding", "", "Another encoding")
}

func countLines(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

// chunk returns some of the unread bytes, and leaves them unread.
func (t *text) chunk() ([]byte, error) {
	if _, err := t.in.Peek(1); errors.Is(err, io.EOF) && t.cut {
		return nil, errCut
	} else if err != nil {
		return nil, err
	}
	return t.in.Peek(t.in.Buffered())
}

func (t *text) discard(n int) { _, _ = t.in.Discard(n) } // They have been peeked at.

// passLineEnd reads the line end that comes next.
func (t *text) passLineEnd() {
	if end, _ := t.in.Peek(2); bytes.Equal(end, []byte("\r\n")) {
		t.discard(1)
	}
	t.discard(1)
	t.line++
}

// readLine returns a line without its end.
func (t *text) readLine() (string, error) {
	line := t.line
	for t.buffer = t.buffer[:0]; t.line == line; {
		chunk, err := t.chunk()
		if errors.Is(err, io.EOF) && len(t.buffer) > 0 {
			t.line++
			break
		}
		if err != nil {
			return "", err
		}
		end := lineEnd(chunk)
		if t.buffer = append(t.buffer, chunk[:end]...); len(t.buffer) > MaxSize {
			return "", tooLong(line)
		}
		if t.discard(end); end < len(chunk) {
			t.passLineEnd()
		}
	}
	content := string(t.buffer)
	return content, t.check(content, line)
}

func lineEnd(chunk []byte) int {
	for i, b := range chunk {
		if b == '\n' || b == '\r' {
			return i
		}
	}
	return len(chunk)
}

func tooLong(line int) error {
	return fault.At(line, "the row is over the limit of %d MiB", MaxSize>>20)
}

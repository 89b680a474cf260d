package records

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/go-faster/jx"

	"ksqlworkbench/ksql/importer/internal/fault"
	"ksqlworkbench/ksql/importer/internal/spelling"
)

var (
	jsonStart   = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[{\]])`)
	arrayOfRows = regexp.MustCompile(`^\s*:\s*\[\s*\{`)
	arrayOfAny  = regexp.MustCompile(`^\s*:\s*\[`)
	isJSONLines = map[string]bool{".json": false, ".jsonl": true, ".ndjson": true}
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isJSON(name, head string) bool {
	_, byName := isJSONLines[extension(name)]
	return byName || jsonStart.MatchString(head)
}

// objects reads rows that follow each other, or are the items of an array.
type objects struct {
	*Reader
	columns map[string]int
	// inArray says that a ] is due, and inMember that nothing after it is a row.
	inArray, inMember bool
	rows, lastLine    int
	// seenIn holds, for each column, the last row that had it.
	seenIn []int
}

func (r *Reader) openJSON(name, head string) error {
	o := &objects{Reader: r, columns: map[string]int{}}
	r.next = o.read
	wanted := r.options.RowsIn
	if wanted == WholeObject || wanted == "" && isJSONLines[extension(name)] {
		return nil
	}
	switch member, start := findRows(head, wanted); {
	case start > 0 && wanted != "":
		r.text.discard(start)
		r.text.line += countLines(head[:start])
		o.inArray, o.inMember = true, true
	case wanted != "":
		return fault.New("the file does not start with an object that has an array named %s", fault.Quote(wanted))
	case start > 0 && !r.expected[spelling.Fold(member)] && !hasSecondValue(head):
		return fault.New("the file is one object, which is ambiguous: it may be one row, or have its rows in %s", fault.Quote(member)).
			Or("rows-in", member, "The rows are in "+member).Or("rows-in", WholeObject, "It is one row")
	}
	return nil
}

// findRows looks among the members of the first object for the wanted array or,
// if none is wanted, for one of objects. It returns the offset after the [, or 0.
func findRows(head, wanted string) (member string, start int) {
	d := json.NewDecoder(strings.NewReader(head))
	if open, _ := d.Token(); open != json.Delim('{') {
		return "", 0
	}
	for d.More() {
		key, _ := d.Token()
		member, _ = key.(string)
		value := head[d.InputOffset():]
		if wanted == "" && arrayOfRows.MatchString(value) || wanted != "" && member == wanted && arrayOfAny.MatchString(value) {
			return member, int(d.InputOffset()) + strings.IndexByte(value, '[') + 1
		}
		if d.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return "", 0
}

func hasSecondValue(head string) bool {
	d := json.NewDecoder(strings.NewReader(head))
	return d.Decode(new(json.RawMessage)) == nil && d.More()
}

func (o *objects) read(record *Record) error {
	for {
		if err := o.passToObject(); err != nil {
			return err
		}
		record.Line = o.text.line
		object, err := o.text.readObject()
		if err != nil {
			return err
		}
		if o.rows++; record.Line == o.lastLine {
			record.Row = o.rows
		}
		if o.lastLine = record.Line; !o.options.skips(record.Line) {
			return o.fill(record, object)
		}
		o.Skipped, record.Row = o.Skipped+1, 0
	}
}

// passToObject reads what is between rows.
func (o *objects) passToObject() error {
	for {
		chunk, err := o.text.chunk()
		switch {
		case errors.Is(err, io.EOF) && o.inArray:
			return fault.At(o.text.line, "the file ends before the ] that closes its rows")
		case err != nil:
			return err
		}
		switch next := chunk[0]; {
		case next == '{':
			return nil
		case next == '\n' || next == '\r':
			o.text.passLineEnd()
			continue
		case next == ']' && o.inMember:
			return io.EOF
		case next == '[' && !o.inArray, next == ']' && o.inArray:
			o.inArray = !o.inArray
		case next != ' ' && next != '\t' && next != ',':
			return fault.At(o.text.line, `%s is not a row: each is a JSON object, such as {"id": 1}, and JSON has no comments`, fault.Quote(string(chunk[:lineEnd(chunk)])))
		}
		o.text.discard(1)
	}
}

func (o *objects) fill(record *Record, object string) error {
	err := jx.DecodeStr(object).ObjBytes(func(d *jx.Decoder, name []byte) error {
		column, known := o.columns[string(name)]
		if !known {
			if column = len(o.Names); column == MaxColumns {
				return tooManyColumns(record.Line)
			}
			o.columns[string(name)], o.Names, o.seenIn = column, append(o.Names, string(name)), append(o.seenIn, 0)
		}
		if o.seenIn[column] == o.rows {
			record.Err = fault.New("the row has %s twice", fault.Quote(o.Names[column]))
		}
		for o.seenIn[column] = o.rows; len(record.cells) <= column; {
			record.cells = append(record.cells, Cell{})
		}
		return readCell(d, &record.cells[column])
	})
	if _, isFault := errors.AsType[*fault.Fault](err); isFault {
		return fault.Of(err)
	}
	if err != nil {
		return notJSON(object, record.Line)
	}
	return nil
}

func readCell(d *jx.Decoder, cell *Cell) (err error) {
	switch d.Next() {
	case jx.Null:
		return d.Null()
	case jx.String:
		cell.Kind = Text
		cell.Text, err = d.Str()
		return err
	default:
		raw, err := d.Raw()
		*cell = Cell{JSON, string(raw)}
		return err
	}
}

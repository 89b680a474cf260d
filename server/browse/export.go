package browse

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"ksqlworkbench/ksql/types"
	"ksqlworkbench/server/export"
)

var jsonNull = []byte("null")

// Export writes the records of a selection, whole. It writes nothing if the selection is a [Mistake].
func (t *Topic) Export(ctx context.Context, s Selection, out export.Format) error {
	v, f, err := t.prepare(ctx, s)
	if err != nil {
		return err
	}
	w, err := t.walk(ctx, s.Range)
	if err != nil {
		return err
	}
	windowed := v.key.window != NoWindow || v.key.format == Mixed
	out.Begin(exportColumns(windowed), false)
	for progress := new(Progress); w.more(); {
		r, err := progress.sift(ctx, w, f)
		if err != nil {
			return err
		}
		if r == nil {
			continue
		}
		shown := v.record(r, WholeLength)
		if err := v.outage(); err != nil {
			return err
		}
		out.Row(exportRow(shown, windowed), false)
	}
	return nil
}

// exportColumns has the formats, because without them hex could pass for text, and JSON's null for none.
func exportColumns(windowed bool) (columns types.Schema) {
	names := []string{"partition", "offset", "timestamp", "key", "value", "headers", "keyFormat", "valueFormat"}
	if windowed {
		names = append(names, "windowStart", "windowEnd")
	}
	for _, name := range names {
		columns = append(columns, types.Column{Name: name, Type: types.Of(types.String)})
	}
	return columns
}

func exportRow(r Record, windowed bool) [][]byte {
	row := [][]byte{
		number(new(int64(r.Partition))), number(&r.Offset), number(&r.Time),
		r.Key.asJSON(), r.Value.asJSON(), headersAsJSON(r.Headers), r.Key.formatAsJSON(), r.Value.formatAsJSON(),
	}
	switch {
	case !windowed:
		return row
	case r.Key == nil || r.Key.Window == nil:
		return append(row, jsonNull, jsonNull)
	default:
		return append(row, number(&r.Key.Window.Start), number(r.Key.Window.End))
	}
}

func number(n *int64) []byte {
	if n == nil {
		return jsonNull
	}
	return strconv.AppendInt(nil, *n, 10)
}

// asJSON gives JSON and numbers as they are, on one line, and quotes the rest.
func (d *Datum) asJSON() []byte {
	if d == nil {
		return jsonNull
	}
	var line bytes.Buffer
	if _, isNumber := numberKinds[d.Format]; (isNumber || d.Format.showsJSON()) && json.Compact(&line, []byte(d.Text)) == nil {
		return line.Bytes()
	}
	return export.Quote(d.Text)
}

func (d *Datum) formatAsJSON() []byte {
	if d == nil {
		return jsonNull
	}
	return export.Quote(string(d.Format))
}

// headersAsJSON gives a list, since names can repeat.
func headersAsJSON(headers []Header) []byte {
	items := make([][]byte, len(headers))
	for i, h := range headers {
		member := `,"value":`
		if h.Value != nil && h.Value.Format == Hex {
			member = `,"hex":`
		}
		items[i] = slices.Concat([]byte(`{"name":`), export.Quote(h.Name), []byte(member), h.Value.asJSON(), []byte("}"))
	}
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}
